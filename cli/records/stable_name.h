#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "agent/record/record.h"

namespace pinwatch {

// "class.method" without what changes from build to build or run to run: the numbers of lambdas,
// anonymous classes and proxies become N, and a hidden class loses its address.
std::string StableName(std::string_view class_and_method);

// "-" for no frame.
std::string StableName(const std::optional<Frame>& frame);

}  // namespace pinwatch
