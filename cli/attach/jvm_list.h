#pragma once

#include "cli/command.h"

namespace pinwatch {

// What each command that takes a PID does without one.
Outcome PrintJvms(bool as_json);

}  // namespace pinwatch
