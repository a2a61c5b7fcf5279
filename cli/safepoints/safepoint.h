// One stop of all Java threads, as -Xlog:safepoint tells it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "agent/record/record.h"

namespace pinwatch::safepoints {

// No time in a log, and no sum of them, passes this (73 years), so a few can be added safely.
inline constexpr Nanos kMaxNanos = Nanos{1} << 61;

inline Nanos CappedSum(Nanos a, Nanos b) { return std::clamp(a + b, -kMaxNanos, kMaxNanos); }

// A thread that was running when the JVM asked all of them to stop.
struct ThreadDelay {
  std::string name;  // Before JDK 26 the log has only the OS's id: "tid 4242".
  // From the request to stop. Unless `blocked`, only when the thread was last seen running.
  std::optional<Nanos> to_block;
  bool blocked = false;
  std::optional<Nanos> to_resume;  // From the end of the operation.
};

struct Phase {
  std::string_view name;  // A literal.
  Nanos offset = 0;       // From the safepoint's first line.
};

// What debug and trace lines add.
struct Story {
  std::vector<Phase> phases;         // In order of time.
  std::vector<ThreadDelay> threads;  // The slowest to block comes first.
  int64_t threads_dropped = 0;
  int64_t checks = 0;  // How often the JVM looked whether all had stopped.
};

struct Safepoint {
  std::string operation;  // "unknown" without the JVM's summary line.
  std::string_view file;  // Valid as long as the paths given to the reader.
  int64_t line = 0;

  // JVM uptime if `has_uptime`. Otherwise the sum of the gaps and stops before it in the input,
  // which is a little less than uptime if the input begins where the JVM did.
  Nanos start_ns = 0;
  bool has_uptime = false;
  std::optional<absl::Time> time;  // Of the start, if the lines carry the time of day.

  Nanos reaching_ns = 0;
  Nanos at_ns = 0;       // With the "Cleanup" of JDK 17 and 21.
  Nanos leaving_ns = 0;  // Older JVMs count it in `at_ns`.
  Nanos total_ns = 0;

  Story story;
  std::vector<std::string> impossible;  // Times that cannot be true, a sentence each.
};

}  // namespace pinwatch::safepoints
