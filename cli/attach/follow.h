#pragma once

#include <ostream>
#include <string>

#include "cli/attach/agent_link.h"

namespace pinwatch {

// Starts a watch with `options`, which end it after `duration`, and copies its log to `out` as it
// grows. Returns after the summary. A signal to this program ends the watch early.
absl::Status Follow(const AgentLink& link, const std::string& options, Nanos duration,
                    std::ostream& out);

}  // namespace pinwatch
