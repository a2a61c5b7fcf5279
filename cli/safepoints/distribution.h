#pragma once

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "agent/record/record.h"

namespace pinwatch::safepoints {

// Durations in bounded memory. The total and the longest are exact. So are percentiles up to
// kMaxValues different durations; past that they are rounded down by less than 1%.
class Distribution {
 public:
  static constexpr size_t kMaxValues = 8192;

  void Add(Nanos duration);

  int64_t count() const { return count_; }
  Nanos total() const { return total_; }
  Nanos longest() const { return longest_; }
  Nanos Percentile(int percent) const;  // By nearest rank.

 private:
  Nanos Round(Nanos duration) const;

  absl::flat_hash_map<Nanos, int64_t> counts_;
  int bits_ = 64;  // How many leading bits a duration keeps.
  int64_t count_ = 0;
  Nanos total_ = 0;
  Nanos longest_ = 0;
};

}  // namespace pinwatch::safepoints
