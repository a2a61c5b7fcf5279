#include "agent/record/json.h"

#include "cli/compare/json.h"
#include "cli/report/wording.h"

namespace pinwatch {
namespace {

Json TallyJson(const Tally& tally) {
  return {{"count", tally.count}, {"total_ns", tally.total_ns}, {"max_ns", tally.max_ns}};
}

Json SiteJson(const SiteDigest& site, const Digest& digest) {
  const double share = static_cast<double>(site.share_ns) / static_cast<double>(digest.carrier_ns);
  return {{"reason", Name(site.key.reason)},
          {"culprit", OrNull(site.key.culprit)},
          {"caller", OrNull(site.key.caller)},
          {"count", site.all.count},
          {"total_ns", site.all.total_ns},
          {"median_ns", site.median_ns},
          {"p99_ns", site.p99_ns},
          {"max_ns", site.all.max_ns},
          {"share", digest.carrier_ns > 0 ? Json(share) : Json()},
          {"recorded", site.recorded.count},
          {"never_ended", site.never_ended},
          {"starved", site.starving_pins > 0},
          {"warmup", site.warmup},
          {"estimated", site.estimated},
          {"longest_thread", site.longest ? Json(site.longest->thread) : Json()},
          {"advice", site.advice}};
}

Json RunJson(const RunDigest& run) {
  return {{"run", run.name},
          {"pid", run.start ? Json(run.start->pid) : Json()},
          {"jdk", run.start ? Json(run.start->jdk) : Json()},
          {"watching", !run.start || run.start->watching},
          {"has_summary", run.summary.has_value()},
          {"pinned_ns", run.pinned_ns},
          {"carrier_ns", run.carrier_ns}};
}

}  // namespace

std::string ReportJson(const Report& report) {
  const Digest& digest = report.digest;
  Json json = {{"finding", Name(FindingOf(digest))},
               {"headline", Headline(digest)},
               {"pins", digest.pins.count},
               {"pinned_ns", digest.pins.total_ns},
               {"carrier_ns", digest.carrier_ns},
               {"sites", Json::array()},
               {"starvations", TallyJson(digest.AllStarvations())},
               {"worst_starvations", Json::array()},
               {"busy", TallyJson(digest.busy)},
               {"runs", Json::array()},
               {"dropped", digest.dropped},
               {"thinned", digest.thinned},
               {"skipped_lines", digest.lines.skipped},
               {"damaged_records", digest.lines.damaged},
               {"notes", report.caveats}};
  for (const SiteDigest& site : digest.sites) json["sites"].push_back(SiteJson(site, digest));
  for (const auto& [run, starvation] : digest.worst_starvations) {
    json["worst_starvations"].push_back(ToJson(starvation, digest.runs[run].name));
  }
  for (const RunDigest& run : digest.runs) json["runs"].push_back(RunJson(run));
  if (report.safepoints) json["safepoints"] = TallyJson(*report.safepoints);
  for (const Comparison& one : report.comparisons)
    json["comparisons"].push_back(ComparisonJson(one));
  return ToLine(json);
}

}  // namespace pinwatch
