#include "agent/agent.h"

#include <unistd.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "agent/answer.h"
#include "agent/bridge.h"
#include "agent/hooks/hooks.h"
#include "agent/jvm/deadlocks.h"
#include "agent/jvm/os.h"
#include "agent/record/json_line.h"
#include "agent/record/text.h"
#include "agent/watch/dump.h"

namespace pinwatch {
namespace {

constexpr char kSecondCopy[] = "already loaded; this second copy and its options are ignored";
// Long enough for a watch that has only just begun to see a starvation.
constexpr absl::Duration kFirstImpression = absl::Milliseconds(300);
constexpr Nanos kLongestCycleSearch = 1200 * kMillisecond;

Start DescribeJvm(jvmtiEnv* ti, const Options& options) {
  Start start{.pid = getpid(),
              .time = absl::Now(),
              .options = EffectiveSettings(options),
              .threshold_ns = options.threshold_ns};
  if (ti != nullptr) {
    start.jdk = SystemProperty(ti, "java.vm.version");
    start.java_home = SystemProperty(ti, "java.home");
  }
  return start;
}

// Says so in the log too, where silence would read as "no pins".
void RunUnwatched(JavaVM* vm, const Options& options, const absl::Status& cause) {
  jvmtiEnv* ti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&ti), JVMTI_VERSION_1_0) != JNI_OK) ti = nullptr;
  Start start = DescribeJvm(ti, options);
  if (ti != nullptr) ti->DisposeEnvironment();
  start.watching = false;
  start.unavailable = {std::string(cause.message())};
  Log(options, start).Close(absl::Seconds(1));
  if (!options.files.empty()) LogFile::StandardError().Append("", ToText(start)).IgnoreError();
}

// A lock cycle that keeps no carrier starves nobody, but it is the answer to "why does it hang?".
void AddCycles(Env env, const Runtime& runtime, Status& status) {
  if (status.verdict == Verdict::kDeadlock) return;
  FrameResolver frames(OriginRule({}, runtime.command), runtime.monitors_pin());
  DeadlockSearch search(env, runtime, frames, os::Now() + kLongestCycleSearch);
  if (!search.VisitAll()) {
    status.unavailable.emplace_back(
        "lock cycles among so many threads; `pinwatch dump` looks at them all");
  }
  const std::vector<Judgement> cycles = search.Cycles();
  if (cycles.empty()) return;
  status.verdict = Verdict::kDeadlock;
  status.explanation = cycles.front().explanation;
  status.waits_for.clear();
  for (const Judgement& cycle : cycles) {
    status.waits_for.insert(status.waits_for.end(), cycle.chain.begin(), cycle.chain.end());
  }
}

}  // namespace

Agent& Agent::Instance() {
  static Agent& agent = *new Agent;
  return agent;
}

absl::Status Agent::Connect(JavaVM* vm) {
  if (ti_ != nullptr) return absl::OkStatus();
  jvmtiEnv* ti = nullptr;
  // Not JVMTI_VERSION: JDK 21 refuses the number in newer headers.
  if (vm->GetEnv(reinterpret_cast<void**>(&ti), JVMTI_VERSION_21) != JNI_OK) {
    return absl::UnavailableError("it has no virtual threads, which came with JDK 21");
  }
  jvmtiEventCallbacks callbacks{.VMInit = OnVmInit, .VMDeath = OnVmDeath};
  absl::Status status = hotspot::Probe(vm) ? PrepareHooks(ti, callbacks)
                                           : absl::UnavailableError("it is not a HotSpot JVM");
  if (status.ok() &&
      !(Ok(ti->SetEventCallbacks(&callbacks, sizeof callbacks)) &&
        Ok(ti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, nullptr)) &&
        Ok(ti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, nullptr)))) {
    status = absl::UnavailableError("it will not take JVMTI callbacks");
  }
  if (!status.ok()) {
    ti->DisposeEnvironment();
    return status;
  }
  vm_ = vm;
  ti_ = ti;
  return status;
}

absl::Status Agent::Settle(JNIEnv* jni) {
  runtime_ = Runtime::Probe({ti_, jni});
  TheBoard().monitors_pin = runtime_.monitors_pin();
  return InstallBridge(jni);
}

void Agent::Load(JavaVM* vm, Options options) {
  const absl::MutexLock lock(&control_);
  if (options_at_start_) return Complain(kSecondCopy);
  options_at_start_ = std::move(options);
  if (const absl::Status status = Connect(vm); !status.ok())
    RunUnwatched(vm, *options_at_start_, status);
}

void JNICALL Agent::OnVmInit(jvmtiEnv* ti, JNIEnv* jni, jthread) noexcept try {
  Agent& self = Instance();
  const absl::MutexLock lock(&self.control_);
  if (FindBridge(jni) != nullptr) return Complain(kSecondCopy);
  absl::Status status = self.Settle(jni);
  if (status.ok()) status = self.StartWatch({ti, jni}, *self.options_at_start_, Logging::kOn);
  if (!status.ok()) RunUnwatched(self.vm_, *self.options_at_start_, status);
} catch (const std::exception& fault) {
  Complain(std::string("not watching this JVM: ") + fault.what());
}

void JNICALL Agent::OnVmDeath(jvmtiEnv*, JNIEnv*) noexcept {
  TheBoard().jvm_exits = true;
  if (const std::shared_ptr<Watchdog> watchdog = Instance().RunningWatchdog()) watchdog->Stop();
}

absl::Status Agent::JoinLate(JavaVM* vm, JNIEnv* jni) {
  const absl::MutexLock lock(&control_);
  const absl::Status status = Connect(vm);
  return status.ok() ? Settle(jni) : status;
}

std::shared_ptr<Watchdog> Agent::RunningWatchdog() {
  const absl::MutexLock lock(&mutex_);
  return watchdog_ && watchdog_->running() ? watchdog_ : nullptr;
}

absl::Status Agent::StartWatch(Env env, const Options& options, Logging logging) {
  if (RunningWatchdog())
    return absl::AlreadyExistsError("pinwatch is already watching this JVM; detach it first");
  Runtime runtime = runtime_;
  if (!options_at_start_ || TheBoard().session > 0) {
    runtime.unavailable.emplace_back(
        "what came before the attach: durations count from then, and JNI methods already in use "
        "are sampled, not timed");
  }
  if (!options.mounts) {
    runtime.unavailable.emplace_back(
        "with mounts=off: pins shorter than two samples, exact times and counts, and spins on "
        "Thread.yield()");
  }
  if (absl::Status status = StartHooks(env, options.mounts); !status.ok()) return status;
  absl::Cleanup stop_hooks = [env] { StopHooks(env.ti); };

  Start start = DescribeJvm(env.ti, options);
  start.start_ns = runtime.Uptime(os::Now());
  start.carriers = runtime.carriers;
  start.unavailable = runtime.unavailable;
  auto watch = std::make_unique<Watch>(TheBoard(), std::move(runtime), options,
                                       logging == Logging::kOn ? Log(options, start) : Log());
  const absl::StatusOr<std::shared_ptr<Watchdog>> watchdog =
      Watchdog::Start(env, TheBoard().doorbell, std::move(watch), [ti = env.ti] { StopHooks(ti); });
  if (!watchdog.ok()) return watchdog.status();
  std::move(stop_hooks).Cancel();
  const absl::MutexLock lock(&mutex_);
  watchdog_ = *watchdog;
  return absl::OkStatus();
}

absl::Status Agent::StopWatch() {
  const std::shared_ptr<Watchdog> watchdog = RunningWatchdog();
  if (watchdog == nullptr)
    return absl::FailedPreconditionError("pinwatch is not watching this JVM");
  if (watchdog->Stop()) return absl::OkStatus();
  return absl::DeadlineExceededError(
      "the watchdog will stop, but has not yet; the JVM may be paused");
}

absl::Status Agent::Explain(Env env, const Options& options, std::FILE* out) {
  const bool borrowed = RunningWatchdog() != nullptr;
  if (!borrowed) {
    if (absl::Status started = StartWatch(env, options, Logging::kOff); !started.ok())
      return started;
  }
  absl::SleepFor(kFirstImpression);
  const std::shared_ptr<Watchdog> watchdog = RunningWatchdog();
  if (watchdog == nullptr) return absl::AbortedError("the watch ended meanwhile; ask again");
  auto answer = watchdog->Ask<std::pair<Status, std::string>>(
      [](Env own, Watch& watch) { return std::pair(watch.CurrentStatus(own), watch.run()); });
  if (!borrowed) watchdog->Stop();
  if (!answer.ok()) return answer.status();
  auto& [status, run] = *answer;
  AddCycles(env, runtime_, status);
  const std::string text =
      options.format == LogFormat::kJsonl ? ToJsonLine(status, run) : ToText(status);
  std::fputs(text.c_str(), out);
  return absl::OkStatus();
}

bool Agent::Serve(JNIEnv* jni, std::string_view text) {
  const absl::StatusOr<Options> options = ParseOptions(text);
  const Answer answer(options.value_or(Options()));
  const absl::MutexLock lock(&control_);
  const LocalFrame frame(jni);
  const Env env{ti_, jni};
  absl::Status status;
  if (!options.ok()) {
    status = options.status();
  } else if (answer.file() == nullptr) {
    status = absl::NotFoundError(absl::StrCat("cannot open the answer file ", options->answer));
  } else if (options->request == Request::kStart) {
    status = StartWatch(env, *options, Logging::kOn);
  } else if (options->request == Request::kStop) {
    status = StopWatch();
  } else if (options->request == Request::kWhy) {
    status = Explain(env, *options, answer.file());
  } else {
    WriteDump(env, runtime_, answer.file());
  }
  if (!status.ok()) answer.Refuse(status.message());
  return status.ok();
}

absl::StatusOr<int64_t> Agent::OpenWindow(JNIEnv* jni) {
  const absl::MutexLock lock(&control_);
  if (RunningWatchdog() == nullptr) {
    // A low threshold buys the finest sampling; nothing is logged.
    absl::Status started =
        StartWatch({ti_, jni}, {.threshold_ns = 4 * kMillisecond}, Logging::kOff);
    if (!started.ok()) return started;
  }
  const std::shared_ptr<Watchdog> watchdog = RunningWatchdog();
  if (watchdog == nullptr) return absl::AbortedError("the watch has been stopped");
  return watchdog->Ask<int64_t>([](Env, Watch& watch) { return watch.OpenWindow(); });
}

absl::StatusOr<std::vector<Windows::Row>> Agent::CloseWindow(int64_t token) {
  const std::shared_ptr<Watchdog> watchdog = RunningWatchdog();
  if (watchdog == nullptr) return absl::AbortedError("the watch has been stopped");
  return watchdog->Ask<std::vector<Windows::Row>>(
      [token](Env, Watch& watch) { return watch.CloseWindow(token); });
}

}  // namespace pinwatch
