#include "cli/report/safepoint_overlay.h"

#include "absl/strings/str_cat.h"
#include "agent/record/words.h"
#include "cli/safepoints/reader.h"

namespace pinwatch {

absl::Status LaySafepoints(const ReportRequest& request, Report& report) {
  const std::vector<RunDigest>& runs = report.digest.runs;
  if (runs.size() != 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("a safepoint log belongs to one JVM, but the logs hold ",
                     Plural(std::ssize(runs), "run"), "; pass that JVM's log alone"));
  }
  const Start start = runs.front().start.value_or(Start());
  const absl::Time epoch = start.time - absl::Nanoseconds(start.start_ns);
  Tally& sum = report.safepoints.emplace();
  bool guessed = false;
  const auto lay = [&](const safepoints::Safepoint& stop) {
    Episode episode = {.start_ns = stop.start_ns, .duration_ns = std::max<Nanos>(stop.total_ns, 0)};
    if (!stop.has_uptime && stop.time)
      episode.start_ns = absl::ToInt64Nanoseconds(*stop.time - epoch);
    guessed |= !stop.has_uptime && !stop.time;
    episode.start_ns = std::clamp(episode.start_ns, -kMaxNumber, kMaxNumber);
    episode.end_ns = episode.start_ns + episode.duration_ns;
    episode.time = epoch + absl::Nanoseconds(episode.start_ns);
    if (!request.filter.Passes(episode)) return;
    sum.Add(episode.duration_ns);
    if (request.format != ReportFormat::kHtml) return;
    report.timelines[0].Add({.lane = "safepoints",
                             .kind = "safepoint",
                             .start_ns = episode.start_ns,
                             .end_ns = episode.end_ns,
                             .label = Printable(stop.operation),
                             .across = true});
  };
  absl::Status read = safepoints::ReadSafepoints(request.safepoint_logs, lay).status();
  if (guessed) {
    report.caveats.emplace_back(
        "The safepoint log has no clock, so its stops are placed by adding up their gaps. Add "
        "the uptimenanos decorator to -Xlog.");
  }
  return read;
}

}  // namespace pinwatch
