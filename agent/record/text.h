// Records laid out for a person. Each result ends in a newline.
#pragma once

#include <string>

#include "agent/record/record.h"

namespace pinwatch {

std::string ToText(const Record& record);
std::string ToText(const Status& status);

// Numbered sentences, one a line.
std::string ToText(const std::vector<WaitEdge>& chain);

// As Java prints a stack.
std::string ToText(const Stack& stack);

}  // namespace pinwatch
