#include <iostream>
#include <memory>

#include "cli/attach/agent_link.h"
#include "cli/attach/jvm_list.h"

namespace pinwatch::detach_command {
namespace {

Outcome Detach(const LinkSettings& link) {
  if (link.pid.empty()) return PrintJvms(false);
  const absl::StatusOr<Descriptor> answer = AskAgent(link, "request=stop");
  if (!answer.ok()) return answer.status();
  std::cerr << "pinwatch: stopped watching JVM " << link.pid << "; its log ends with the summary\n";
  return kExitDone;
}

const CommandRegistration kDetach("detach", [](Command& command) {
  const auto link = std::make_shared<LinkSettings>();
  command.Describe("Stops watching a JVM, and has the summary written to its log.",
                   {"pinwatch detach 4242"});
  link->AddTo(command);
  command.OnRun([link] { return Detach(*link); });
});

}  // namespace
}  // namespace pinwatch::detach_command
