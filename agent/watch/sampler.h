// Looks at a carrier and adds what it sees to the carrier's hold.
#pragma once

#include <bitset>

#include "agent/hooks/board.h"
#include "agent/watch/critical_calls.h"
#include "agent/watch/lane.h"

namespace pinwatch {

// A thread that runs Java code is never interrupted. A stack is walked only for one that is in
// native code or blocked, and not again until it has used some CPU time.
class Sampler {
 public:
  Sampler(const Board& board, Findings& findings, FrameResolver& frames, Nanos tick)
      : board_(board),
        findings_(findings),
        frames_(frames),
        tick_(tick),
        critical_calls_(findings, tick) {}

  // Gives the part that the sample went to, if it found a pin.
  Part* Take(Env env, Lane& lane, Nanos now);

  void TakeBusyStack(Env env, Lane& lane);

  bool CallsBack(int native) const { return native >= 0 && calls_back_[native]; }

  static Activity ActivityOf(Blocking blocking);

 private:
  struct Glance;

  void Classify(Env env, Lane& lane, const Glance& glance, bool unmoved, Sample& sample);
  void ClassifyStack(Env env, jthread thread, const Lane& lane, const Glance& glance, bool unmoved,
                     Sample& sample);
  bool WaitsForClass(Env env, const RawStack& stack);
  TimeSpent Weigh(const Sample& previous, const Sample& sample) const;

  const Board& board_;
  Findings& findings_;
  FrameResolver& frames_;
  const Nanos tick_;
  CriticalCalls critical_calls_;
  std::bitset<kMaxNatives> calls_back_;  // Natives under which Java code has been seen to run.
};

}  // namespace pinwatch
