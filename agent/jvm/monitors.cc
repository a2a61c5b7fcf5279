#include "agent/jvm/monitors.h"

#include "agent/jvm/hotspot.h"
#include "agent/jvm/os.h"
#include "agent/jvm/reflection.h"
#include "agent/jvm/threads.h"

namespace pinwatch {
namespace {

constinit Field snapshot_blocker("jdk.internal.vm.ThreadSnapshot", "blockerObject");
constinit Field snapshot_blocker_type("jdk.internal.vm.ThreadSnapshot", "blockerTypeOrdinal");
constinit Field snapshot_locks("jdk.internal.vm.ThreadSnapshot", "locks");
constinit Field loader_parent("java.lang.ClassLoader", "parent");

// The ordinals of ThreadSnapshot's enums.
constexpr jint kLocked = 0;
constexpr jint kWaitingToLock = 1;
constexpr jint kWaitingOn = 2;

jobject BlockerOf(Env env, jobject snapshot, jint type) {
  return snapshot_blocker_type.Int(env, snapshot) == type ? snapshot_blocker.Object(env, snapshot)
                                                          : nullptr;
}

// Null for a lock that the compiler has eliminated. The VM makes a snapshot's locks without linking
// their class, so JVMTI lists none of its fields.
jobject LockedObject(JNIEnv* jni, jobject lock) {
  jclass type = jni->GetObjectClass(lock);
  jfieldID kind = jni->GetFieldID(type, "typeOrdinal", "I");
  jfieldID object = Threw(jni) ? nullptr : jni->GetFieldID(type, "obj", "Ljava/lang/Object;");
  if (Threw(jni) || object == nullptr || jni->GetIntField(lock, kind) != kLocked) return nullptr;
  return jni->GetObjectField(lock, object);
}

// Takes a safepoint.
jthread AskForOwner(jvmtiEnv* ti, jobject monitor) {
  jvmtiMonitorUsage usage{};
  if (!Ok(ti->GetObjectMonitorUsage(monitor, &usage))) return nullptr;
  ti->Deallocate(reinterpret_cast<unsigned char*>(usage.waiters));
  ti->Deallocate(reinterpret_cast<unsigned char*>(usage.notify_waiters));
  return usage.owner;
}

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
  if (!runtime_.tells_monitors) return BlockerOf(env_, Snapshot(thread), kWaitingToLock);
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
  jobject released = BlockerOf(env_, snapshot, kWaitingOn);
  for (jsize i = 0; locks != nullptr && i < env_.jni->GetArrayLength(locks); ++i) {
    jobject monitor = LockedObject(env_.jni, env_.jni->GetObjectArrayElement(locks, i));
    if (monitor != nullptr && !env_.jni->IsSameObject(monitor, released)) owned.push_back(monitor);
  }
  return owned;
}

void Monitors::Keep(jobject monitor, jthread owner) {
  if (Owned* known = Noted(monitor)) {
    known->owner = GlobalRef(env_.jni, owner);
  } else if (owned_.size() < kMaxOwned) {
    owned_.emplace(IdentityHash(env_.ti, monitor),
                   Owned{GlobalRef(env_.jni, monitor), GlobalRef(env_.jni, owner)});
  }
}

bool Monitors::HasRoom() const { return owned_.size() < kMaxOwned && os::Now() < deadline_; }

bool Monitors::Note(jthread thread) {
  for (jobject monitor : OwnedBy(thread)) Keep(monitor, thread);
  return HasRoom();
}

Monitors::Owned* Monitors::Noted(jobject monitor) {
  const auto [first, last] = owned_.equal_range(IdentityHash(env_.ti, monitor));
  for (auto entry = first; entry != last; ++entry) {
    if (env_.jni->IsSameObject(entry->second.monitor.get(), monitor)) return &entry->second;
  }
  return nullptr;
}

jthread Monitors::OwnerOf(jobject monitor) {
  if (monitor == nullptr) return nullptr;
  if (Noted(monitor) == nullptr && HasRoom()) Keep(monitor, AskForOwner(env_.ti, monitor));
  const Owned* known = Noted(monitor);
  if (known == nullptr) return nullptr;
  // Up to JDK 22 the JVM has named a virtual owner too. There the search would also be unsafe: it
  // makes local references on the carrier of the thread that is asked about.
  if (runtime_.feature > 22 && known->owner.get() == nullptr &&
      !std::exchange(searched_mounted_, true)) {
    ForEachMountedThread(env_, [this](jthread thread) { return Note(thread); });
  }
  if (!runtime_.monitors_pin() && known->owner.get() == nullptr &&
      !std::exchange(searched_unmounted_, true)) {
    ForEachVirtualThread(
        env_, [this](jthread thread) { return CarrierOf(env_, thread) || Note(thread); });
  }
  return known->owner.get();
}

}  // namespace pinwatch
