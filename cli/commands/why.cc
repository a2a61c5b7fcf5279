#include <iostream>
#include <memory>

#include "cli/attach/agent_link.h"
#include "cli/attach/jvm_list.h"
#include "cli/attach/watch_flags.h"

namespace pinwatch::why_command {
namespace {

struct Arguments {
  LinkSettings link;
  WatchFlags watch;
  std::string format;
};

Outcome Why(Arguments arguments) {
  const bool as_json = arguments.format == "json";
  if (arguments.link.pid.empty()) return PrintJvms(as_json);
  arguments.watch.format = as_json ? "jsonl" : "text";
  const absl::StatusOr<std::string> options = arguments.watch.ToOptions("why");
  if (!options.ok()) return options.status();
  const absl::StatusOr<Descriptor> answer = AskAgent(arguments.link, *options);
  if (!answer.ok()) return answer.status();
  const std::string text = answer->ReadRest();
  if (!text.ends_with('\n')) {
    return absl::DataLossError("the agent's answer was cut short; is the JVM's /tmp full?");
  }
  std::cout << text;
  return kExitDone;
}

const CommandRegistration kWhy("why", [](Command& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.Describe("Tells who holds each carrier of a running JVM, and who waits for whom.",
                   {"pinwatch why", "pinwatch why 4242", "pinwatch why 4242 --format json"});
  arguments->link.AddTo(command);
  command.Choice("--format", arguments->format, {"text", "json"}, "The form of the answer");
  arguments->watch.AddDiagnosisFlags(command);
  command.OnRun([arguments] { return Why(*arguments); });
});

}  // namespace
}  // namespace pinwatch::why_command
