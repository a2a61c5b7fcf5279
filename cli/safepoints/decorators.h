// The bracketed fields that -Xlog puts before a message. They have no names, so each is known by
// its shape.
#pragma once

#include <optional>
#include <string_view>

#include "agent/record/record.h"

namespace pinwatch::safepoints {

struct Decorators {
  std::optional<Nanos> uptime;  // The finest there is.
  std::optional<Nanos> wall;    // Since the epoch.
  std::optional<Nanos> clock;   // The best for differences within one log.
  bool nanosecond_clock = false;
  std::optional<int64_t> last_id;  // The tid, or the pid if that stands alone.
};

// Reads the decorators that `prefix` ends in. What stands before them is ignored.
Decorators ParseDecorators(std::string_view prefix);

}  // namespace pinwatch::safepoints
