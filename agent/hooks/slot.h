// What a carrier tells the watchdog about itself.
#pragma once

#include <jvmti.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "agent/hooks/slot_layout.h"
#include "agent/record/record.h"

namespace pinwatch {

// Written by one thread and read by others, at the cost of a plain load or store on x86.
template <typename T>
class Published {
 public:
  T get() const { return value_.load(std::memory_order_acquire); }
  void set(T value) { value_.store(value, std::memory_order_release); }
  void add(T amount) { set(value_.load(std::memory_order_relaxed) + amount); }

 private:
  std::atomic<T> value_{};
};

struct Slot;

inline constexpr int kMaxNatives = PINWATCH_MAX_NATIVES;

// A call in progress through the trampoline.
struct NativeCall {
  static constexpr uint64_t kBlockedInCallback = 1;

  void* return_address;
  void* saved_register;
  Published<uint64_t> native;  // Its index times the thunk size, plus kBlockedInCallback.
  Slot* slot;

  // Only if the call is timed.
  Published<uint64_t> span;
  Published<Nanos> start;
  Nanos cpu_at_start;
  Nanos paused_at_start;
  Nanos nested_at_start;
  int64_t sleeps_at_start;

  int index() const { return static_cast<int>(native.get() / PINWATCH_THUNK_SIZE); }
};

struct NativeCounter {
  static constexpr int32_t kAlwaysMark = INT32_MAX;

  Published<int32_t> skip;  // Calls to let through before timing one.
  // While `skip` is above this, calls are counted, but get no NativeCall.
  Published<int32_t> mark_from;
  Published<int64_t> untimed;
};

// How the thread is blocked, while a hook has seen it go in and not yet come out.
enum class Blocking : uint8_t { kPark, kMonitorEnter, kLoaderMonitorEnter, kWait, kYield, kNative };
inline constexpr size_t kBlockings = static_cast<size_t>(Blocking::kNative) + 1;

struct Slot {
  static constexpr size_t kMaxNestedCalls = 32;

  Published<NativeCall*> next_call;
  NativeCall* calls_end;
  std::array<NativeCounter, kMaxNatives> counters;
  std::array<NativeCall, kMaxNestedCalls> calls;
  std::array<int32_t, kMaxNatives> next_skips;

  Published<uint64_t> hold;   // Grows by one for each real mount.
  Published<uint64_t> turns;  // Holds that ended otherwise than by Thread.yield().
  Published<uint64_t> failed_yields;
  Published<bool> mounted;    // False during a failed attempt to unmount too.
  Published<bool> reporting;  // In a hook's slow path, which is no time of the application's.
  Published<uint64_t> span;   // Names the blocking in progress; 0 if there is none.
  Published<Nanos> span_start;
  Published<Blocking> blocking;

  NativeCall* innermost_call() {
    NativeCall* next = next_call.get();
    return next == calls.data() ? nullptr : next - 1;
  }
};

static_assert(offsetof(NativeCall, return_address) == PINWATCH_CALL_RETURN_ADDRESS);
static_assert(offsetof(NativeCall, saved_register) == PINWATCH_CALL_SAVED_REGISTER);
static_assert(offsetof(NativeCall, native) == PINWATCH_CALL_NATIVE);
static_assert(offsetof(NativeCall, slot) == PINWATCH_CALL_SLOT);
static_assert(sizeof(NativeCall) == PINWATCH_CALL_SIZE);
static_assert(offsetof(Slot, next_call) == PINWATCH_SLOT_NEXT_CALL);
static_assert(offsetof(Slot, calls_end) == PINWATCH_SLOT_CALLS_END);
static_assert(offsetof(Slot, counters) == PINWATCH_SLOT_COUNTERS);
static_assert(offsetof(NativeCounter, skip) == PINWATCH_COUNTER_SKIP);
static_assert(offsetof(NativeCounter, mark_from) == PINWATCH_COUNTER_MARK_FROM);
static_assert(offsetof(NativeCounter, untimed) == PINWATCH_COUNTER_UNTIMED);
static_assert(sizeof(NativeCounter) == PINWATCH_THUNK_SIZE);

// Readies zeroed memory, touching only the pages that every carrier needs.
inline void InitialiseSlot(Slot& slot) {
  for (NativeCall& call : slot.calls) call.slot = &slot;
  slot.next_call.set(slot.calls.data());
  slot.calls_end = slot.calls.data() + slot.calls.size();
}

}  // namespace pinwatch
