// Which class a thread waits for. The JVM does not say, but the instruction at its top does.
#pragma once

#include <string>
#include <vector>

#include "agent/jvm/env.h"
#include "agent/record/record.h"

namespace pinwatch {

// The class that the frame's instruction names, if the frame's loader has yet to load it.
std::string UnloadedClassAt(Env env, jvmtiFrameInfo frame);

// The class that the frame's instruction needs initialised, then those of its supertypes that are
// not initialised either. Empty if the instruction could go ahead.
std::vector<jclass> UninitialisedClassesAt(Env env, jvmtiFrameInfo frame);

// The thread, other than `waiter`, that is inside the static initialiser of `type`; or null.
GlobalRef FindInitialiser(Env env, jclass type, jthread waiter, Nanos deadline);

}  // namespace pinwatch
