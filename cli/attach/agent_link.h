// Requests to the agent in a running JVM, which is loaded first if need be.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "agent/record/record.h"
#include "cli/attach/interruption.h"
#include "cli/attach/target.h"
#include "cli/command.h"

namespace pinwatch {

struct LinkSettings {
  std::string pid;
  std::string agent;
  Nanos timeout_ns = 60 * kSecond;
  bool no_signal = false;

  void AddTo(Command& command);
};

// Signals are deferred while one exists; see Interruption.
class AgentLink {
 public:
  AgentLink(Target target, LinkSettings settings)
      : target_(std::move(target)), settings_(std::move(settings)) {}

  const Target& target() const { return target_; }

  // Returns the agent's answer, in a file that no longer has a name.
  absl::StatusOr<Descriptor> Ask(const std::string& options) const;

 private:
  Interruption interruption_;
  Target target_;
  LinkSettings settings_;
};

absl::StatusOr<Target> OpenTarget(const LinkSettings& settings);

// For a command that has a single request.
absl::StatusOr<Descriptor> AskAgent(const LinkSettings& settings, const std::string& options);

}  // namespace pinwatch
