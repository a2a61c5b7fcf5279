#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace pinwatch {

// Runs a command on this program's streams, passes signals on to it, and returns its exit status as
// a shell would give it.
absl::StatusOr<int> RunInForeground(std::vector<std::string> argv);

}  // namespace pinwatch
