// The lines that the JVM's safepoint code logs, from JDK 17 to 26.
#pragma once

#include <optional>
#include <string_view>

#include "cli/safepoints/decorators.h"

namespace pinwatch::safepoints {

enum class Kind {
  kSummary,  // The one line at the info level.
  kBegin,
  kStopRequested,
  kCheck,
  kProgress,  // Matters only for its time.
  kAllStopped,
  kLeaving,
  kComplete,
  kSeenRunning,  // The JVM's own thread says this of another.
  kBlocking,     // A thread says this, and the next two, of itself.
  kResuming,
  kPolled,
  kDropped,  // -Xlog:async lost lines.
};

struct Message {
  Kind kind;
  Decorators decorators;
  std::string_view rest;  // What follows the words that gave the kind.
};

// Finds a message at the line's start, after decorators, or after output that lacked a line end.
std::optional<Message> FindMessage(std::string_view line);

struct Summary {
  std::string_view operation;
  Nanos since_last = 0;
  Nanos reaching = 0;
  Nanos at = 0;
  Nanos leaving = 0;
  Nanos total = 0;
};

// Of a kSummary's rest. Empty if the line is cut off before its total is whole.
std::optional<Summary> ParseSummary(std::string_view rest);

}  // namespace pinwatch::safepoints
