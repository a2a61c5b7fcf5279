// What a JFR recording says about pins, read through the JDK's own `jfr` tool.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "agent/record/record.h"

namespace pinwatch {

// Either side of a comparison is held in memory.
inline constexpr size_t kMaxComparedPins = 200'000;

// A jdk.VirtualThreadPinned event.
struct JfrPin {
  absl::Time time;
  Nanos duration_ns = 0;
  ThreadRef thread;
  std::string reason;          // From JDK 24 on.
  std::optional<Frame> frame;  // The top one outside the JDK.

  absl::Time end() const { return time + absl::Nanoseconds(duration_ns); }
};

// Each optional is absent where the recording, or the part that was printed, does not say.
struct Recording {
  std::string name;
  std::vector<JfrPin> pins;
  std::optional<int64_t> pid;
  std::optional<absl::Time> jvm_start;
  std::optional<absl::Time> begin;
  std::optional<absl::Time> end;
  std::optional<bool> enabled;  // At any time.
  std::optional<Nanos> threshold_ns;
};

// `path` is a recording, or what `jfr print --json` made of one. The tool comes from the first of
// `java_homes`, JAVA_HOME and PATH to have it.
absl::StatusOr<Recording> ReadRecording(const std::string& path,
                                        const std::vector<std::string>& java_homes);

// Streams the output of `jfr print --json`. Settings name their event only by `pinned_event_id`.
absl::StatusOr<Recording> ParseRecording(std::string name, std::FILE* json,
                                         std::optional<int64_t> pinned_event_id);

}  // namespace pinwatch
