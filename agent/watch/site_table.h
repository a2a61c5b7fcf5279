// Totals by site, over all pins that have ended.
#pragma once

#include <unordered_map>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "agent/watch/hold.h"

namespace pinwatch {

class SiteTable {
 public:
  // Further sites are gathered into one for each reason.
  static constexpr size_t kMaxSites = 1'000;
  static constexpr int kRecordBurst = 1'000;
  static constexpr int kRecordsPerSecond = 10;

  // `duration` is what the part counts for.
  void Add(const Part& part, Nanos duration);

  // `totals` has, for each native, how many of its calls have gone untimed in this watch. New ones
  // are shared among the native's sites in the proportion in which it has been seen at them.
  void CountUntimedCalls(absl::Span<const int64_t> totals);

  // Whether this site may have one more record now.
  bool AdmitRecord(const Finding& finding, Nanos now);

  std::vector<Site> Ranked() const;

 private:
  struct Entry {
    Site site;
    double allowance = kRecordBurst;
    Nanos allowance_at = 0;
  };
  struct NativeSites {
    int64_t counted = 0;
    absl::flat_hash_map<Entry*, int64_t> sightings;
  };

  Entry& EntryFor(const Finding& finding);

  std::unordered_map<uint64_t, Entry> entries_;  // By site hash.
  absl::flat_hash_map<int, NativeSites> natives_;
};

}  // namespace pinwatch
