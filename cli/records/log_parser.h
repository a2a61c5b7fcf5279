// Finds the records among the lines of a log, behind any prefix and between any other output.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "cli/input/line_reader.h"
#include "cli/records/decoder.h"

namespace pinwatch {

// May swap the record for another of its type.
using RecordSink = std::function<absl::Status(std::string_view run, Record& record)>;

struct LineCounts {
  int64_t skipped = 0;  // Lines that are neither blank nor records.
  // Among those: records that are unreadable, but not because their JVM ended while writing them.
  int64_t damaged = 0;
  std::string first_damage;  // Where, and what is wrong.
};

// Parses one file.
class LogParser {
 public:
  LogParser(std::string name, Needs needs, RecordSink sink, LineCounts& counts)
      : name_(std::move(name)), decoder_(needs), sink_(std::move(sink)), counts_(counts) {}

  absl::Status Add(const Line& line);

  // An error, which says what to pass instead, if no line so far was a record.
  absl::Status CheckIsLog() const;

 private:
  absl::Status Take(const Line& line, const Decoded& decoded);
  void Skip(const Line& line, const Decoded& decoded);
  void NoteDamage(int64_t line, std::string_view problem);
  absl::Status Refuse(const Line& line, std::string_view problem) const;

  std::string name_;
  RecordDecoder decoder_;
  RecordSink sink_;
  LineCounts& counts_;
  bool has_records_ = false;
  std::string first_damage_;
  std::string_view what_it_is_ = "is empty";
  int64_t torn_line_ = 0;  // A broken record, which is damage if its run's log goes on after it.
};

absl::StatusOr<LineCounts> ReadLogs(absl::Span<const std::string> paths, Needs needs,
                                    const RecordSink& sink);

}  // namespace pinwatch
