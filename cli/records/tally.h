#pragma once

#include <algorithm>
#include <array>

#include "agent/record/record.h"
#include "cli/records/decoder.h"

namespace pinwatch {

// Adds without overflow, whatever numbers a log holds.
inline void AddCapped(int64_t& sum, int64_t amount) {
  sum = std::min(sum + amount, 4 * kMaxNumber);
}

// Durations, added up.
struct Tally {
  int64_t count = 0;
  Nanos total_ns = 0;
  Nanos max_ns = 0;
  decltype(Site::buckets) buckets{};  // Short of `count` where a summary has none.

  static Tally Of(const Site& site) {
    return {site.count, site.total_ns, site.max_ns, site.buckets};
  }

  void Add(Nanos duration) {
    ++count;
    AddCapped(total_ns, duration);
    max_ns = std::max(max_ns, duration);
    ++buckets[BucketOf(duration)];
  }

  void Add(const Tally& other) {
    AddCapped(count, other.count);
    AddCapped(total_ns, other.total_ns);
    max_ns = std::max(max_ns, other.max_ns);
    for (size_t i = 0; i < buckets.size(); ++i) AddCapped(buckets[i], other.buckets[i]);
  }

  // What this has beyond `part`. The maximum stays.
  Tally Without(const Tally& part) const {
    const auto less = [](int64_t a, int64_t b) { return std::max<int64_t>(a - b, 0); };
    Tally rest = {less(count, part.count), less(total_ns, part.total_ns), max_ns};
    for (size_t i = 0; i < buckets.size(); ++i) rest.buckets[i] = less(buckets[i], part.buckets[i]);
    return rest;
  }

  bool HasBuckets() const {
    int64_t sum = 0;
    for (const int64_t bucket : buckets) AddCapped(sum, bucket);
    return sum == count;
  }
};

}  // namespace pinwatch
