#include "cli/safepoints/distribution.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "cli/safepoints/safepoint.h"

namespace pinwatch::safepoints {

Nanos Distribution::Round(Nanos duration) const {
  const int excess = static_cast<int>(std::bit_width(static_cast<uint64_t>(duration))) - bits_;
  return excess > 0 ? duration >> excess << excess : duration;
}

void Distribution::Add(Nanos duration) {
  ++count_;
  total_ = CappedSum(total_, duration);
  longest_ = std::max(longest_, duration);
  ++counts_[Round(duration)];
  // This ends at 8 bits or more, since all durations have fewer than kMaxValues such roundings.
  while (counts_.size() > kMaxValues) {
    bits_ = std::min(bits_ - 1, 16);
    absl::flat_hash_map<Nanos, int64_t> coarser;
    for (const auto& [value, count] : counts_) coarser[Round(value)] += count;
    counts_ = std::move(coarser);
  }
}

Nanos Distribution::Percentile(int percent) const {
  std::vector<std::pair<Nanos, int64_t>> sorted(counts_.begin(), counts_.end());
  std::ranges::sort(sorted);
  int64_t rank = (count_ * percent + 99) / 100;
  for (const auto& [value, count] : sorted) {
    rank -= count;
    if (rank <= 0) return value;
  }
  return 0;
}

}  // namespace pinwatch::safepoints
