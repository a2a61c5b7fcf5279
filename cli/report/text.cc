#include "agent/record/text.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "agent/record/words.h"
#include "cli/report/wording.h"

namespace pinwatch {
namespace {

constexpr size_t kWidth = 100;
constexpr size_t kMaxStarvationsInText = 3;
constexpr char kRow[] = "%3s  %9s  %6s  %9s  %9s  %9s  %9s  ";

struct Painter {
  bool colour;

  std::string Paint(std::string_view code, std::string_view text) const {
    if (!colour || text.empty()) return std::string(text);
    return absl::StrCat("\x1b[", code, "m", text, "\x1b[0m");
  }
  std::string Bold(std::string_view text) const { return Paint("1", text); }
};

std::string_view ColourOf(Finding finding) {
  if (finding >= Finding::kStarvation) return "1;31";
  return finding == Finding::kClean || finding == Finding::kShortPins ? "1;32" : "1;33";
}

// Later lines are indented as far as `lead` reaches.
std::string Wrapped(std::string_view lead, std::string_view text) {
  std::string wrapped(lead);
  size_t column = lead.size();
  for (const std::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    if (column > lead.size() && column + 1 + word.size() > kWidth) {
      absl::StrAppend(&wrapped, "\n", std::string(lead.size(), ' '));
      column = lead.size();
    } else if (column > lead.size()) {
      wrapped += ' ';
      ++column;
    }
    wrapped += word;
    column += word.size();
  }
  return wrapped + '\n';
}

std::string SiteText(size_t rank, const SiteDigest& site, const Digest& digest, Painter painter) {
  std::string text = painter.Bold(absl::StrCat(
      absl::StrFormat(kRow, absl::StrCat(rank), FormatTotal(site),
                      FormatShare(site.share_ns, digest), absl::StrCat(site.all.count),
                      FormatQuantile(site.median_ns, site), FormatQuantile(site.p99_ns, site),
                      FormatDuration(site.all.max_ns)),
      Name(site.key.reason)));
  if (const std::vector<std::string> remarks = Remarks(site); !remarks.empty()) {
    absl::StrAppend(&text, " ",
                    painter.Paint(site.starving_pins > 0 ? "31" : "2",
                                  absl::StrCat("(", absl::StrJoin(remarks, ", "), ")")));
  }
  absl::StrAppend(&text, "\n     culprit  ", FormatCulprit(site.key), "\n");
  if (site.key.caller && site.key.caller != site.key.culprit) {
    absl::StrAppend(&text, "     caller   ", painter.Paint("36", FormatFrame(*site.key.caller)),
                    "\n");
  }
  return text;
}

std::string Sites(const Digest& digest, size_t top, Painter painter) {
  if (digest.sites.empty()) return "";
  std::string text = absl::StrCat(
      "\n", absl::StrFormat(kRow, "#", "TOTAL", "SHARE", "COUNT", "MEDIAN", "P99", "LONGEST"),
      "REASON\n");
  const size_t shown = top == 0 ? digest.sites.size() : SitesWorthShowing(digest, top);
  absl::flat_hash_map<std::string_view, size_t> advised_at;
  for (size_t rank = 1; rank <= shown; ++rank) {
    const SiteDigest& site = digest.sites[rank - 1];
    text += SiteText(rank, site, digest, painter);
    if (site.advice.empty()) continue;
    const auto [first, is_new] = advised_at.emplace(site.advice, rank);
    text += Wrapped("     fix      ", is_new ? Printable(site.advice)
                                             : absl::StrCat("As for site ", first->second, "."));
  }
  if (shown < digest.sites.size()) {
    absl::StrAppend(&text, "     and ", Plural(std::ssize(digest.sites) - shown, "smaller site"),
                    "; --top 0 shows all.\n");
  }
  return text;
}

std::string Starvations(const Digest& digest, Painter painter) {
  const int64_t count = digest.AllStarvations().count;
  if (count == 0) return "";
  const size_t shown = std::min(digest.worst_starvations.size(), kMaxStarvationsInText);
  std::string text = absl::StrCat("\n", painter.Bold(Plural(count, "starvation")),
                                  std::cmp_less(shown, count) ? ", the worst" : "", ":\n");
  for (size_t i = 0; i < shown; ++i) {
    const RunStarvation& worst = digest.worst_starvations[i];
    absl::StrAppend(&text, "- ", FormatStarvation(worst, digest), "\n",
                    Wrapped("  ", Printable(worst.starvation.explanation)));
    if (i == 0) text += ToText(worst.starvation.waits_for);
  }
  return text;
}

}  // namespace

std::string ReportText(const Report& report, size_t top, bool colour) {
  const Painter painter = {colour};
  const Digest& digest = report.digest;
  std::string text = painter.Paint(ColourOf(FindingOf(digest)), Headline(digest)) + '\n';
  for (const std::string& line : Overview(report)) absl::StrAppend(&text, line, "\n");
  absl::StrAppend(&text, Sites(digest, top, painter), Starvations(digest, painter));
  if (!report.caveats.empty()) absl::StrAppend(&text, "\n", painter.Bold("Notes"), ":\n");
  for (const std::string& caveat : report.caveats) text += Wrapped("- ", caveat);
  for (const Comparison& comparison : report.comparisons) {
    absl::StrAppend(&text, "\n", ComparisonText(comparison, top));
  }
  return text;
}

}  // namespace pinwatch
