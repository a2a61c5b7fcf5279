// Streams the safepoints out of -Xlog output, in memory that does not grow with the input.
#pragma once

#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "cli/input/line_reader.h"
#include "cli/safepoints/safepoint.h"
#include "cli/safepoints/trace.h"

namespace pinwatch::safepoints {

// What the input says beyond its safepoints.
struct Coverage {
  int64_t count = 0;
  Nanos run_ns = 0;             // The stretch of the JVM's life that the input covers.
  int64_t unfinished = 0;       // Begun, but with no end in the same file. Not in `count`.
  int64_t unreadable = 0;       // Summary lines that are cut off or garbled.
  int64_t async_dropped = 0;    // Lines that the JVM says it did not write.
  bool coarse_stories = false;  // Debug or trace lines lack a clock in nanoseconds.
};

using Sink = absl::FunctionRef<void(const Safepoint&)>;

// Hands `take` each safepoint, in file order. The files may come in any order. It is an error,
// whose message gives the JVM's flag, if they hold no safepoint at all.
absl::StatusOr<Coverage> ReadSafepoints(absl::Span<const std::string> paths, Sink take);

// The same, a line at a time.
class Reader {
 public:
  explicit Reader(Sink take) : take_(take) {}

  void Add(std::string_view file, const Line& line);
  void EndFile();
  Coverage coverage() const;

 private:
  struct Open {
    Trace trace;
    std::optional<Safepoint> safepoint;  // Once its summary has come.
  };

  void AddSummary(const Message& message, int64_t line);
  void Place(Safepoint& safepoint, const Decorators& stamp, Nanos before_stamp, Nanos gap);
  void Close(std::optional<Open>& open);
  void Emit(const Safepoint& safepoint);

  Sink take_;
  Coverage coverage_;
  std::string_view file_;
  bool has_summaries_ = false;
  // A thread may resume only after the next safepoint has begun, so two are open at a time.
  std::optional<Open> previous_;
  std::optional<Open> current_;

  // The gaps and stops add up to the run time under any decorators. Clocks supply only what lies
  // before the first gap and after the last stop.
  Nanos chain_ns_ = 0;
  std::optional<Nanos> head_ns_;
  Nanos tail_ns_ = 0;
  std::optional<Nanos> file_end_;    // The clock at the end of this file's last safepoint.
  std::optional<Nanos> latest_end_;  // The greatest of any file.
  bool file_has_uptime_ = false;
  std::string last_decorators_;
};

}  // namespace pinwatch::safepoints
