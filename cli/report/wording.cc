#include "cli/report/wording.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "agent/record/words.h"
#include "cli/digest/caveats.h"

namespace pinwatch {
namespace {

std::string Watched(const Digest& digest) {
  if (digest.runs.size() != 1) return Plural(std::ssize(digest.runs), "JVM");
  const RunDigest& run = digest.runs.front();
  if (!run.start || !run.start->watching) return FormatRun(run);
  return absl::StrCat(FormatRun(run), ", ", Plural(run.start->carriers, "carrier"), ", threshold ",
                      FormatDuration(run.start->threshold_ns));
}

std::string Sum(const Tally& tally, std::string_view noun) {
  return absl::StrCat(Plural(tally.count, noun), ", ", FormatDuration(tally.total_ns),
                      " in all, the longest ", FormatDuration(tally.max_ns), ".");
}

}  // namespace

Finding FindingOf(const Digest& digest) {
  if (digest.Starvations(Verdict::kDeadlock).count > 0) return Finding::kDeadlock;
  if (digest.AllStarvations().count > 0) return Finding::kStarvation;
  const auto has_long_pins = [](const SiteDigest& site) {
    return site.recorded.count > 0 || site.thinned || site.lost_records;
  };
  if (std::ranges::any_of(digest.sites, has_long_pins)) return Finding::kPins;
  if (!BlindSpots(digest).empty()) return Finding::kUnsure;
  return digest.sites.empty() ? Finding::kClean : Finding::kShortPins;
}

std::string_view Name(Finding finding) {
  return std::array{
      "clean", "unsure", "short-pins", "pins", "starvation", "deadlock"}[static_cast<int>(finding)];
}

std::string Headline(const Digest& digest) {
  const Tally starvations = digest.AllStarvations();
  const std::string pins = absl::StrCat(Plural(digest.pins.count, "pin"), " kept carriers for ",
                                        FormatDuration(digest.pins.total_ns));
  switch (FindingOf(digest)) {
    case Finding::kDeadlock:
      return "Deadlock: virtual threads wait for each other, and none of them can go on.";
    case Finding::kStarvation:
      return absl::StrCat("Virtual threads starved for ", FormatDuration(starvations.total_ns),
                          digest.Starvations(Verdict::kPinned).count > 0
                              ? ", because carriers were pinned."
                              : ", because carriers were busy with long computations.");
    case Finding::kPins:
      return absl::StrCat(pins, ". No starvation was recorded.");
    case Finding::kShortPins:
      return absl::StrCat("No pin got a record of its own. Short ones add up: ", pins, ".");
    case Finding::kUnsure:
      return "No pin was recorded, but the logs are incomplete: see the notes.";
    case Finding::kClean:
      break;
  }
  return "No pins.";
}

std::vector<std::string> Overview(const Report& report) {
  const Digest& digest = report.digest;
  std::vector<std::string> lines = {absl::StrCat(Watched(digest), ".")};
  if (digest.pins.count > 0) {
    absl::StrAppend(&lines[0], " ", Plural(digest.pins.count, "pin"), " at ",
                    Plural(std::ssize(digest.sites), "site"), " took ",
                    digest.carrier_ns > 0
                        ? absl::StrCat(FormatShare(digest.share_ns, digest), " of carrier time")
                        : FormatDuration(digest.pins.total_ns),
                    ".");
  }
  if (digest.busy.count > 0) {
    lines.push_back("Computing without a break, which is not pinning: " + Sum(digest.busy, "hold"));
  }
  if (report.safepoints)
    lines.push_back("The JVM stopped at " + Sum(*report.safepoints, "safepoint"));
  return lines;
}

size_t SitesWorthShowing(const Digest& digest, size_t limit) {
  const auto is_negligible = [&](const SiteDigest& site) {
    return site.recorded.count == 0 && site.all.total_ns < digest.pins.total_ns / 1000;
  };
  size_t shown = std::min(limit, digest.sites.size());
  while (shown > 1 && is_negligible(digest.sites[shown - 1])) --shown;
  return shown;
}

std::vector<std::string> Remarks(const SiteDigest& site) {
  std::vector<std::string> remarks;
  if (site.starving_pins > 0) remarks.emplace_back("starved others");
  if (site.never_ended > 0) remarks.push_back(absl::StrCat(site.never_ended, " never ended"));
  if (site.warmup) remarks.emplace_back("warm-up");
  if (site.recorded.count == 0 && !site.thinned && !site.lost_records)
    remarks.emplace_back("short");
  return remarks;
}

std::string FormatCulprit(const SiteKey& site) {
  return site.culprit ? FormatFrame(*site.culprit) : "(sites beyond the table's size)";
}

std::string FormatShare(Nanos time, const Digest& digest) {
  if (digest.carrier_ns == 0) return "-";
  return FormatPercent(static_cast<double>(time), static_cast<double>(digest.carrier_ns));
}

std::string FormatQuantile(Nanos duration, const SiteDigest& site) {
  const bool exact =
      !site.estimated && (site.all.count == site.recorded.count || site.all.count == 1);
  return absl::StrCat(exact ? "" : "~", FormatDuration(duration));
}

std::string FormatTotal(const SiteDigest& site) {
  return absl::StrCat(site.estimated ? "~" : "", FormatDuration(site.all.total_ns));
}

std::string FormatStarvation(const RunStarvation& worst, const Digest& digest) {
  const Starvation& starvation = worst.starvation;
  return absl::StrFormat("%s for %s%s from uptime %.3f s%s, with %s ready to run",
                         Name(starvation.verdict), FormatDuration(starvation.duration_ns),
                         starvation.ongoing ? " (never ended)" : "",
                         static_cast<double>(starvation.start_ns) / kSecond,
                         digest.runs.size() > 1 ? " in " + FormatRun(digest.runs[worst.run]) : "",
                         Plural(starvation.queued, "thread"));
}

}  // namespace pinwatch
