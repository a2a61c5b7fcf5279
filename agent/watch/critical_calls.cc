#include "agent/watch/critical_calls.h"

#include "agent/jvm/os.h"
#include "agent/jvm/reflection.h"
#include "agent/jvm/threads.h"

namespace pinwatch {

bool CriticalCalls::InUse(Env env, Nanos now) {
  constexpr Nanos kCheckPeriod = 20 * kMillisecond;
  if (in_use_ || now < next_check_) return in_use_;
  next_check_ = now + kCheckPeriod;
  in_use_ = FindInitialisedClass(env, "jdk/internal/foreign/abi/LinkerOptions$Critical") ||
            FindInitialisedClass(env, "jdk/internal/foreign/abi/LinkerOptions$IsTrivial");
  return in_use_;
}

bool CriticalCalls::Probe(Env env, Lane& lane, TimeSpent seen) {
  const LocalFrame frame(env.jni);
  jthread thread = InUse(env, lane.sample.at) ? MountedOn(env, lane.carrier->thread()) : nullptr;
  if (thread == nullptr) return false;
  const int tid = lane.carrier->identity().os_tid;
  const bool asleep = os::IsAsleep(tid).value_or(false);
  const Nanos asked = os::Now();
  RawStack stack = CaptureStack(env.ti, thread);
  const Nanos now = os::Now();
  const Nanos cpu = os::ThreadCpu(tid);
  if (stack.empty() || stack.front().location < 0) return false;
  const FindingPtr finding = findings_.For(env, std::move(stack), Activity::kInNative);
  if (finding == nullptr) return false;

  TimeSpent time{seen.wall + now - lane.sample.at};
  time.cpu = std::clamp<Nanos>(seen.cpu + cpu - lane.sample.cpu, 0, time.wall);
  time.excused = asleep ? 0 : time.wall - time.cpu;
  lane.hold->thread = DescribeThread(env, thread);
  lane.sample.at = now;
  lane.sample.cpu = cpu;
  Part& part = lane.hold->AddSample(finding, now, time, 0);
  if (now - asked >= tick_) ++part.samples;  // It was seen at both ends of the wait.
  return true;
}

}  // namespace pinwatch
