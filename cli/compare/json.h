#pragma once

#include "agent/record/json.h"
#include "cli/compare/comparison.h"

namespace pinwatch {

Json ComparisonJson(const Comparison& comparison);

}  // namespace pinwatch
