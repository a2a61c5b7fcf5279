#pragma once

#include <memory>
#include <vector>

#include "agent/record/record.h"

namespace pinwatch {

// Whose code a class is.
enum class Origin { kJdk, kLibrary, kUnknown, kApplication };

// A frame with what the diagnosis needs to know about its code.
struct CodeFrame {
  Frame frame;
  Origin origin = Origin::kUnknown;
  bool hidden = false;         // Java leaves it out of stack traces.
  bool holds_monitor = false;  // Worked out only on JDKs where that pins.
};

using CodeStack = std::vector<std::shared_ptr<const CodeFrame>>;  // Top first.

}  // namespace pinwatch
