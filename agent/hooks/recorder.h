// Turns the events on one carrier into holds and stretches.
#pragma once

#include <memory>
#include <optional>

#include "agent/hooks/board.h"
#include "agent/hooks/stack_budget.h"
#include "agent/jvm/threads.h"

namespace pinwatch {

// Used by its carrier alone. Mount and Unmount take no lock and allocate nothing unless the thread
// is pinned. Any method may throw std::bad_alloc.
class Recorder {
 public:
  Recorder(Board& board, JNIEnv* jni, const VirtualState& states,
           std::shared_ptr<CarrierThread> carrier)
      : board_(board),
        env_{board.ti, jni},
        states_(states),
        carrier_(std::move(carrier)),
        slot_(carrier_->slot()) {}

  Slot& slot() const { return slot_; }

  // The JVM posts both for an unmount that fails, too.
  void Mount(jthread thread);
  void Unmount(jthread thread);

  // False if the park is the carrier's own, and then EndPark is not called.
  bool BeginPark();
  void EndPark(Nanos timeout);

  void BeginMonitor(jthread thread, jobject monitor, bool waiting);
  void EndMonitor(jthread thread, jobject monitor, bool waiting);

  void BeginCall(NativeCall& call);
  void EndCall(NativeCall& call);

 private:
  // The clocks at one moment.
  struct Mark {
    Nanos wall = 0;
    Nanos cpu = 0;
    Nanos paused = 0;
  };

  Mark Now() const;
  Mark WallOnly() const;  // Saves a system call where most events are no pins.
  void ForgetEarlierSession();
  void FailedYield(jthread thread);
  void OpenSpan(Blocking blocking, Mark start);
  void Describe(jthread thread, Stretch& stretch) const;
  void DescribePark();
  void DescribeMonitor(jthread thread, jobject monitor);
  bool TakesSample(Blocking blocking, Nanos now);
  bool IsBrief(Mark end) const;
  void NoteBlockedInCallback();
  void Finish(Stretch stretch, Mark start, Mark end, Nanos deserved);

  Board& board_;
  const Env env_;
  const VirtualState& states_;
  const std::shared_ptr<CarrierThread> carrier_;
  Slot& slot_;

  uint64_t session_ = 0;
  uint64_t spans_ = 0;
  bool unmount_failed_ = false;  // In this hold.
  bool yielding_ = false;        // The last attempt to unmount was Thread.yield().
  Nanos nested_ = 0;             // Grows by the time of every stretch.

  StackBudget budget_;
  Stretch pending_;  // For the span that is open.
  Mark span_start_;
  int64_t monitor_thread_ = 0;
  Nanos monitor_unmount_ = 0;  // When the open span's thread tried to unmount; 0 if it has not.

  Mark yields_start_;  // Of the failed yields not yet reported.
  Mark last_yield_;    // All zero unless a run of them is under way.
};

}  // namespace pinwatch
