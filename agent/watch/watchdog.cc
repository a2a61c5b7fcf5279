#include "agent/watch/watchdog.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "agent/jvm/os.h"
#include "agent/jvm/threads.h"
#include "agent/log/log_file.h"

namespace pinwatch {
namespace {

constexpr Nanos kIdleSleep = kSecond;
constexpr absl::Duration kStopPatience = absl::Seconds(3);

}  // namespace

absl::StatusOr<std::shared_ptr<Watchdog>> Watchdog::Start(Env env, Doorbell& doorbell,
                                                          std::unique_ptr<Watch> watch,
                                                          std::function<void()> on_end) {
  const LocalFrame frame(env.jni);
  std::shared_ptr<Watchdog> watchdog(new Watchdog(doorbell, std::move(watch), std::move(on_end)));
  auto for_thread = std::make_unique<std::shared_ptr<Watchdog>>(watchdog);
  jthread thread = NewAgentThread(env, "pinwatch");
  if (thread == nullptr ||
      !Ok(env.ti->RunAgentThread(thread, Main, for_thread.get(), JVMTI_THREAD_MAX_PRIORITY))) {
    return absl::ResourceExhaustedError("it has no room for another thread");
  }
  std::ignore = for_thread.release();
  return watchdog;
}

void JNICALL Watchdog::Main(jvmtiEnv* ti, JNIEnv* jni, void* argument) noexcept {
  const std::unique_ptr<std::shared_ptr<Watchdog>> owner(
      static_cast<std::shared_ptr<Watchdog>*>(argument));
  Watchdog& self = **owner;
  try {
    self.Loop({ti, jni});
    self.watch_->Finish({ti, jni});
  } catch (const std::exception& fault) {
    Complain(std::string("stopped watching after an internal fault: ") + fault.what());
  }
  self.on_end_();
  self.watch_.reset();
  self.ended_.Notify();
}

void Watchdog::Loop(Env env) {
  int idle_ticks = 0;
  for (bool stopping = false; !stopping;) {
    // An idle JVM costs one wake-up a second; the next mount rings the bell.
    if (idle_ticks == 1) doorbell_.Arm();
    if (idle_ticks > 1 && !doorbell_.armed()) idle_ticks = 0;
    const Nanos left = std::max<Nanos>(watch_->deadline() - os::Now(), 0);
    doorbell_.Wait(std::min(idle_ticks > 1 ? kIdleSleep : watch_->tick(), left));

    std::vector<Task> tasks;
    {
      const absl::MutexLock lock(&mutex_);
      stopping = stopping_ |= left == 0;
      tasks.swap(tasks_);
    }
    const LocalFrame frame(env.jni);
    idle_ticks = watch_->Tick(env) ? 0 : idle_ticks + 1;
    for (const Task& task : tasks) task(env, *watch_);
  }
}

bool Watchdog::Post(Task task) {
  {
    const absl::MutexLock lock(&mutex_);
    if (stopping_ || !running()) return false;
    tasks_.push_back(std::move(task));
  }
  doorbell_.Ring();
  return true;
}

bool Watchdog::Stop() {
  {
    const absl::MutexLock lock(&mutex_);
    stopping_ = true;
  }
  doorbell_.Ring();
  return ended_.WaitForNotificationWithTimeout(kStopPatience);
}

}  // namespace pinwatch
