// The native half of Bridge.java.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "agent/jvm/env.h"

namespace pinwatch {

// Null unless some copy of the agent has defined the class.
jclass FindBridge(JNIEnv* jni);

// Defines the class, and hooks Unsafe.park through it.
absl::Status InstallBridge(JNIEnv* jni);

// Has the copy of the agent that defined the class carry out an attach's request.
bool ForwardRequest(JNIEnv* jni, jclass bridge, std::string_view options);

}  // namespace pinwatch
