#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "agent/hooks/slot.h"

namespace pinwatch {

// Reading a stack costs a carrier some ten microseconds. In a storm of pins it reads one in so
// many, which stands for those that follow it, if they block in the same way under the same JNI
// method.
class StackBudget {
 public:
  static constexpr int kMostInARow = 16;  // That go without a stack.

  // Whether to read this stretch's. `native` is the innermost wrapped call's index, or -1.
  bool Spend(Blocking blocking, int native, Nanos now) {
    Sampled& last = last_[static_cast<size_t>(blocking)];
    paid_until_ = std::max(paid_until_, now - kBurst * kPeriod);
    if (paid_until_ < now) {
      paid_until_ += kPeriod;
    } else if (last.native == native && last.left-- > 0) {
      return false;
    }
    last = {native, kMostInARow};
    return true;
  }

 private:
  static constexpr int kBurst = 1'000;
  static constexpr Nanos kPeriod = 50 * kMillisecond;

  struct Sampled {
    int native = -1;
    int left = 0;
  };

  Nanos paid_until_ = std::numeric_limits<Nanos>::min();
  std::array<Sampled, kBlockings> last_;
};

}  // namespace pinwatch
