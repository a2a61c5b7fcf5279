#include "cli/html/timeline.h"

#include <algorithm>
#include <tuple>

#include "agent/record/json.h"

namespace pinwatch {

int Timeline::Names::Index(std::string_view name, size_t limit) {
  if (const auto known = indices_.find(name); known != indices_.end()) return known->second;
  if (list_.size() < limit) {
    indices_.emplace(name, list_.size());
    list_.emplace_back(name);
  } else if (list_.size() == limit) {
    list_.emplace_back("others");
  }
  return static_cast<int>(list_.size()) - 1;
}

void Timeline::Add(TimelineSpan span) {
  const Nanos length = std::max<Nanos>(span.end_ns - span.start_ns, 0);
  Include(span.start_ns);
  Include(span.start_ns + length);
  marks_.push_back({lanes_.Index(span.lane, kMaxLanes), kinds_.Index(span.kind, kMaxKinds),
                    span.across, span.start_ns, span.start_ns + length, 1,
                    static_cast<double>(length), length, std::move(span.label)});
  if (marks_.size() > kMaxMarks) Coarsen();
}

void Timeline::Include(Nanos time) {
  first_ns_ = std::min(first_ns_, time);
  last_ns_ = std::max(last_ns_, time);
}

// Ends at the latest with one mark for each lane and kind.
void Timeline::Coarsen() {
  static_assert((kMaxLanes + 1) * (kMaxKinds + 1) < kMaxMarks / 2);
  std::ranges::sort(marks_, {},
                    [](const Mark& mark) { return std::tie(mark.lane, mark.kind, mark.start_ns); });
  while (true) {
    std::vector<Mark> merged;
    merged.reserve(kMaxMarks + 1);  // Keeps `open` valid.
    Mark* open = nullptr;
    for (Mark& mark : marks_) {
      if (mark.longest_ns > grain_ns_) {
        merged.push_back(std::move(mark));
      } else if (open == nullptr || open->lane != mark.lane || open->kind != mark.kind ||
                 open->start_ns / grain_ns_ != mark.start_ns / grain_ns_) {
        open = &merged.emplace_back(std::move(mark));
      } else {
        open->end_ns = std::max(open->end_ns, mark.end_ns);
        open->count += mark.count;
        open->total_ns += mark.total_ns;
        if (mark.longest_ns > open->longest_ns) {
          open->longest_ns = mark.longest_ns;
          open->label = std::move(mark.label);
        }
      }
    }
    marks_ = std::move(merged);
    if (marks_.size() <= kMaxMarks / 2) return;
    grain_ns_ = grain_ns_ > INT64_MAX / 2 ? INT64_MAX : 2 * grain_ns_;
  }
}

std::string Timeline::ToJsonText() const {
  Json marks = Json::array();
  for (const Mark& mark : marks_) {
    marks.push_back({mark.lane, mark.kind, mark.across, mark.start_ns, mark.end_ns, mark.count,
                     mark.total_ns, mark.label});
  }
  return ToLine({{"axis", axis_title_},
                 {"first", first_ns_},
                 {"last", last_ns_},
                 {"lanes", lanes_.list()},
                 {"kinds", kinds_.list()},
                 {"marks", std::move(marks)}});
}

}  // namespace pinwatch
