#include <filesystem>
#include <memory>

#include "absl/strings/str_join.h"
#include "cli/check/gate.h"
#include "cli/command.h"
#include "cli/input/output.h"

namespace pinwatch::check_command {
namespace {

constexpr int64_t kUnset = -1;

struct Flags {
  std::vector<std::string> logs;
  std::string baseline;
  std::string write_baseline;
  std::string junit;
  std::string format;
  int64_t max_count = kUnset;
  Nanos max_total_ns = kUnset;
  Nanos max_duration_ns = kUnset;
  Nanos max_warmup_ns = Rules().warmup_ns;
  bool short_pins = false;
};

absl::StatusOr<Rules> ToRules(const Flags& flags) {
  const auto if_set = [](int64_t value) {
    return value == kUnset ? std::nullopt : std::optional(value);
  };
  Rules rules = {.budget = {if_set(flags.max_count), if_set(flags.max_total_ns),
                            if_set(flags.max_duration_ns)},
                 .warmup_ns = flags.max_warmup_ns,
                 .short_pins = flags.short_pins};
  // A baseline that is written again keeps its entries, and any other file is safe from it.
  std::error_code absent;
  const bool rewrites = std::filesystem::is_regular_file(flags.write_baseline, absent) &&
                        !std::filesystem::is_empty(flags.write_baseline, absent);
  const bool writes_in_place = flags.baseline == flags.write_baseline;
  for (const std::string& path :
       {writes_in_place ? "" : flags.baseline, rewrites ? flags.write_baseline : ""}) {
    if (path.empty()) continue;
    const absl::StatusOr<Baseline> entries = ReadBaseline(path);
    if (!entries.ok()) return entries.status();
    rules.baseline.insert(rules.baseline.end(), entries->begin(), entries->end());
  }
  return rules;
}

// Adds the sites that fail to the baseline, and judges them accepted.
absl::Status ExtendBaseline(const Flags& flags, Baseline baseline, Ruling& ruling) {
  for (Ruling::JudgedSite& judged : ruling.sites) {
    if (judged.status != Ruling::Mark::kFailed || judged.in_baseline) continue;
    baseline.push_back(BaselineEntry::For(judged.site.key));
    judged.status = Ruling::Mark::kAccepted;
    judged.why = "added to the baseline";
  }
  return WriteOutput(flags.write_baseline, FormatBaseline(baseline), flags.logs);
}

Outcome Run(const Flags& flags) {
  const absl::StatusOr<Rules> rules = ToRules(flags);
  if (!rules.ok()) return rules.status();
  absl::StatusOr<Ruling> ruling = CheckLogs(flags.logs, *rules);
  if (!ruling.ok()) return ruling.status();
  absl::Status written;
  if (!flags.write_baseline.empty())
    written.Update(ExtendBaseline(flags, rules->baseline, *ruling));
  if (!written.ok()) return written;
  if (!flags.junit.empty()) {
    std::vector<std::string> inputs = flags.logs;
    inputs.insert(inputs.end(), {flags.baseline, flags.write_baseline});
    written.Update(WriteOutput(flags.junit, RulingJunit(*ruling), inputs));
  }
  written.Update(
      WriteOutput("", flags.format == "json" ? RulingJson(*ruling) : RulingText(*ruling), {}));
  if (!written.ok()) return written;
  if (ruling->result() == Ruling::Result::kUnsure) {
    return absl::FailedPreconditionError(absl::StrJoin(ruling->blind_spots, " "));
  }
  return ruling->result() == Ruling::Result::kFailed ? kExitFound : kExitDone;
}

void Define(Command& command) {
  auto flags = std::make_shared<Flags>();
  command.Describe(
      "Gate a build: exit 1 on a pin or a deadlock, 0 on none, 2 if the logs cannot tell",
      {"pinwatch check pins-*.jsonl", "pinwatch check pins-*.jsonl --write-baseline pins.baseline",
       "pinwatch check pins-*.jsonl --baseline pins.baseline --junit pinwatch.xml"});
  command.Option("LOG", flags->logs, "JSON Lines logs, plain or gzipped; - is standard input");
  command.Require("LOG");
  command.Option("--baseline", flags->baseline, "Accept the sites in this file");
  command.Option("--write-baseline", flags->write_baseline,
                 "Add the sites that would fail to this file, making it if need be");
  command.Option("--max-count", flags->max_count, "Allow this many pins outside the baseline");
  command.Duration("--max-total", flags->max_total_ns, "Allow them this much time together");
  command.Duration("--max-duration", flags->max_duration_ns, "Allow each of them this much time");
  command.Duration("--max-warmup", flags->max_warmup_ns,
                   "Allow each JVM this much class loading and initialisation (1s)");
  command.Flag("--short", flags->short_pins, "Count pins under the agent's threshold too");
  command.Option("--junit", flags->junit, "Also write the result to this file, as JUnit XML");
  command.Choice("--format", flags->format, {"text", "json"}, "The output's format");
  command.OnRun([flags] { return Run(*flags); });
}

const CommandRegistration kRegistration("check", Define);

}  // namespace
}  // namespace pinwatch::check_command
