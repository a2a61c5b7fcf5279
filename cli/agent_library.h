#pragma once

#include <filesystem>

#include "absl/status/statusor.h"

namespace pinwatch {

// The agent that belongs to this program: beside it in a build, in ../lib in a package.
absl::StatusOr<std::filesystem::path> FindAgentLibrary();

}  // namespace pinwatch
