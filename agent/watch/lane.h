#pragma once

#include <memory>
#include <optional>

#include "agent/hooks/carriers.h"
#include "agent/watch/hold.h"

namespace pinwatch {

// What a carrier was doing when the watchdog last looked.
struct Sample {
  enum class Kind { kUnclear, kIdle, kBusy, kPinned };

  Kind kind = Kind::kUnclear;
  FindingPtr finding;
  uint64_t span = 0;
  Nanos span_start = 0;
  bool asleep = false;
  bool look_again = false;  // It is pinned if, by the next tick, it has not moved.

  uint64_t hold = 0;
  hotspot::ThreadState state = hotspot::ThreadState::kJava;
  Nanos at = 0;
  Nanos cpu = 0;
  Nanos paused = 0;
};

// The watchdog's own notes on one carrier.
struct Lane {
  std::shared_ptr<CarrierThread> carrier;
  int parallelism = 0;  // Of the JDK's scheduler; 0 if the carrier is another's.
  std::optional<Hold> hold;
  Sample sample;
  int64_t polled_thread = 0;
  std::array<FindingPtr, kBlockings> hook_samples;  // See StackBudget.

  // From the slot, as of this tick.
  uint64_t hold_id = 0;
  uint64_t turns = 0;
  uint64_t failed_yields = 0;
  bool mounted = false;
  bool ended = false;
  bool over = false;      // The hold has ended, and all its stretches are in the queue.
  bool moved = false;     // It has mounted, or tried to unmount, since the tick before.
  bool spinning = false;  // On Thread.yield(), pinned; the hooks report that time.

  bool held() const { return moved || (mounted && sample.kind != Sample::Kind::kIdle); }

  // The pin that keeps the carrier now, if it has grown since `recently`.
  Part* CurrentPin(Nanos recently) {
    Part* current = nullptr;
    if (!hold) return current;
    for (Part& part : hold->parts) {
      if (part.end < recently || !part.believable()) continue;
      if (current == nullptr || part.total().wall > current->total().wall) current = &part;
    }
    return current;
  }
};

}  // namespace pinwatch
