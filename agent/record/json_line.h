// Records as lines of JSON, for callers that need no JSON library of their own.
#pragma once

#include <string>
#include <string_view>

#include "agent/record/record.h"

namespace pinwatch {

std::string ToJsonLine(const Record& record, std::string_view run);
std::string ToJsonLine(const Status& status, std::string_view run);

}  // namespace pinwatch
