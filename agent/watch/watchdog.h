// The thread that drives a watch.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "agent/watch/watch.h"

namespace pinwatch {

// Thread-safe. No call waits without a limit.
class Watchdog {
 public:
  // `on_end` runs on the watchdog's thread, however the watch ends.
  static absl::StatusOr<std::shared_ptr<Watchdog>> Start(Env env, Doorbell& doorbell,
                                                         std::unique_ptr<Watch> watch,
                                                         std::function<void()> on_end);

  bool running() const { return !ended_.HasBeenNotified(); }

  // False if the watchdog has not ended in time.
  bool Stop();

  // Has the watchdog catch up with the carriers, and then answer.
  template <typename T>
  absl::StatusOr<T> Ask(const std::function<absl::StatusOr<T>(Env, Watch&)>& question) {
    auto promise = std::make_shared<std::promise<absl::StatusOr<T>>>();
    std::future<absl::StatusOr<T>> answer = promise->get_future();
    const auto task = [promise, question](Env env, Watch& watch) {
      promise->set_value(question(env, watch));
    };
    if (!Post(task)) return absl::AbortedError("the watch has been stopped");
    if (answer.wait_for(absl::ToChronoSeconds(kPatience)) != std::future_status::ready) {
      return absl::DeadlineExceededError("the watchdog did not answer; the JVM may be stopped");
    }
    return answer.get();
  }

 private:
  using Task = std::function<void(Env, Watch&)>;

  static constexpr absl::Duration kPatience = absl::Seconds(10);

  Watchdog(Doorbell& doorbell, std::unique_ptr<Watch> watch, std::function<void()> on_end)
      : doorbell_(doorbell), watch_(std::move(watch)), on_end_(std::move(on_end)) {}

  static void JNICALL Main(jvmtiEnv* ti, JNIEnv* jni, void* self) noexcept;
  void Loop(Env env) ABSL_LOCKS_EXCLUDED(mutex_);
  bool Post(Task task) ABSL_LOCKS_EXCLUDED(mutex_);

  Doorbell& doorbell_;
  std::unique_ptr<Watch> watch_;
  const std::function<void()> on_end_;
  absl::Notification ended_;

  absl::Mutex mutex_;
  std::vector<Task> tasks_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace pinwatch
