// HotSpot's attach protocol. It is spoken here, not left to jcmd or jattach, because a runtime made
// by jlink has neither, and because pinwatch has to judge for itself whether a signal is safe.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/attach/target.h"

namespace pinwatch {

struct LoadReply {
  std::optional<int> agent_result;  // What Agent_OnAttach returned, if the JVM got that far.
  std::string message;              // Otherwise the JVM's reason, on one line.
};

// Has the JVM load the library at its path `library`, and call its Agent_OnAttach with `options`.
absl::StatusOr<LoadReply> LoadAgent(const Target& target, const std::string& library,
                                    const std::string& options, absl::Duration timeout);

LoadReply ParseLoadReply(std::string_view reply);

}  // namespace pinwatch
