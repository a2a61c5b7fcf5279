#include "cli/report/report.h"

#include <memory>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "agent/record/words.h"
#include "cli/command.h"
#include "cli/report/flags.h"

namespace pinwatch::report_command {
namespace {

struct Flags {
  std::vector<std::string> logs;
  ReportFlags report;
  std::string since;
  std::string until;
  std::vector<std::string> reasons;
  std::vector<std::string> packages;
  std::vector<std::string> safepoint_logs;
};

absl::StatusOr<Filter> ToFilter(const Flags& flags) {
  Filter filter = {.since = ParseMoment(flags.since),
                   .until = ParseMoment(flags.until),
                   .packages = flags.packages};
  if (filter.since.has_value() == flags.since.empty() ||
      filter.until.has_value() == flags.until.empty()) {
    return absl::InvalidArgumentError(
        "--since and --until take a time such as 2026-03-01T12:00:00Z, or an uptime such as 90s");
  }
  if (filter.since && filter.until && filter.since->index() == filter.until->index() &&
      *filter.since > *filter.until) {
    return absl::InvalidArgumentError("--since is later than --until");
  }
  for (const std::string& list : flags.reasons) {
    for (const std::string_view name : absl::StrSplit(list, ',')) {
      const auto found = std::ranges::find(kReasonNames, name);
      if (found == kReasonNames.end()) {
        return absl::InvalidArgumentError(absl::StrCat("--reason ", Printable(name), " is none of ",
                                                       absl::StrJoin(kReasonNames, ", ")));
      }
      filter.reasons.push_back(static_cast<Reason>(found - kReasonNames.begin()));
    }
  }
  return filter;
}

Outcome Run(const Flags& flags) {
  const absl::StatusOr<Filter> filter = ToFilter(flags);
  if (!filter.ok()) return filter.status();
  const absl::StatusOr<Report> report =
      MakeReport(flags.logs, {flags.report.Format(), *filter, flags.safepoint_logs});
  if (!report.ok()) return report.status();
  std::vector<std::string> inputs = flags.logs;
  inputs.insert(inputs.end(), flags.safepoint_logs.begin(), flags.safepoint_logs.end());
  const absl::Status written = flags.report.Write(*report, inputs);
  return written.ok() ? Outcome(kExitDone) : written;
}

void Define(Command& command) {
  auto flags = std::make_shared<Flags>();
  command.Describe("Rank the pinning sites in logs by the carrier time that they took",
                   {"pinwatch report pins.jsonl", "pinwatch report pins.jsonl* -o report.html",
                    "kubectl logs my-pod | pinwatch report - --since 60s --package com.example"});
  command.Option("LOG", flags->logs, "JSON Lines logs, plain or gzipped; - is standard input");
  command.Require("LOG");
  flags->report.AddTo(command);
  command.Option("--since", flags->since, "Only from this time (RFC 3339) or JVM uptime (90s) on");
  command.Option("--until", flags->until, "Only up to this time or uptime");
  command.Option("--reason", flags->reasons, "Only pins with this reason; may be repeated");
  command.Option("--package", flags->packages,
                 "Only sites whose culprit or caller is in this package; may be repeated");
  command.Option("--safepoints", flags->safepoint_logs,
                 "The JVM's -Xlog:safepoint log, to lay on the timeline; may be repeated");
  command.OnRun([flags] { return Run(*flags); });
}

const CommandRegistration kRegistration("report", Define);

}  // namespace
}  // namespace pinwatch::report_command
