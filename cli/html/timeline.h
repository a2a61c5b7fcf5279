// Spans of time in named lanes, kept to a bounded size however many are added.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "agent/record/record.h"

namespace pinwatch {

struct TimelineSpan {
  std::string_view lane;
  std::string_view kind;  // Gives the colour and the legend's entry.
  Nanos start_ns = 0;
  Nanos end_ns = 0;
  std::string label;    // Shown under the pointer; may have several lines.
  bool across = false;  // The lane goes on top, and the span shades all the others.
};

class Timeline {
 public:
  // Past these, lanes and kinds gather under "others", and short neighbours become one mark.
  static constexpr size_t kMaxLanes = 128;
  static constexpr size_t kMaxKinds = 24;
  static constexpr size_t kMaxMarks = 16'000;

  explicit Timeline(std::string axis_title = "JVM uptime") : axis_title_(std::move(axis_title)) {}

  void Add(TimelineSpan span);

  // Makes the axis reach `time` even if no span does.
  void Include(Nanos time);

  bool empty() const { return marks_.empty(); }

  // What assets/timeline.js draws.
  std::string ToJsonText() const;

 private:
  struct Mark {
    int lane;
    int kind;
    bool across;
    Nanos start_ns;
    Nanos end_ns;
    int64_t count;
    double total_ns;
    Nanos longest_ns;
    std::string label;  // The longest span's.
  };

  class Names {
   public:
    int Index(std::string_view name, size_t limit);
    const std::vector<std::string>& list() const { return list_; }

   private:
    absl::flat_hash_map<std::string, int> indices_;
    std::vector<std::string> list_;
  };

  void Coarsen();

  std::string axis_title_;
  Names lanes_;
  Names kinds_;
  std::vector<Mark> marks_;
  Nanos grain_ns_ = kMicrosecond;  // Spans shorter than this may have been merged.
  Nanos first_ns_ = INT64_MAX;
  Nanos last_ns_ = INT64_MIN;
};

}  // namespace pinwatch
