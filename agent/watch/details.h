// Finds a pin's lock, owner, file and class while it lasts.
#pragma once

#include "agent/jvm/runtime.h"
#include "agent/watch/lane.h"

namespace pinwatch {

// Some answers take a search through every thread or class, so those get a share of the time.
class DetailFinder {
 public:
  DetailFinder(const Runtime& runtime, FrameResolver& frames)
      : runtime_(runtime), frames_(frames) {}

  // `part` is the one that the lane's latest sample went to.
  void Inspect(Env env, const Lane& lane, Part& part);

 private:
  static constexpr Nanos kMaxAllowance = 500 * kMillisecond;
  static constexpr Nanos kLongestSearch = 100 * kMillisecond;
  static constexpr int kShareOfTime = 100;  // One part in this many.

  const Runtime& runtime_;
  FrameResolver& frames_;
  Nanos allowance_ = kMaxAllowance;
  Nanos allowance_at_ = 0;
};

}  // namespace pinwatch
