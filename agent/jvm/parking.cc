#include "agent/jvm/parking.h"

#include "agent/jvm/reflection.h"
#include "agent/jvm/threads.h"

namespace pinwatch {
namespace {

struct WaitQueue {
  Field head, next, waiter;
};
constinit WaitQueue wait_queues[] = {
    {{"java.util.concurrent.locks.AbstractQueuedSynchronizer", "head"},
     {"java.util.concurrent.locks.AbstractQueuedSynchronizer$Node", "next"},
     {"java.util.concurrent.locks.AbstractQueuedSynchronizer$Node", "waiter"}},
    {{"java.util.concurrent.locks.AbstractQueuedLongSynchronizer", "head"},
     {"java.util.concurrent.locks.AbstractQueuedLongSynchronizer$Node", "next"},
     {"java.util.concurrent.locks.AbstractQueuedLongSynchronizer$Node", "waiter"}}};
constinit Field park_blocker("java.lang.Thread", "parkBlocker");
constinit Field exclusive_owner("java.util.concurrent.locks.AbstractOwnableSynchronizer",
                                "exclusiveOwnerThread");

constinit Field read_pollers("sun.nio.ch.Poller$Pollers", "readPollers");
constinit Field write_pollers("sun.nio.ch.Poller$Pollers", "writePollers");
constinit Field poller_map("sun.nio.ch.Poller", "map");
constinit Field poller_owner("sun.nio.ch.Poller", "owner");
constinit Field entry_key("java.util.concurrent.ConcurrentHashMap$MapEntry", "key");
constinit Field entry_value("java.util.concurrent.ConcurrentHashMap$MapEntry", "val");
constinit Field integer_value("java.lang.Integer", "value");

std::optional<PolledSocket> FindIn(Env env, jobject poller_array, jthread thread) {
  auto* const pollers = static_cast<jobjectArray>(poller_array);
  std::optional<PolledSocket> found;
  for (jsize i = 0; pollers != nullptr && !found && i < env.jni->GetArrayLength(pollers); ++i) {
    const LocalFrame frame(env.jni);
    jobject poller = env.jni->GetObjectArrayElement(pollers, i);
    jobject entries =
        CallObject(env, poller_map.Object(env, poller), "entrySet", "()Ljava/util/Set;");
    ForEachIn(env, CallObject(env, entries, "iterator", "()Ljava/util/Iterator;"),
              [&](jobject entry) {
                if (!env.jni->IsSameObject(entry_value.Object(env, entry), thread)) return true;
                found = {integer_value.Int(env, entry_key.Object(env, entry)),
                         GlobalRef(env.jni, poller_owner.Object(env, poller))};
                return false;
              });
  }
  return found;
}

}  // namespace

std::optional<ParkedOn> ParkedOn::Of(Env env, jthread thread) {
  jobject blocker = park_blocker.Object(env, thread);
  if (exclusive_owner.Id(env, blocker) == nullptr) return std::nullopt;
  ParkedOn parked{blocker, exclusive_owner.Object(env, blocker)};
  for (WaitQueue& queue : wait_queues) {
    if (jobject head = queue.head.Object(env, blocker)) {
      parked.first_waiter = queue.waiter.Object(env, queue.next.Object(env, head));
      break;
    }
  }
  return parked;
}

Lock ParkedOn::Describe(Env env) const {
  Lock lock{ClassNameOf(env, synchroniser)};
  if (owner != nullptr) lock.owner = DescribeThread(env, owner);
  return lock;
}

std::optional<PolledSocket> PolledSocket::Of(Env env, jthread thread) {
  const LocalFrame frame(env.jni);
  jclass type = FindInitialisedClass(env, "sun/nio/ch/Poller");
  jobject group = StaticObject(env, type, "POLLERS");
  for (jobject pollers :
       {read_pollers.Object(env, group), write_pollers.Object(env, group),
        StaticObject(env, type, "READ_POLLERS"), StaticObject(env, type, "WRITE_POLLERS")}) {
    if (auto found = FindIn(env, pollers, thread)) return found;
  }
  return std::nullopt;
}

}  // namespace pinwatch
