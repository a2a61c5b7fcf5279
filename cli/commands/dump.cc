#include <iostream>
#include <memory>

#include "cli/attach/agent_link.h"
#include "cli/attach/jvm_list.h"
#include "cli/dump/thread_dump.h"

namespace pinwatch::dump_command {
namespace {

struct Arguments {
  LinkSettings link;
  std::string format;
  bool every_thread = false;
};

Outcome Dump(const Arguments& arguments) {
  const bool as_json = arguments.format == "json";
  if (arguments.link.pid.empty()) return PrintJvms(as_json);
  const absl::StatusOr<Descriptor> answer = AskAgent(arguments.link, "request=dump");
  if (!answer.ok()) return answer.status();
  const absl::StatusOr<ThreadDump> dump = ReadThreadDump(answer->Path());
  if (!dump.ok()) return dump.status();
  if (as_json) {
    WriteJson(*dump, std::cout);
  } else {
    WriteText(*dump, arguments.every_thread, std::cout);
  }
  if (!std::cout.flush()) return SystemError("cannot write the dump");
  if (!dump->complete)
    return absl::DataLossError("the dump was cut short; is the JVM's /tmp full?");
  return kExitDone;
}

const CommandRegistration kDump("dump", [](Command& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.Describe("Prints every thread of a running JVM, virtual ones too, grouped by stack.",
                   {"pinwatch dump 4242", "pinwatch dump 4242 --format json > threads.json"});
  arguments->link.AddTo(command);
  command.Choice("--format", arguments->format, {"text", "json"}, "The form of the dump");
  command.Flag("--all", arguments->every_thread, "Name every thread, not five of each kind");
  command.OnRun([arguments] { return Dump(*arguments); });
});

}  // namespace
}  // namespace pinwatch::dump_command
