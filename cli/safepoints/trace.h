// Gathers one safepoint's debug and trace lines, and works out its story.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cli/safepoints/message.h"
#include "cli/safepoints/safepoint.h"

namespace pinwatch::safepoints {

inline constexpr size_t kMaxThreads = 1024;
inline constexpr size_t kMaxNameBytes = 200;

class Trace {
 public:
  Trace(const Message& begin, int64_t line);

  // Takes any message but kBegin, kSummary and kDropped, in file order.
  void Add(const Message& message, int64_t line);

  // Whether the thread that `resuming` names blocked here, and has not resumed.
  bool Awaits(const Message& resuming) const;

  const Decorators& begin() const { return begin_; }
  int64_t line() const { return line_; }
  bool complete() const { return complete_; }

  // Fills in the durations from the lines' own times, for a log without summary lines.
  void Measure(Safepoint& safepoint) const;

  // Adds the story and the impossible times to a safepoint whose durations are known.
  void Tell(Safepoint& safepoint) const;

 private:
  // All times are offsets from the first line, and absent where the lines have no clock.
  using Offset = std::optional<Nanos>;

  struct Thread {
    std::string name;
    int64_t last_line = 0;  // Of its blocking or being seen; tells the slowest without a clock.
    bool blocked = false;
    bool resumed = false;
    Offset seen_at;
    Offset blocked_at;
    Offset resumed_at;
  };

  Offset OffsetOf(const Message& message) const;
  Offset AdvanceOwnClock(const Message& message, int64_t line);
  void AddThreadLine(const Message& message, Offset offset, int64_t line);
  void Flag(int64_t line, std::string_view what);

  Decorators begin_;
  int64_t line_;
  bool complete_ = false;
  int64_t checks_ = 0;
  Nanos latest_ = 0;  // Of the lines that the JVM's own thread wrote.
  Nanos setback_ = 0;
  Offset requested_at_, stopped_at_, leaving_at_, complete_at_;
  absl::flat_hash_map<std::string, Thread> threads_;
  int64_t threads_dropped_ = 0;
  std::vector<std::string> impossible_;
};

}  // namespace pinwatch::safepoints
