// The agent's life in a JVM: it joins once, and then starts and stops watches.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "agent/options/options.h"
#include "agent/watch/watchdog.h"

namespace pinwatch {

class Agent {
 public:
  // Never destroyed: events can arrive while the process exits.
  static Agent& Instance();

  // For -agentpath, before the JVM runs Java code. Never stops the JVM.
  void Load(JavaVM* vm, Options options) ABSL_LOCKS_EXCLUDED(control_);

  // In a running JVM that has no agent yet. Turns no event on.
  absl::Status JoinLate(JavaVM* vm, JNIEnv* jni) ABSL_LOCKS_EXCLUDED(control_);

  // Carries out an attach's request, and tells the asker if it fails.
  bool Serve(JNIEnv* jni, std::string_view options) ABSL_LOCKS_EXCLUDED(control_);

  absl::StatusOr<int64_t> OpenWindow(JNIEnv* jni) ABSL_LOCKS_EXCLUDED(control_);
  absl::StatusOr<std::vector<Windows::Row>> CloseWindow(int64_t token);

 private:
  enum class Logging { kOff, kOn };

  static void JNICALL OnVmInit(jvmtiEnv*, JNIEnv* jni, jthread) noexcept;
  static void JNICALL OnVmDeath(jvmtiEnv*, JNIEnv*) noexcept;

  absl::Status Connect(JavaVM* vm) ABSL_EXCLUSIVE_LOCKS_REQUIRED(control_);
  absl::Status Settle(JNIEnv* jni) ABSL_EXCLUSIVE_LOCKS_REQUIRED(control_);
  absl::Status StartWatch(Env env, const Options& options, Logging logging)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(control_);
  absl::Status StopWatch();
  absl::Status Explain(Env env, const Options& options, std::FILE* out)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(control_);
  std::shared_ptr<Watchdog> RunningWatchdog() ABSL_LOCKS_EXCLUDED(mutex_);

  // Puts requests in turn. Held across calls into the JVM, so neither hooks nor the JVM's exit take
  // it.
  absl::Mutex control_;
  JavaVM* vm_ ABSL_GUARDED_BY(control_) = nullptr;
  jvmtiEnv* ti_ ABSL_GUARDED_BY(control_) = nullptr;
  std::optional<Options> options_at_start_ ABSL_GUARDED_BY(control_);
  Runtime runtime_ ABSL_GUARDED_BY(control_);

  absl::Mutex mutex_;
  std::shared_ptr<Watchdog> watchdog_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace pinwatch
