// The sites that a team has accepted, in a file that people edit. docs/ci.md gives the format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/records/tally.h"

namespace pinwatch {

struct Budget {
  std::optional<int64_t> count;
  std::optional<Nanos> total_ns;
  std::optional<Nanos> duration_ns;  // Of any one pin.

  bool empty() const { return !count && !total_ns && !duration_ns; }

  // How `pins` go over the budget; empty if they do not.
  std::string Excess(const Tally& pins) const;

  bool operator==(const Budget&) const = default;
};

struct BaselineEntry {
  // Each is a word as the file has it, which may end in "*".
  std::string reason;
  std::string culprit;
  std::string caller;
  Budget budget;
  std::string comment;  // What follows "#" on its line.

  static BaselineEntry For(const SiteKey& site);

  bool Covers(const BaselineEntry& site) const;
  std::string Words() const;  // The reason, the culprit and the caller.

  bool operator==(const BaselineEntry&) const = default;
};

using Baseline = std::vector<BaselineEntry>;

inline constexpr size_t kMaxBaselineEntries = 20'000;

absl::StatusOr<Baseline> ReadBaseline(const std::string& path);

// Sorted, with the first entry of each site.
std::string FormatBaseline(const Baseline& baseline);

}  // namespace pinwatch
