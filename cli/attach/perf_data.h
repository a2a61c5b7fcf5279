// The counters that HotSpot publishes in its hsperfdata file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pinwatch {

// The value of a string counter, such as "java.rt.vmArgs". `file` may hold any bytes.
std::optional<std::string> FindPerfString(std::string_view file, std::string_view name);

}  // namespace pinwatch
