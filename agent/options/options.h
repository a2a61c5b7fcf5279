// The agent's option string, which is the same at start and on attach.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace pinwatch {

enum class LogFormat { kText, kJsonl };

// What an attach asks for.
enum class Request { kStart, kStop, kWhy, kDump };

struct Options {
  static constexpr size_t kMaxFiles = 2;

  std::vector<std::string> files;  // Patterns for ExpandPath. None means standard error.
  std::optional<LogFormat> format;
  int64_t threshold_ns = 20'000'000;
  int64_t stall_ns = 200'000'000;
  int64_t live_ns = 1'000'000'000;
  int64_t duration_ns = 0;  // Watch only this long; 0 is until the JVM ends.
  std::vector<std::string> app_prefixes;
  bool mounts = true;  // Without the mount events there are no hooks, only samples.
  int64_t max_size = int64_t{100} << 20;

  Request request = Request::kStart;
  std::string answer;  // An existing file, for the answer to an attach or the cause of its failure.

  bool operator==(const Options&) const = default;
};

// The error is one line that names the option and what is valid.
absl::StatusOr<Options> ParseOptions(std::string_view text);

// The settings in effect, defaults too, as name and value.
std::vector<std::pair<std::string, std::string>> EffectiveSettings(const Options& options);

// A whole or decimal number with one of ns, us, ms, s and m; or 0.
std::optional<int64_t> ParseDuration(std::string_view text);

// Writes a literal path for `file=` or `answer=`: the result has no comma, space or quote, and
// ExpandPath gives the path back.
std::string EscapePath(std::string_view path);

// Replaces %p with the pid, %t with the start time, %% with % and %XX with that byte.
std::string ExpandPath(std::string_view pattern, int pid, absl::Time start);

LogFormat FormatOf(const Options& options, std::string_view file);

}  // namespace pinwatch
