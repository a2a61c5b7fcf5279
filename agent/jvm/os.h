// What the kernel knows. Without /proc the answers are empty, and the clocks still work.
#pragma once

#include <optional>

#include "agent/record/record.h"

namespace pinwatch::os {

Nanos Now();  // Monotonic.
Nanos ProcessCpu();
Nanos OwnCpu();
Nanos ThreadCpu(int tid);  // 0 if it has ended.

// How often the calling thread has blocked, as opposed to being descheduled.
int64_t OwnSleepCount();

bool HasProc();

// False if the thread runs or only waits for a core.
std::optional<bool> IsAsleep(int tid);

// Adds the system call in which the thread is blocked, with its file or socket.
void AddSystemCall(int tid, Detail& detail);

// Adds the path, or the peer's address, behind one of this process's descriptors.
void AddDescriptor(int descriptor, Detail& detail);

// The collectors' own threads, without the VM thread.
Nanos CollectorThreadsCpu();

}  // namespace pinwatch::os
