// Whether a process may be attached to. Each error gives the cause and the remedy.
//
// An attach begins with SIGQUIT, which kills any process that does not handle it. So a signal needs
// positive evidence that HotSpot will take it; the JVM's flags serve only to explain a refusal.
#pragma once

#include "absl/status/status.h"
#include "cli/attach/process_facts.h"

namespace pinwatch {

struct Credentials {
  uid_t uid = 0;
  gid_t gid = 0;
};

// From both: Unavailable where the JVM may only be starting, and another look is worthwhile.
absl::Status CheckMayConnect(const ProcessFacts& target, Credentials self);
absl::Status CheckMaySignal(const ProcessFacts& target);

// Also for a JVM that says so only when asked to load the agent.
absl::Status DynamicAgentsDisabled(const ProcessFacts& target);

}  // namespace pinwatch
