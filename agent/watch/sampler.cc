#include "agent/watch/sampler.h"

#include <algorithm>

#include "agent/jvm/classes.h"
#include "agent/jvm/os.h"
#include "agent/jvm/threads.h"

namespace pinwatch {

using hotspot::ThreadState;
using Kind = Sample::Kind;

// A slot at one moment. A sample is kept only if the slot has not moved on meanwhile.
struct Sampler::Glance {
  explicit Glance(Slot& slot)
      : hold(slot.hold.get()),
        steady(slot.mounted.get() && !slot.reporting.get()),
        span(slot.span.get()),
        span_start(slot.span_start.get()),
        blocking(slot.blocking.get()),
        call(slot.innermost_call()) {
    if (call == nullptr) return;
    native = call->index();
    call_span = call->span.get();
    call_start = call->start.get();
    untimed = slot.counters[native].untimed.get();
  }

  bool SameSpans(const Glance& later) const {
    return later.steady && hold == later.hold && span == later.span && call_span == later.call_span;
  }
  bool SameCall(const Glance& later) const {
    return call == later.call && native == later.native && untimed == later.untimed;
  }

  uint64_t hold;
  bool steady;
  uint64_t span;
  Nanos span_start;
  Blocking blocking;
  const NativeCall* call;
  int native = -1;
  uint64_t call_span = 0;
  Nanos call_start = 0;
  int64_t untimed = 0;
};

Activity Sampler::ActivityOf(Blocking blocking) {
  constexpr Activity kActivities[] = {
      Activity::kParked,  Activity::kEnteringMonitor, Activity::kEnteringLoaderMonitor,
      Activity::kWaiting, Activity::kYielding,        Activity::kInNative};
  return kActivities[static_cast<int>(blocking)];
}

bool Sampler::WaitsForClass(Env env, const RawStack& stack) {
  return IsClassInitialisingNative(frames_.Resolve(env, {stack.front()}).front()->frame) ||
         !UninitialisedClassesAt(env, stack.front()).empty();
}

void Sampler::ClassifyStack(Env env, jthread thread, const Lane& lane, const Glance& glance,
                            bool unmoved, Sample& sample) {
  RawStack stack = CaptureStack(env.ti, thread);
  if (stack.empty()) return;
  const int tid = lane.carrier->identity().os_tid;
  Activity activity = Activity::kInNative;
  if (glance.span != 0) {
    activity = ActivityOf(glance.blocking);
    sample.span = glance.span;
    sample.span_start = glance.span_start;
  } else if (sample.state == ThreadState::kBlocked) {
    // No hook saw it block: it did so before a late attach, or inside the VM.
    const jint bits = ThreadStateBits(env, thread);
    const bool in_native_method = stack.front().location < 0;
    if ((bits & JVMTI_THREAD_STATE_SUSPENDED) != 0) return;
    if ((bits & JVMTI_THREAD_STATE_PARKED) != 0 || (bits & JVMTI_THREAD_STATE_SLEEPING) != 0) {
      activity = Activity::kParked;
    } else if ((bits & JVMTI_THREAD_STATE_IN_OBJECT_WAIT) != 0) {
      activity = Activity::kWaiting;
    } else if ((bits & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) != 0) {
      activity = in_native_method ? Activity::kEnteringMonitor : Activity::kEnteringLoaderMonitor;
    } else if (unmoved && WaitsForClass(env, stack) && os::ThreadCpu(tid) == sample.cpu) {
      activity = Activity::kWaitingForClass;
    }
  } else if (sample.state == ThreadState::kNative && unmoved && os::IsAsleep(tid).value_or(false)) {
    activity = Activity::kAsleepInNative;
  }

  sample.finding = findings_.For(env, std::move(stack), activity);
  sample.kind = sample.finding ? Kind::kPinned : glance.span != 0 ? Kind::kUnclear : Kind::kBusy;
  sample.look_again = !sample.finding && !unmoved;
  if (sample.finding && sample.finding->counted_by_thunk() && glance.span == 0 &&
      sample.finding->native == glance.native) {
    sample.span = glance.call_span;
    sample.span_start = glance.call_start;
  }
}

void Sampler::Classify(Env env, Lane& lane, const Glance& glance, bool unmoved, Sample& sample) {
  if (sample.state == ThreadState::kJava ||
      (sample.state == ThreadState::kVm && glance.call == nullptr && glance.span == 0)) {
    sample.kind = Kind::kBusy;
    return;
  }
  const LocalFrame frame(env.jni);
  jthread thread = MountedOn(env, lane.carrier->thread());
  if (thread == nullptr) {
    sample.kind = Kind::kIdle;
    return;
  }
  ClassifyStack(env, thread, lane, glance, unmoved, sample);
  if (sample.finding && lane.hold->thread.id == 0 &&
      glance.SameSpans(Glance(lane.carrier->slot()))) {
    lane.hold->thread = DescribeThread(env, thread);
  }
}

// A sample stands for the time since the one before only if both saw the same thing. Otherwise a
// watchdog that was itself kept waiting would blame that wait on whatever it saw next.
TimeSpent Sampler::Weigh(const Sample& previous, const Sample& sample) const {
  const Nanos interval = sample.at - previous.at;
  const bool same_hold = previous.hold == sample.hold;
  const bool ran = sample.cpu != previous.cpu;
  TimeSpent time{std::min(interval, tick_)};
  if (sample.span != 0) {
    time.wall = std::clamp<Nanos>(sample.at - sample.span_start, 0, interval);
  } else if (same_hold && previous.kind == sample.kind && previous.finding == sample.finding) {
    time.wall = interval;
  } else if (same_hold && previous.look_again && !ran && sample.kind == Kind::kPinned) {
    time.wall = interval + tick_;
  }
  time.cpu = std::clamp<Nanos>(sample.cpu - previous.cpu, 0, time.wall);
  time.paused = std::clamp<Nanos>(sample.paused - previous.paused, 0, time.wall);
  const bool native_pin =
      sample.finding && sample.finding->diagnosis.operation == Operation::kNative;
  if (native_pin && !sample.asleep) {
    time.excused = time.wall - time.cpu;
  } else if (!native_pin || sample.state != ThreadState::kNative) {
    time.excused = time.paused;
  }
  return time;
}

Part* Sampler::Take(Env env, Lane& lane, Nanos now) {
  Slot& slot = lane.carrier->slot();
  const int tid = lane.carrier->identity().os_tid;
  // CPU time is read first: if it has not changed by the next tick, nothing read after it has.
  const Nanos cpu = os::ThreadCpu(tid);
  const Glance glance(slot);
  const std::optional<ThreadState> state = lane.carrier->State();
  const Glance after_state(slot);
  if (!state || !glance.steady || glance.hold != lane.hold->id()) return nullptr;

  const Sample& previous = lane.sample;
  const bool same_hold = previous.hold == glance.hold;
  const bool unmoved = same_hold && cpu == previous.cpu && *state == previous.state;
  Sample sample;
  if ((unmoved && !previous.look_again) ||
      (same_hold && glance.span != 0 && glance.span == previous.span && previous.finding)) {
    sample = previous;
  } else if (board_.pauses.paused()) {
    return nullptr;  // Asking the JVM anything would only wait for the pause to end.
  }
  const bool reused = sample.at != 0;
  sample.hold = glance.hold;
  sample.state = *state;
  sample.at = now;
  sample.cpu = cpu;
  sample.paused = board_.pauses.Read(now);
  if (!reused) {
    Classify(env, lane, glance, unmoved, sample);
    const Glance& later = *state == ThreadState::kJava ? after_state : Glance(slot);
    if (!glance.SameSpans(later) || (sample.kind == Kind::kBusy && lane.spinning)) {
      sample.kind = Kind::kUnclear;
      sample.finding = nullptr;
      sample.look_again = !lane.spinning;
    } else if (glance.call != nullptr && glance.span == 0 && glance.SameCall(later)) {
      const bool in_innermost = sample.finding && sample.finding->counted_by_thunk();
      for (const NativeCall* call = slot.calls.data(); call <= glance.call; ++call) {
        if (call != glance.call || !in_innermost) calls_back_.set(call->index());
      }
    }
  }
  if (sample.finding && sample.finding->diagnosis.operation == Operation::kNative &&
      !(reused && sample.asleep)) {
    sample.asleep = os::IsAsleep(tid).value_or(true);
  }

  const TimeSpent time = Weigh(previous, sample);
  const bool stays_in_java = same_hold && previous.state == ThreadState::kJava &&
                             *state == ThreadState::kJava && sample.kind == Kind::kBusy;
  lane.sample = sample;
  if (stays_in_java && critical_calls_.Probe(env, lane, time)) return nullptr;
  // Blocked in the VM and not pinned, it waits for a safepoint, a compiler or a debugger.
  if (sample.kind == Kind::kBusy && (*state != ThreadState::kBlocked || time.paused > 0)) {
    lane.hold->AddBusy(now, time);
  }
  if (sample.kind != Kind::kPinned) return nullptr;
  return &lane.hold->AddSample(sample.finding, now, time, sample.span);
}

void Sampler::TakeBusyStack(Env env, Lane& lane) {
  const LocalFrame frame(env.jni);
  jthread thread = MountedOn(env, lane.carrier->thread());
  if (thread == nullptr) return;
  const RawStack stack = CaptureStack(env.ti, thread);
  if (lane.carrier->slot().hold.get() != lane.hold->id()) return;
  lane.hold->thread = DescribeThread(env, thread);
  lane.hold->busy_stack.emplace(frames_.Resolve(env, stack));
}

}  // namespace pinwatch
