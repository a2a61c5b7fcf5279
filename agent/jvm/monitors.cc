#include "agent/jvm/monitors.h"

#include "agent/jvm/hotspot.h"
#include "agent/jvm/os.h"
#include "agent/jvm/reflection.h"
#include "agent/jvm/threads.h"

namespace pinwatch {
namespace {

constinit Field snapshot_blocker("jdk.internal.vm.ThreadSnapshot", "blockerObject");
constinit Field snapshot_locks("jdk.internal.vm.ThreadSnapshot", "locks");
constinit Field locked_object("jdk.internal.vm.ThreadSnapshot$ThreadLock", "obj");
constinit Field loader_parent("java.lang.ClassLoader", "parent");

}  // namespace

jint IdentityHash(jvmtiEnv* ti, jobject object) {
  jint hash = 0;
  return Ok(ti->GetObjectHashCode(object, &hash)) ? hash : 0;
}

bool IsClassLoader(Env env, jobject object) { return loader_parent.Id(env, object) != nullptr; }

jobject Monitors::Snapshot(jthread thread) const {
  if (!runtime_.has_thread_snapshot) return nullptr;
  jclass type = hotspot::FindBootClass(env_.jni, "jdk/internal/vm/ThreadSnapshot");
  if (Threw(env_.jni) || type == nullptr) return nullptr;
  jmethodID create = env_.jni->GetStaticMethodID(
      type, "create", "(Ljava/lang/Thread;)Ljdk/internal/vm/ThreadSnapshot;");
  if (Threw(env_.jni)) return nullptr;
  jobject snapshot = env_.jni->CallStaticObjectMethod(type, create, thread);
  return Threw(env_.jni) ? nullptr : snapshot;
}

jobject Monitors::ContendedBy(jthread thread) const {
  if (!runtime_.tells_monitors) return snapshot_blocker.Object(env_, Snapshot(thread));
  jobject monitor = nullptr;
  return Ok(env_.ti->GetCurrentContendedMonitor(thread, &monitor)) ? monitor : nullptr;
}

std::vector<jobject> Monitors::OwnedBy(jthread thread) const {
  std::vector<jobject> owned;
  if (runtime_.tells_monitors) {
    JvmtiArray<jobject> monitors(env_.ti);
    if (Ok(env_.ti->GetOwnedMonitorInfo(thread, monitors.count_out(), monitors.out()))) {
      owned.assign(monitors.items().begin(), monitors.items().end());
    }
    return owned;
  }
  jobject snapshot = Snapshot(thread);
  auto* const locks = static_cast<jobjectArray>(snapshot_locks.Object(env_, snapshot));
  // A snapshot also lists the monitor that the thread has let go of in order to wait on it.
  jobject released = snapshot_blocker.Object(env_, snapshot);
  for (jsize i = 0; locks != nullptr && i < env_.jni->GetArrayLength(locks); ++i) {
    jobject monitor = locked_object.Object(env_, env_.jni->GetObjectArrayElement(locks, i));
    if (monitor != nullptr && !env_.jni->IsSameObject(monitor, released)) owned.push_back(monitor);
  }
  return owned;
}

bool Monitors::Note(jthread thread) {
  for (jobject monitor : OwnedBy(thread)) {
    owned_.emplace(IdentityHash(env_.ti, monitor),
                   Owned{GlobalRef(env_.jni, monitor), GlobalRef(env_.jni, thread)});
  }
  return owned_.size() < kMaxOwned && os::Now() < deadline_;
}

jthread Monitors::Noted(jobject monitor) const {
  const auto [first, last] = owned_.equal_range(IdentityHash(env_.ti, monitor));
  for (auto entry = first; entry != last; ++entry) {
    if (env_.jni->IsSameObject(entry->second.monitor.get(), monitor))
      return entry->second.owner.get();
  }
  return nullptr;
}

jthread Monitors::OwnerOf(jobject monitor) {
  if (monitor == nullptr) return nullptr;
  const auto note = [this](jthread thread) { return Note(thread); };
  const auto note_unmounted = [this](jthread thread) {
    return CarrierOf(env_, thread) || Note(thread);
  };
  jthread owner = Noted(monitor);
  for (; owner == nullptr && searches_ < 3; owner = Noted(monitor)) {
    switch (searches_++) {
      case 0:
        ForEachMountedThread(env_, note);
        break;
      case 1:
        // JDK 21 credits a carrier with the monitors of the thread that it carries.
        ForEachPlatformThread(env_, [&](jthread t) { return MountedOn(env_, t) || Note(t); });
        break;
      default:
        if (!runtime_.monitors_pin()) ForEachVirtualThread(env_, note_unmounted);
    }
  }
  return owner;
}

}  // namespace pinwatch
