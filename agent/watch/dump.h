#pragma once

#include <cstdio>

#include "agent/jvm/env.h"
#include "agent/jvm/runtime.h"

namespace pinwatch {

// Streams every thread as JSON Lines, in the form that docs/architecture.md gives, for the command
// line to group. Keeps nothing for a thread once it is written, and stops the JVM at no point.
void WriteDump(Env env, const Runtime& runtime, std::FILE* out);

}  // namespace pinwatch
