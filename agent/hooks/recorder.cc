#include "agent/hooks/recorder.h"

#include <algorithm>

#include "agent/jvm/monitors.h"
#include "agent/jvm/os.h"
#include "agent/jvm/parking.h"
#include "agent/jvm/reflection.h"

namespace pinwatch {
namespace {

// A mount that follows a monitor's unmount sooner than this is taken for the same hold.
constexpr Nanos kFailedPreemption = 100 * kMicrosecond;
// A thread that really unmounted gets its monitor within this time of being mounted again.
constexpr Nanos kMonitorHandOver = 20 * kMicrosecond;
// Failed yields with less than this much work between them are a spin, reported in slices.
constexpr Nanos kSpinGap = 100 * kMicrosecond;
constexpr Nanos kSpinSlice = kMillisecond;
// Timing a call costs some microseconds, so a native that returns sooner is timed ever more rarely.
constexpr Nanos kWorthTiming = 500 * kMicrosecond;
constexpr int32_t kMaxSkip = 1 << 19;
// Marking a call in the slot costs as much as a trivial call, so only the last few before a timed
// one are marked, unless the method has ever blocked in a callback.
constexpr Nanos kTrivial = 10 * kMicrosecond;
constexpr int32_t kMarkedOfTrivial = 512;

class Reporting {
 public:
  explicit Reporting(Slot& slot) : slot_(slot) { slot_.reporting.set(true); }
  Reporting(const Reporting&) = delete;
  Reporting& operator=(const Reporting&) = delete;
  ~Reporting() { slot_.reporting.set(false); }

 private:
  Slot& slot_;
};

}  // namespace

Recorder::Mark Recorder::WallOnly() const {
  const Nanos now = os::Now();
  return {now, 0, board_.pauses.Read(now)};
}

Recorder::Mark Recorder::Now() const {
  Mark mark = WallOnly();
  mark.cpu = os::OwnCpu();
  return mark;
}

void Recorder::ForgetEarlierSession() {
  const uint64_t session = board_.session.load(std::memory_order_relaxed);
  if (std::exchange(session_, session) == session) return;
  slot_.span.set(0);
  last_yield_ = {};
  budget_ = {};
}

void Recorder::Mount(jthread thread) {
  ForgetEarlierSession();
  const jint state = states_.Of(env_.jni, thread);
  bool same_hold = states_.IsParking(state) || states_.IsYielding(state);
  if (slot_.span.get() != 0) [[unlikely]] {
    // Nothing tells a monitor's failed unmount from a real one, but only a pinned thread goes on
    // waiting after it. So the span starts over, and is judged by its length and its stack.
    if (states_.IdOf(env_.jni, thread) == monitor_thread_ && !same_hold) {
      span_start_ = WallOnly();
      slot_.span_start.set(span_start_.wall);
      same_hold = span_start_.wall - monitor_unmount_ < kFailedPreemption;
    } else {
      slot_.span.set(0);
    }
  }
  unmount_failed_ = same_hold;
  if (!same_hold) [[likely]] {
    slot_.hold.add(1);
    if (!yielding_) slot_.turns.add(1);
    last_yield_.wall = 0;
  }
  slot_.mounted.set(true);
  board_.doorbell.RingIfArmed();
  if (states_.IsYielding(state)) [[unlikely]]
    FailedYield(thread);
}

void Recorder::Unmount(jthread thread) {
  slot_.mounted.set(false);
  yielding_ = states_.IsYielding(states_.Of(env_.jni, thread));
  if (slot_.span.get() != 0) [[unlikely]]
    monitor_unmount_ = os::Now();
}

void Recorder::FailedYield(jthread thread) {
  slot_.failed_yields.add(1);
  const Mark now = Now();
  // CPU time measures the gap, so that being descheduled does not end the spin.
  if (last_yield_.wall == 0 || now.cpu - last_yield_.cpu > kSpinGap) yields_start_ = now;
  last_yield_ = now;
  if (now.wall - yields_start_.wall < kSpinSlice) return;

  const Reporting reporting(slot_);
  const LocalFrame frame(env_.jni);
  Stretch stretch{.blocking = Blocking::kYield};
  Describe(thread, stretch);
  Finish(std::move(stretch), yields_start_, now, now.cpu - yields_start_.cpu);
  yields_start_ = now;
  last_yield_ = Now();
}

void Recorder::OpenSpan(Blocking blocking, Mark start) {
  last_yield_ = {};
  span_start_ = start;
  pending_.blocking = blocking;
  pending_.span = ++spans_;
  slot_.blocking.set(blocking);
  slot_.span_start.set(start.wall);
  slot_.span.set(pending_.span);
}

void Recorder::Describe(jthread thread, Stretch& stretch) const {
  stretch.stack = CaptureStack(env_.ti, thread);
  // With an exception pending JNI is off limits; the watchdog names the thread if the pin lasted.
  if (!env_.jni->ExceptionCheck()) stretch.thread = DescribeThread(env_, thread);
}

void Recorder::NoteBlockedInCallback() {
  NativeCall* call = slot_.innermost_call();
  if (call == nullptr || (call->native.get() & NativeCall::kBlockedInCallback) != 0) return;
  // The call counts once, as this stretch.
  if (call->span.get() == 0) slot_.counters[call->index()].untimed.add(-1);
  call->native.add(NativeCall::kBlockedInCallback);
}

// `deserved` is how long the stretch would have lasted at least, had the JVM not been stopped.
void Recorder::Finish(Stretch stretch, Mark start, Mark end, Nanos deserved) {
  if (!board_.watching.load(std::memory_order_relaxed)) return;
  if (stretch.stack.empty() && !stretch.like_sample) return board_.stretches.CountDrop();
  stretch.carrier = carrier_;
  stretch.hold = slot_.hold.get();
  stretch.start = start.wall;
  stretch.end = end.wall;
  TimeSpent& time = stretch.time;
  time.wall += end.wall - start.wall;
  time.cpu = std::clamp<Nanos>(end.cpu - start.cpu, 0, time.wall);
  time.paused = std::clamp<Nanos>(end.paused - start.paused, 0, time.wall);
  time.excused = std::max(time.excused, std::clamp<Nanos>(time.wall - deserved, 0, time.paused));
  nested_ += time.wall;
  if (stretch.blocking != Blocking::kNative) NoteBlockedInCallback();
  board_.stretches.Push(std::move(stretch));
}

bool Recorder::TakesSample(Blocking blocking, Nanos now) {
  const NativeCall* call = slot_.innermost_call();
  return pending_.sample = budget_.Spend(blocking, call ? call->index() : -1, now);
}

// Whether the open span can do without a stack.
bool Recorder::IsBrief(Mark end) const {
  return !pending_.sample &&
         end.wall - span_start_.wall < board_.brief.load(std::memory_order_relaxed);
}

void Recorder::DescribePark() {
  const LocalFrame frame(env_.jni);
  jthread thread = nullptr;
  if (!Ok(env_.ti->GetCurrentThread(&thread))) return;
  Describe(thread, pending_);
  if (const auto parked = ParkedOn::Of(env_, thread)) pending_.lock = parked->Describe(env_);
}

bool Recorder::BeginPark() {
  if (!unmount_failed_ || !slot_.mounted.get()) return false;
  const Reporting reporting(slot_);
  Mark start = WallOnly();
  pending_ = {};
  // Done first, as afterwards the thread may hold a lock that others want.
  if (TakesSample(Blocking::kPark, start.wall)) {
    start.cpu = os::OwnCpu();
    DescribePark();
  }
  OpenSpan(Blocking::kPark, start);
  return true;
}

void Recorder::EndPark(Nanos timeout) {
  const Reporting reporting(slot_);
  const Mark end = pending_.sample ? Now() : WallOnly();
  slot_.span.set(0);
  pending_.like_sample = IsBrief(end);
  if (!pending_.sample && !pending_.like_sample) DescribePark();
  Finish(std::move(pending_), span_start_, end,
         end.wall - span_start_.wall >= timeout ? timeout : 0);
}

void Recorder::DescribeMonitor(jthread thread, jobject monitor) {
  const Reporting reporting(slot_);
  const LocalFrame frame(env_.jni);
  Describe(thread, pending_);
  pending_.lock = {ClassNameOf(env_, monitor)};
}

void Recorder::BeginMonitor(jthread thread, jobject monitor, bool waiting) {
  ForgetEarlierSession();
  if (!slot_.mounted.get()) return;
  const Mark start = WallOnly();
  monitor_thread_ = states_.IdOf(env_.jni, thread);
  monitor_unmount_ = 0;
  pending_ = {};
  const Blocking blocking = waiting                        ? Blocking::kWait
                            : IsClassLoader(env_, monitor) ? Blocking::kLoaderMonitorEnter
                                                           : Blocking::kMonitorEnter;
  if (board_.monitors_pin && TakesSample(blocking, start.wall)) DescribeMonitor(thread, monitor);
  OpenSpan(blocking, start);
}

void Recorder::EndMonitor(jthread thread, jobject monitor, bool waiting) {
  ForgetEarlierSession();
  // A wait for a class's initialisation ends with an event, but begins with none.
  if (slot_.span.get() == 0 || waiting != (pending_.blocking == Blocking::kWait)) return;
  slot_.span.set(0);
  const Mark end = WallOnly();
  if (!board_.monitors_pin) {
    if (end.wall - span_start_.wall < kMonitorHandOver) return;
    TakesSample(pending_.blocking, end.wall);
  }
  pending_.like_sample = IsBrief(end);
  if (pending_.stack.empty() && !pending_.like_sample) DescribeMonitor(thread, monitor);
  const Reporting reporting(slot_);
  Finish(std::move(pending_), span_start_, end, 0);
}

void Recorder::BeginCall(NativeCall& call) {
  NativeCounter& counter = slot_.counters[call.index()];
  if (!board_.watching.load(std::memory_order_relaxed)) return counter.skip.set(kMaxSkip);
  const Reporting reporting(slot_);
  counter.skip.set(0);
  last_yield_ = {};
  call.sleeps_at_start = os::OwnSleepCount();
  call.nested_at_start = nested_;
  const Mark start = Now();
  call.cpu_at_start = start.cpu;
  call.paused_at_start = start.paused;
  call.start.set(start.wall);
  call.span.set(++spans_);
}

void Recorder::EndCall(NativeCall& call) {
  if (call.span.get() == 0) return;
  const Reporting reporting(slot_);
  const Mark start = {call.start.get(), call.cpu_at_start, call.paused_at_start};
  const Mark end = Now();
  Stretch stretch{.span = call.span.get(),
                  .blocking = Blocking::kNative,
                  .time = {.wall = call.nested_at_start - nested_},
                  .native = call.index(),
                  .blocked_in_callback = (call.native.get() & NativeCall::kBlockedInCallback) != 0};
  call.span.set(0);
  last_yield_ = {};

  const Nanos own = end.wall - start.wall + stretch.time.wall;
  const Nanos cpu = end.cpu - start.cpu;
  // A call that never slept was off its core only because the kernel took the core away.
  if (os::OwnSleepCount() == call.sleeps_at_start)
    stretch.time.excused = std::max<Nanos>(own - cpu, 0);
  NativeCounter& counter = slot_.counters[call.index()];
  int32_t& next_skip = slot_.next_skips[call.index()];
  const Nanos took = own - stretch.time.excused;
  next_skip =
      took >= kWorthTiming ? next_skip / 16 : std::min(next_skip + next_skip / 2 + 1, kMaxSkip);
  counter.skip.set(next_skip / 2);
  if (counter.mark_from.get() != NativeCounter::kAlwaysMark) {
    counter.mark_from.set(took < kTrivial ? kMarkedOfTrivial : kMaxSkip);
  }

  // The JVM frees the local references made here when the native method has returned.
  jthread thread = nullptr;
  if (Ok(env_.ti->GetCurrentThread(&thread))) Describe(thread, stretch);
  Finish(std::move(stretch), start, end, cpu);
}

}  // namespace pinwatch
