// Which monitor a thread waits to enter, and who holds it.
#pragma once

#include <map>
#include <vector>

#include "agent/jvm/env.h"
#include "agent/jvm/runtime.h"

namespace pinwatch {

// The JVM is asked for a monitor's owner first. From JDK 23 on it names no virtual thread, so then
// those are asked what they hold: the mounted ones, and the unmounted only if need be. Answers are
// kept, so an instance is good for one look.
class Monitors {
 public:
  // No search goes on past `deadline`, on os::Now().
  Monitors(Env env, const Runtime& runtime, Nanos deadline)
      : env_(env), runtime_(runtime), deadline_(deadline) {}

  // Null where the JVM will not tell.
  jobject ContendedBy(jthread thread) const;
  jthread OwnerOf(jobject monitor);

 private:
  static constexpr size_t kMaxOwned = 20'000;

  struct Owned {
    GlobalRef monitor;
    GlobalRef owner;  // Null if none is known.
  };

  jobject Snapshot(jthread thread) const;
  std::vector<jobject> OwnedBy(jthread thread) const;
  void Keep(jobject monitor, jthread owner);
  bool Note(jthread thread);
  Owned* Noted(jobject monitor);
  bool HasRoom() const;

  Env env_;
  const Runtime& runtime_;
  Nanos deadline_;
  bool searched_mounted_ = false;
  bool searched_unmounted_ = false;
  std::multimap<jint, Owned> owned_;  // By identity hash.
};

jint IdentityHash(jvmtiEnv* ti, jobject object);

bool IsClassLoader(Env env, jobject object);

}  // namespace pinwatch
