#include "agent/diagnosis/shown_stack.h"

#include <algorithm>
#include <utility>

namespace pinwatch {

ShownStack::ShownStack(const CodeStack& stack, absl::Span<const size_t> keep) {
  constexpr size_t kContext = 8;
  int omitted = 0;
  for (size_t depth = 0; depth < stack.size(); ++depth) {
    const auto near = [depth](size_t kept) {
      return depth + kContext >= kept && depth <= kept + kContext;
    };
    if (stack[depth]->hidden && std::ranges::find(keep, depth) == keep.end()) continue;
    if (entries_.size() < kTopFrames || near(stack.size()) || std::ranges::any_of(keep, near)) {
      entries_.push_back({stack[depth], std::exchange(omitted, 0)});
    } else {
      ++omitted;
    }
  }
}

Stack ShownStack::Frames() const {
  Stack frames;
  frames.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    frames.push_back(entry.code->frame);
    frames.back().omitted_above = entry.omitted_above;
  }
  return frames;
}

}  // namespace pinwatch
