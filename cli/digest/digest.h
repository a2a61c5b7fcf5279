// Any number of logs, boiled down to their sites, starvations and runs, with nothing counted twice.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "cli/digest/filter.h"
#include "cli/records/log_parser.h"
#include "cli/records/tally.h"

namespace pinwatch {

struct SiteDigest {
  SiteKey key;
  Tally all;              // With the pins that only a summary counts.
  Tally recorded;         // Those with a record of their own.
  Tally recorded_steady;  // Of those, the ones that are not warm-up.
  Nanos share_ns = 0;     // Of all.total_ns, what lies within the time filter.
  Nanos median_ns = 0;
  Nanos p99_ns = 0;
  int64_t never_ended = 0;
  int64_t starving_pins = 0;  // Pins that a starvation names.
  bool estimated = false;
  bool warmup = true;         // All of its pins are.
  bool thinned = false;       // Some of its pins over the threshold may lack a record.
  bool lost_records = false;  // A summary has a pin over the threshold whose record is not at hand.
  std::string advice;
  std::optional<Pin> longest;  // Of the recorded.
};

struct RunDigest {
  std::string name;
  std::optional<Start> start;
  std::optional<Summary> summary;  // The newest, without its sites.
  Nanos last_ns = 0;               // The latest uptime that the log tells of.
  Nanos carrier_ns = 0;
  Nanos pinned_ns = 0;
};

struct RunStarvation {
  int run = 0;
  Starvation starvation;
};

struct Digest {
  // Past this, new sites gather in one for each reason, which has no culprit.
  static constexpr size_t kMaxSites = 10'000;
  static constexpr size_t kMaxWorstStarvations = 10;

  std::vector<SiteDigest> sites;  // Costliest first.
  std::vector<RunDigest> runs;
  Tally pins;
  Tally busy;
  Nanos share_ns = 0;
  Nanos carrier_ns = 0;
  std::array<Tally, kVerdictNames.size()> starvations;  // By verdict.
  std::vector<RunStarvation> worst_starvations;         // Deadlocks first, then the longest.
  int64_t dropped = 0;
  int64_t thinned = 0;
  LineCounts lines;
  bool time_filtered = false;  // Then only pins with records are counted.

  const Tally& Starvations(Verdict verdict) const { return starvations[static_cast<int>(verdict)]; }
  Tally AllStarvations() const;
};

struct DigestRequest {
  Filter filter;
  Needs needs;
  // Each gets, once, every record that stands and passes the filter. `run` indexes Digest::runs.
  std::function<void(int run, const Pin&)> on_pin;
  std::function<void(int run, const Busy&)> on_busy;
  std::function<void(int run, const Starvation&)> on_starvation;
};

// A class that never finishes initialising is a hang, not a cold start.
inline bool IsWarmup(const Pin& pin) { return pin.warmup && !pin.ongoing; }

absl::StatusOr<Digest> DigestLogs(absl::Span<const std::string> paths,
                                  const DigestRequest& request);

}  // namespace pinwatch
