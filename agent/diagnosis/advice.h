#pragma once

#include <string_view>

#include "agent/diagnosis/diagnose.h"

namespace pinwatch {

// One sentence on what to change, for the JDK of this feature release.
std::string_view Advise(const Diagnosis& diagnosis, int jdk);

}  // namespace pinwatch
