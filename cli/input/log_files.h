// The files that a shell pattern stands for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pinwatch {

std::string EscapeGlob(std::string_view path);

std::vector<std::string> Glob(const std::string& pattern);

// With the files that the agent has rotated them to, the oldest first.
std::vector<std::string> GlobWithRotated(const std::string& pattern);

}  // namespace pinwatch
