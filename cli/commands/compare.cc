#include <memory>

#include "cli/command.h"
#include "cli/compare/json.h"
#include "cli/input/output.h"

namespace pinwatch::compare_command {
namespace {

struct Flags {
  std::string log;
  std::string recording;
  std::string format;
  std::string output;
  int64_t top = 50;
  Nanos jfr_threshold_ns = -1;
};

Outcome Run(const Flags& flags) {
  const absl::StatusOr<LoggedPins> logged = ReadLoggedPins({flags.log}, {});
  if (!logged.ok()) return logged.status();
  absl::StatusOr<Recording> recording = ReadRecording(flags.recording, logged->JavaHomes());
  if (!recording.ok()) return recording.status();
  if (flags.jfr_threshold_ns >= 0) recording->threshold_ns = flags.jfr_threshold_ns;
  const absl::StatusOr<Comparison> comparison = Compare(*logged, *recording);
  if (!comparison.ok()) return comparison.status();
  const absl::Status written =
      WriteOutput(flags.output,
                  flags.format == "json" ? ToLine(ComparisonJson(*comparison))
                                         : ComparisonText(*comparison, flags.top),
                  {flags.log, flags.recording});
  return written.ok() ? Outcome(kExitDone) : written;
}

void Define(Command& command) {
  auto flags = std::make_shared<Flags>();
  command.Describe("Set a log's pins beside a JFR recording's, and explain each difference",
                   {"pinwatch compare pins.jsonl app.jfr",
                    "jfr print --json app.jfr | pinwatch compare pins.jsonl - --format json"});
  command.Option("LOG", flags->log, "The agent's JSON Lines log");
  command.Require("LOG");
  command.Option("RECORDING", flags->recording,
                 "A recording of the same JVM, or the output of `jfr print --json`");
  command.Require("RECORDING");
  command.Choice("--format", flags->format, {"text", "json"}, "The output's format");
  command.Option("-o,--output", flags->output, "Write to this file");
  command.Option("--top", flags->top, "How many pins of each list the text shows (50); 0 is all");
  command.Duration("--jfr-threshold", flags->jfr_threshold_ns,
                   "The recording's threshold for pins, which printed JSON does not give");
  command.OnRun([flags] { return Run(*flags); });
}

const CommandRegistration kRegistration("compare", Define);

}  // namespace
}  // namespace pinwatch::compare_command
