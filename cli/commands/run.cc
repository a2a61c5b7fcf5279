#include <cstdlib>
#include <iostream>
#include <map>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/command.h"
#include "cli/input/output.h"
#include "cli/launch/child.h"
#include "cli/launch/watched_launch.h"
#include "cli/report/flags.h"

namespace pinwatch::run_command {
namespace {

constexpr char kToolOptions[] = "JAVA_TOOL_OPTIONS";

struct Flags {
  std::vector<std::string> command;
  std::vector<std::string> files;
  std::vector<std::string> app_prefixes;
  std::map<std::string, std::string> single_options;
  bool jfr = false;
  ReportFlags report;
};

LaunchSettings ToSettings(const Flags& flags) {
  LaunchSettings settings = {.files = flags.files, .jfr = flags.jfr};
  for (const auto& [name, value] : flags.single_options) {
    if (!value.empty()) settings.agent_options.push_back(absl::StrCat(name, "=", value));
  }
  for (const std::string& prefix : flags.app_prefixes)
    settings.agent_options.push_back("app=" + prefix);
  return settings;
}

// A recording that cannot be compared costs only its comparison.
void AddComparisons(const WatchedLaunch& launch, const Filter& filter, Report& report) {
  const auto note = [&](const absl::Status& failure) {
    report.caveats.push_back(absl::StrCat("Not compared with JFR: ", failure.message(), "."));
  };
  const absl::StatusOr<LoggedPins> logged = ReadLoggedPins(launch.Logs(), filter);
  if (!logged.ok()) return note(logged.status());
  const std::vector<std::string> recordings = launch.Recordings();
  if (recordings.empty()) return note(absl::NotFoundError("no JVM lived to write its recording"));
  for (const std::string& path : recordings) {
    const absl::StatusOr<Recording> recording = ReadRecording(path, logged->JavaHomes());
    absl::StatusOr<Comparison> comparison =
        recording.ok() ? Compare(*logged, *recording) : recording.status();
    if (!comparison.ok()) {
      note(comparison.status());
      continue;
    }
    std::erase_if(comparison->notes, [&](const std::string& said) {
      return std::ranges::count(report.caveats, said) > 0;
    });
    report.comparisons.push_back(*std::move(comparison));
  }
}

absl::Status PrintReport(const Flags& flags, const WatchedLaunch& launch, absl::Time began) {
  const std::vector<std::string> logs = launch.Logs();
  const Filter filter = {.runs_begun_since = began};
  absl::StatusOr<Report> report = MakeReport(logs, {flags.report.Format(), filter});
  if (!report.ok()) return report.status();
  if (report->digest.runs.empty()) {
    return absl::NotFoundError(
        "no JVM wrote a log, so nothing was watched. A JVM that was already running, such as a "
        "build daemon, or one in a container does not get JAVA_TOOL_OPTIONS from here");
  }
  if (flags.jfr) AddComparisons(launch, filter, *report);
  return flags.report.Write(*report, logs);
}

Outcome Run(const Flags& flags) {
  if (flags.command.empty()) {
    return absl::InvalidArgumentError(
        "give the command to run, as in `pinwatch run -- java -jar app.jar`");
  }
  // Afterwards it would be too late: the command would have run for nothing.
  absl::Status writable = MakeRoomFor(flags.report.output());
  for (const std::string& file : flags.files) writable.Update(MakeRoomFor(file));
  if (!writable.ok()) return writable;
  const auto launch = WatchedLaunch::Prepare(ToSettings(flags));
  if (!launch.ok()) return launch.status();
  const char* own = std::getenv(kToolOptions);
  const bool has_agent = own != nullptr && absl::StrContains(own, "libpinwatch.so");
  const std::string options =
      absl::StrCat(own ? own : "", own ? " " : "", (*launch)->jvm_options());
  setenv(kToolOptions, options.c_str(), /*replace=*/1);

  const absl::Time began = absl::Now();
  Outcome status = RunInForeground(flags.command);
  if (!status.ok()) return status;
  if (has_agent) {
    std::cerr << "pinwatch: JAVA_TOOL_OPTIONS already loads the agent; pass its log to `pinwatch "
                 "report`\n";
  } else if (const absl::Status printed = PrintReport(flags, **launch, began); !printed.ok()) {
    std::cerr << "pinwatch: " << printed.message() << '\n';
  }
  return status;
}

void Define(Command& command) {
  auto flags = std::make_shared<Flags>();
  command.Describe("Run the command after -- with the agent in each of its JVMs, then report",
                   {"pinwatch run -- java -jar app.jar",
                    "pinwatch run --file target/pins-%p.jsonl -o report.html -- mvn test",
                    "pinwatch run --jfr --threshold 5ms -- java -jar app.jar"});
  command.Verbatim(flags->command);
  command.Option("--file", flags->files, "Keep the log here; %p is the pid, %t the start time");
  for (const auto& [name, help] :
       {std::pair("threshold", "Pins this long get a record each (20ms)"),
        std::pair("stall", "Starvation or computing this long gets a record (200ms)"),
        std::pair("live", "A pin this old is written while it lasts (1s)"),
        std::pair("mounts", "off only samples: cheaper, but blind to short pins (on)"),
        std::pair("maxsize", "Logs rotate at this size (100m)")}) {
    command.Option(absl::StrCat("--", name), flags->single_options[name], help);
  }
  command.Option("--app", flags->app_prefixes, "A package of the application's; may be repeated");
  command.Flag("--jfr", flags->jfr, "Record with JFR too, and compare");
  flags->report.AddTo(command);
  command.OnRun([flags] { return Run(*flags); });
}

const CommandRegistration kRegistration("run", Define);

}  // namespace
}  // namespace pinwatch::run_command
