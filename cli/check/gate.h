// Decides whether the pins in some logs should fail a build.
#pragma once

#include <string>
#include <vector>

#include "cli/check/baseline.h"
#include "cli/digest/digest.h"

namespace pinwatch {

struct Rules {
  Baseline baseline;
  Budget budget;  // For the pins outside the baseline, together. If empty, any one of them fails.
  Nanos warmup_ns = kSecond;  // For each JVM's warm-up outside the baseline.
  bool short_pins = false;
};

struct Ruling {
  enum class Result { kPassed, kFailed, kUnsure };
  enum class Mark { kFailed, kAccepted, kWarmup, kWithinBudget };

  struct JudgedSite {
    SiteDigest site;
    Tally pins;  // Those that the rules count.
    Mark status;
    std::string why;
    bool in_baseline = false;
  };

  std::vector<JudgedSite> sites;
  std::vector<Starvation> deadlocks;  // The worst.
  std::vector<std::string> blind_spots;
  std::vector<std::string> notes;  // With the blind spots.

  Result result() const;
  int64_t Count(Mark status) const;
};

std::string_view Name(Ruling::Result result);
std::string_view Name(Ruling::Mark status);

absl::StatusOr<Ruling> CheckLogs(absl::Span<const std::string> logs, const Rules& rules);

std::string RulingText(const Ruling& ruling);
std::string RulingJson(const Ruling& ruling);
std::string RulingJunit(const Ruling& ruling);

}  // namespace pinwatch
