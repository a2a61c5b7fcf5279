// The search for deadlocks among all of a JVM's threads.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "agent/jvm/inspector.h"

namespace pinwatch {

class DeadlockSearch {
 public:
  DeadlockSearch(Env env, const Runtime& runtime, FrameResolver& frames, Nanos deadline)
      : env_(env),
        runtime_(runtime),
        frames_(frames),
        deadline_(deadline),
        inspector_(env, runtime, frames, deadline) {}

  // Inspects a thread, and keeps whatever could be part of a cycle.
  Inspection Visit(jthread thread);

  // False if the deadline came first.
  bool VisitAll();

  // The cycles among the threads visited that are still there on a second look.
  std::vector<Judgement> Cycles();

  // The deadlock in which every carrier waits on a thread that needs one, if two looks show it.
  std::optional<Judgement> ThroughCarriers();

 private:
  static constexpr size_t kMaxHolders = 2'000;

  Inspector NewLook() const;
  Judgement JudgeCarriersNow() const;

  Env env_;
  const Runtime& runtime_;
  FrameResolver& frames_;
  Nanos deadline_;
  Inspector inspector_;

  // Only a thread that holds something can be in a cycle, which keeps the graph small however many
  // threads queue behind one lock.
  std::map<int64_t, GlobalRef> holders_;
  WaitGraph graph_;
};

}  // namespace pinwatch
