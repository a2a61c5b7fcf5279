// The pins of a log beside those of a JFR recording of the same JVM.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "cli/compare/recording.h"
#include "cli/digest/digest.h"

namespace pinwatch {

// Why one side lacks a pin. kUnexplained on JFR's list is a fault of pinwatch's.
enum class Gap {
  kNoJfrEvent,
  kUnderThreshold,
  kNeverEnded,
  kOutsideRecording,
  kOutsideWatch,
  kNotRecorded,
  kUnexplained
};
std::string_view Name(Gap gap);

struct Comparison {
  struct Shared {
    Pin pin;
    std::vector<JfrPin> events;  // A pin adds up its stretches; JFR has an event for each.

    Nanos jfr_duration_ns() const;
  };

  template <typename T>
  struct Lone {
    T pin;
    Gap gap;
    std::string explanation;
  };

  std::string jvm;
  Nanos threshold_ns = 0;
  Nanos jfr_threshold_ns = 0;
  std::vector<Shared> both;
  std::vector<Lone<Pin>> only_pinwatch;
  std::vector<Lone<JfrPin>> only_jfr;
  std::vector<std::string> notes;
};

// The pin records of some logs, without their stacks.
struct LoggedPins {
  Digest digest;
  std::vector<std::pair<int, Pin>> pins;  // With the index of each one's run.

  std::vector<std::string> JavaHomes() const;
};

absl::StatusOr<LoggedPins> ReadLoggedPins(absl::Span<const std::string> logs, const Filter& filter);

// Uses the runs of the recorded JVM. It is an error if there is none, or JFR's event was off.
absl::StatusOr<Comparison> Compare(const LoggedPins& logged, const Recording& recording);

std::string ComparisonHeadline(const Comparison& comparison);

// With the `top` longest of each list, or all if it is 0.
std::string ComparisonText(const Comparison& comparison, size_t top);

}  // namespace pinwatch
