// Every thread of a JVM at one time, grouped by stack.
#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "agent/record/record.h"

namespace pinwatch {

struct DumpedThread {
  ThreadRef thread;
  std::string state;
  std::optional<Lock> lock;
  std::optional<ThreadRef> carrier;
};

struct StackGroup {
  Stack stack;
  std::vector<DumpedThread> threads;  // Never empty.
};

struct Deadlock {
  std::string explanation;
  std::vector<WaitEdge> waits_for;
};

struct ThreadDump {
  int64_t pid = 0;
  std::string jdk;
  std::string time;
  std::vector<std::string> unavailable;
  std::vector<Deadlock> deadlocks;
  // First those with a deadlocked thread, then those with a mounted one; each kind largest first.
  std::vector<StackGroup> groups;
  int64_t threads = 0;
  bool complete = false;
};

// Reads the agent's answer, in JSON Lines. One that was cut short gives what it holds.
absl::StatusOr<ThreadDump> ReadThreadDump(const std::string& path);

// Unless `every_thread`, only the first few of a group's threads that are alike are named.
void WriteText(const ThreadDump& dump, bool every_thread, std::ostream& out);
void WriteJson(const ThreadDump& dump, std::ostream& out);

}  // namespace pinwatch
