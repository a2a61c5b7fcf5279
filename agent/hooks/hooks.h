// Connects the JVM's events to the board.
#pragma once

#include "absl/status/status.h"
#include "agent/hooks/board.h"
#include "agent/jvm/env.h"

namespace pinwatch {

// Never destroyed: events can arrive while the process exits.
Board& TheBoard();

// Adds the capabilities that the hooks and the watchdog need, and those that are nice to have and
// on offer. Some are offered only while the JVM starts. Fails if the JVM lacks HotSpot's events.
absl::Status PrepareHooks(jvmtiEnv* ti, jvmtiEventCallbacks& callbacks);

// Has to be called from a native method of a boot class, or the JVM prints a warning.
// The hook stays for good, and does nothing while the events are off.
bool HookPark(Env env);

// In the live phase. Starting also finds the carriers that are already at work. Without
// `mounts`, the board learns only of carriers and pauses, and the watchdog has to fill the slots.
absl::Status StartHooks(Env env, bool mounts);
void StopHooks(jvmtiEnv* ti);

}  // namespace pinwatch
