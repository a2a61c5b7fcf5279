#pragma once

#include <cstddef>

#include "absl/types/span.h"
#include "agent/diagnosis/code_frame.h"

namespace pinwatch {

// The frames that a record shows: no hidden ones, and of a deep stack only the top and those
// around the depths to keep. Cheap to hold until a record is wanted, which is seldom.
class ShownStack {
 public:
  static constexpr size_t kTopFrames = 128;

  ShownStack() = default;
  explicit ShownStack(const CodeStack& stack, absl::Span<const size_t> keep = {});

  size_t size() const { return entries_.size(); }
  Stack Frames() const;

 private:
  struct Entry {
    std::shared_ptr<const CodeFrame> code;
    int omitted_above;
  };
  std::vector<Entry> entries_;
};

}  // namespace pinwatch
