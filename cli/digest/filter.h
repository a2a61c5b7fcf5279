#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "agent/record/record.h"

namespace pinwatch {

// A time of day, or each JVM's own uptime.
using Moment = std::variant<absl::Time, Nanos>;

// RFC 3339, or a duration.
std::optional<Moment> ParseMoment(std::string_view text);

// An empty member lets everything through.
struct Filter {
  std::optional<Moment> since;
  std::optional<Moment> until;
  std::vector<Reason> reasons;
  std::vector<std::string> packages;  // Of the culprit or the caller; classes will do too.
  std::optional<absl::Time> runs_begun_since;

  bool HasTimes() const { return since || until; }
  bool Passes(const SiteKey& site) const;
  bool Passes(const Episode& episode) const;  // If any of it lies in the window.

  // How much of [from, to] in uptime lies in the window, for a JVM that began at `epoch`.
  Nanos Overlap(Nanos from, Nanos to, absl::Time epoch) const;
};

}  // namespace pinwatch
