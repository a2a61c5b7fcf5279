#include <filesystem>
#include <iostream>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "agent/options/options.h"
#include "agent/record/words.h"
#include "cli/attach/agent_link.h"
#include "cli/attach/follow.h"
#include "cli/attach/jvm_list.h"
#include "cli/attach/watch_flags.h"

namespace pinwatch::attach_command {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  LinkSettings link;
  WatchFlags watch;
};

// Where we can find the log. An agent that cannot open it would write to the JVM's standard error
// instead, out of sight, so a missing folder is refused here.
absl::StatusOr<std::string> LocateLog(const Target& target, const std::string& pattern) {
  const fs::path log = ExpandPath(pattern, target.facts().inner_pid, absl::UnixEpoch());
  const std::string folder = log.parent_path();
  std::error_code error;
  if (!fs::is_directory(target.Outside(folder), error) ||
      fs::is_directory(target.Outside(log), error)) {
    return absl::NotFoundError(absl::StrCat(
        "--file has to name a file in a folder that JVM ", target.facts().pid, " has, and ",
        Printable(log.string()), " is none; the JVM's files are under ", target.Outside("/")));
  }
  // Only the agent knows the start time that %t stands for.
  const std::string shown = absl::StrContains(pattern, "%t") ? pattern : log.string();
  return Printable(target.Shares(folder) ? shown : target.Outside(shown));
}

Outcome StartAndLeave(const AgentLink& link, const std::string& options, const Options& parsed) {
  std::string destination;
  for (const std::string& pattern : parsed.files) {
    const absl::StatusOr<std::string> log = LocateLog(link.target(), pattern);
    if (!log.ok()) return log.status();
    absl::StrAppend(&destination, destination.empty() ? "" : " and ", *log);
  }
  const absl::StatusOr<Descriptor> answer = link.Ask(options);
  if (!answer.ok()) return answer.status();
  const pid_t pid = link.target().facts().pid;
  std::cerr << "pinwatch: watching JVM " << pid
            << (parsed.duration_ns > 0 ? " for " + FormatDuration(parsed.duration_ns)
                                       : absl::StrCat(" until `pinwatch detach ", pid, "`"))
            << "; records go to " << (destination.empty() ? "its standard error" : destination)
            << "\n"
            << answer->ReadRest();
  return kExitDone;
}

Outcome Attach(const Arguments& arguments) {
  if (arguments.link.pid.empty()) return PrintJvms(arguments.watch.format.starts_with("json"));
  const absl::StatusOr<std::string> options = arguments.watch.ToOptions("start");
  if (!options.ok()) return options.status();
  const Options parsed = *ParseOptions(*options);
  absl::StatusOr<Target> target = OpenTarget(arguments.link);
  if (!target.ok()) return target.status();
  const AgentLink link(*std::move(target), arguments.link);
  if (parsed.duration_ns == 0 || !parsed.files.empty())
    return StartAndLeave(link, *options, parsed);
  const absl::Status followed = Follow(link, *options, parsed.duration_ns, std::cout);
  return followed.ok() ? Outcome(kExitDone) : followed;
}

const CommandRegistration kAttach("attach", [](Command& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.Describe("Starts watching a running JVM.",
                   {"pinwatch attach", "pinwatch attach 4242 --duration 30s",
                    "pinwatch attach 4242 --file pins.jsonl --threshold 5ms"});
  arguments->link.AddTo(command);
  arguments->watch.AddLogFlags(command);
  arguments->watch.AddDiagnosisFlags(command);
  command.OnRun([arguments] { return Attach(*arguments); });
});

}  // namespace
}  // namespace pinwatch::attach_command
