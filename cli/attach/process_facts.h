// What /proc tells of a process, learnt without touching it.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/attach/descriptor.h"

namespace pinwatch {

struct ProcessFacts {
  pid_t pid = 0;
  pid_t leader = 0;     // Differs from `pid` where that names a thread.
  pid_t inner_pid = 0;  // As the process sees itself, in its own pid namespace.
  uid_t uid = 0;
  gid_t gid = 0;
  std::string name;
  char state = 0;
  bool catches_quit = false;

  // What follows is known only where the process is `readable`.
  bool readable = false;
  bool hotspot = false;
  bool openj9 = false;
  bool dispatches_signals = false;  // HotSpot's thread that acts on SIGQUIT is there.
  std::string jdk;
  std::string command;
  std::vector<std::string> flags;   // The JVM's own, in the order in which they take effect.
  std::vector<std::string> agents;  // Each libpinwatch.so that it has loaded, as it names them.
};

// The descriptor keeps meaning this process, even if another one later gets its pid.
absl::StatusOr<Descriptor> OpenProcess(int64_t pid);

absl::StatusOr<ProcessFacts> ReadProcessFacts(const Descriptor& process);

// Those that are JVMs, or look like one and cannot be read; by pid.
std::vector<ProcessFacts> FindJvms();

std::string UserName(uid_t uid);

}  // namespace pinwatch
