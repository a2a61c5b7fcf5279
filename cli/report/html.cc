#include <set>

#include "absl/strings/str_cat.h"
#include "agent/record/text.h"
#include "agent/record/words.h"
#include "cli/digest/caveats.h"
#include "cli/html/page.h"
#include "cli/report/wording.h"

namespace pinwatch {
namespace {

constexpr size_t kMaxSites = 200;
constexpr size_t kMaxShownTimelines = 6;
constexpr size_t kMaxStarvations = 3;

Page::Tone ToneOf(Finding finding) {
  if (finding >= Finding::kStarvation) return Page::Tone::kBad;
  return finding == Finding::kClean || finding == Finding::kShortPins ? Page::Tone::kGood
                                                                      : Page::Tone::kWarning;
}

void AddVerdict(const Report& report, Page& page) {
  const Digest& digest = report.digest;
  std::vector<std::string> lines = Overview(report);
  if (!digest.sites.empty()) {
    const SiteKey& first = digest.sites.front().key;
    lines.push_back(absl::StrCat("The costliest site is ",
                                 first.caller ? FormatFrame(*first.caller) : FormatCulprit(first),
                                 ", pinned by ", Name(first.reason), "."));
  }
  page.AddVerdict(ToneOf(FindingOf(digest)), Headline(digest), lines);
  page.AddFacts({{absl::StrCat(digest.pins.count), "Pins"},
                 {FormatDuration(digest.pins.total_ns), "Pinned time"},
                 {FormatShare(digest.share_ns, digest), "Of carrier time"},
                 {FormatDuration(digest.pins.max_ns), "Longest pin"},
                 {absl::StrCat(digest.AllStarvations().count), "Starvations"},
                 {absl::StrCat(digest.dropped), "Records dropped"}});
}

void AddTimelines(const Report& report, Page& page) {
  const std::vector<RunDigest>& runs = report.digest.runs;
  std::vector<int> shown;
  shown.reserve(report.timelines.size());
  for (const auto& [run, timeline] : report.timelines) shown.push_back(run);
  std::ranges::sort(shown, {}, [&](int run) { return std::pair(-runs[run].pinned_ns, run); });
  shown.resize(std::min(shown.size(), kMaxShownTimelines));
  for (const int run : shown) {
    page.AddHeading(runs.size() == 1 ? "Carriers" : "Carriers of " + FormatRun(runs[run]));
    page.AddTimeline(report.timelines.at(run));
  }
  if (shown.size() < report.timelines.size()) {
    page.AddParagraph("Further JVMs have pins too. For their timelines, pass their logs alone.");
  }
}

Page::Cell SiteCell(const SiteDigest& site, bool with_advice) {
  Page::Cell cell = {.text = FormatCulprit(site.key)};
  if (site.key.caller && site.key.caller != site.key.culprit) {
    cell.notes.push_back("Called from " + FormatFrame(*site.key.caller));
  }
  if (with_advice) cell.notes.push_back("Fix: " + Printable(site.advice));
  if (site.longest) {
    cell.fold_title = "The longest pin, with its stack";
    cell.fold = ToText(*site.longest);
  }
  return cell;
}

void AddSites(const Digest& digest, Page& page) {
  if (digest.sites.empty()) return;
  using enum Page::CellKind;
  const size_t shown = SitesWorthShowing(digest, kMaxSites);
  std::vector<std::vector<Page::Cell>> rows;
  std::set<std::string_view> advised = {""};
  for (const SiteDigest& site : absl::MakeSpan(digest.sites).first(shown)) {
    // The long tail of short pins need not repeat a fix.
    const bool with_advice =
        advised.insert(site.advice).second || (site.longest && !site.advice.empty());
    rows.push_back({{std::string(Name(site.key.reason)), Remarks(site)},
                    SiteCell(site, with_advice),
                    {FormatTotal(site)},
                    {FormatShare(site.share_ns, digest)},
                    {absl::StrCat(site.all.count)},
                    {FormatQuantile(site.median_ns, site)},
                    {FormatQuantile(site.p99_ns, site)},
                    {FormatDuration(site.all.max_ns)}});
  }
  page.AddHeading("Sites");
  page.AddTable({{"Reason", kKind},
                 {"Culprit, caller and fix", kCode},
                 {"Total", kNumber},
                 {"Share", kNumber},
                 {"Count", kNumber},
                 {"Median", kNumber},
                 {"p99", kNumber},
                 {"Longest", kNumber}},
                rows);
  if (digest.sites.size() > shown) {
    page.AddParagraph(absl::StrCat("And ", Plural(std::ssize(digest.sites) - shown, "smaller site"),
                                   ", which --format json lists."));
  }
}

void AddStarvations(const Digest& digest, Page& page) {
  for (const RunStarvation& worst :
       absl::MakeSpan(digest.worst_starvations).subspan(0, kMaxStarvations)) {
    page.AddHeading("Starvation: " + FormatStarvation(worst, digest));
    page.AddParagraph(Printable(worst.starvation.explanation));
    page.AddChain(worst.starvation.waits_for);
  }
}

}  // namespace

std::string ReportHtml(const Report& report) {
  const bool deadlocked = FindingOf(report.digest) == Finding::kDeadlock;
  Page page("pinwatch report");
  AddVerdict(report, page);
  AddTimelines(report, page);
  if (deadlocked) AddStarvations(report.digest, page);
  if (!report.flames.empty()) page.AddHeading("Pinned time by stack");
  page.AddFlameGraph(report.flames);
  AddSites(report.digest, page);
  if (!deadlocked) AddStarvations(report.digest, page);
  if (!report.comparisons.empty()) page.AddHeading("Beside JFR");
  for (const Comparison& comparison : report.comparisons) {
    page.AddFold(ComparisonHeadline(comparison), ComparisonText(comparison, kMaxSites));
  }
  if (!report.caveats.empty()) {
    page.AddHeading("Notes");
    page.AddList(report.caveats);
  }
  return page.ToHtml();
}

}  // namespace pinwatch
