// Facts about the JVM as a whole.
#pragma once

#include <string>
#include <vector>

#include "agent/jvm/env.h"
#include "agent/record/record.h"

namespace pinwatch {

// Empty if it was not set when the JVM started.
std::string SystemProperty(jvmtiEnv* ti, const char* name);

struct Runtime {
  // In the live phase, once the capabilities have been added.
  static Runtime Probe(Env env);

  bool monitors_pin() const { return feature < 24; }
  Nanos Uptime(Nanos monotonic) const { return monotonic - started_at; }

  int feature = 0;
  std::string command;
  Nanos started_at = 0;
  int carriers = 0;                  // As configured; the scheduler may not exist yet.
  bool tells_monitors = false;       // Through JVMTI, which needs the agent there from the start.
  bool has_thread_snapshot = false;  // The other way to learn of monitors, from JDK 25 on.
  std::vector<std::string> unavailable;
};

}  // namespace pinwatch
