#include "cli/digest/quantiles.h"

#include <cmath>
#include <vector>

namespace pinwatch {
namespace {

struct Point {
  double duration;
  double count;
};

// Each bucket's pins stand at its middle, scaled so that all add up to the known total. So calls of
// 12 ns are not put at the 5 us that their bucket alone suggests.
std::vector<Point> Estimate(const Tally& tally) {
  const auto total = static_cast<double>(tally.total_ns);
  const auto count = static_cast<double>(tally.count);
  if (tally.count == 0) return {};
  if (!tally.HasBuckets()) return {{total / count, count}};
  const auto low = [](size_t i) {
    return i == 0 ? 0.0 : static_cast<double>(kBucketBounds[i - 1]);
  };
  const auto high = [&](size_t i) {
    return i < kBucketBounds.size() ? low(i + 1) : std::max<double>(low(i), tally.max_ns);
  };
  double by_middles = 0;
  for (size_t i = 0; i < tally.buckets.size(); ++i) {
    by_middles += (low(i) + high(i)) / 2 * static_cast<double>(tally.buckets[i]);
  }
  std::vector<Point> points;
  for (size_t i = 0; i < tally.buckets.size(); ++i) {
    const double scaled = (low(i) + high(i)) / 2 * total / by_middles;
    points.push_back({std::clamp(scaled, low(i), high(i)), static_cast<double>(tally.buckets[i])});
  }
  return points;
}

}  // namespace

void Quantiles::Add(Nanos duration) {
  Nanos unit = 1;
  while (duration / 1000 >= unit) unit *= 10;
  ++counts_[(duration + unit - 1) / unit * unit];
}

Nanos Quantiles::At(double fraction, const Tally& all, const Tally& recorded) const {
  const Tally unrecorded = all.Without(recorded);
  // A summary counts JNI calls, while a record may add up several. Then the records are no part of
  // the histogram, which has to do alone.
  const bool records_are_sums = all.HasBuckets() && !unrecorded.HasBuckets();
  const double rank = fraction * static_cast<double>(all.count);
  if (!records_are_sums && rank > static_cast<double>(all.count - 1)) return all.max_ns;
  std::vector<Point> points = Estimate(records_are_sums ? all : unrecorded);
  for (const auto& [duration, count] : counts_) {
    if (!records_are_sums)
      points.push_back({static_cast<double>(duration), static_cast<double>(count)});
  }
  std::ranges::sort(points, {}, &Point::duration);
  double below = 0;
  for (const Point& point : points) {
    below += point.count;
    if (below >= rank) return std::min<Nanos>(std::llround(point.duration), all.max_ns);
  }
  return all.max_ns;
}

}  // namespace pinwatch
