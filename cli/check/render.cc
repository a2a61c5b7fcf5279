#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "agent/record/json.h"
#include "agent/record/text.h"
#include "agent/record/words.h"
#include "cli/check/gate.h"
#include "cli/html/page.h"

namespace pinwatch {
namespace {

using enum Ruling::Mark;

std::string Headline(const Ruling& ruling) {
  std::vector<std::string> parts;
  if (!ruling.deadlocks.empty()) parts.emplace_back("a deadlock");
  for (const auto& [status, words] :
       {std::pair(kFailed, " with pins that are not allowed"),
        std::pair(kAccepted, " in the baseline"), std::pair(kWarmup, " of warm-up"),
        std::pair(kWithinBudget, " within the budget")}) {
    if (ruling.Count(status) > 0) parts.push_back(Plural(ruling.Count(status), "site") + words);
  }
  return absl::StrCat(
      std::array{"Passed: ", "FAILED: ",
                 "Cannot tell, as the logs are incomplete: "}[static_cast<int>(ruling.result())],
      parts.empty() ? "no pins" : absl::StrJoin(parts, ", "), ".");
}

std::string Figures(const Ruling::JudgedSite& judged) {
  return absl::StrCat(Plural(judged.pins.count, "pin"), ", ", FormatDuration(judged.pins.total_ns),
                      " in all, the longest ", FormatDuration(judged.pins.max_ns),
                      judged.site.never_ended > 0 ? ", never ended" : "",
                      judged.why.empty() ? "" : "; ", judged.why);
}

std::string SiteText(const Ruling::JudgedSite& judged) {
  const SiteDigest& site = judged.site;
  std::string text = absl::StrCat(judged.status == kFailed ? "FAILED" : Name(judged.status), " ",
                                  Name(site.key.reason), ": ", Figures(judged), "\n");
  if (site.key.culprit) absl::StrAppend(&text, "  culprit  ", FormatFrame(*site.key.culprit), "\n");
  if (site.key.caller) absl::StrAppend(&text, "  caller   ", FormatFrame(*site.key.caller), "\n");
  if (judged.status != kFailed) return text;
  if (site.longest) absl::StrAppend(&text, "  thread   ", FormatThread(site.longest->thread), "\n");
  if (!site.advice.empty()) absl::StrAppend(&text, "  fix      ", Printable(site.advice), "\n");
  return text;
}

// `problem` is "failure", "error" or, for a case that passed, empty.
std::string TestCase(std::string_view name, std::string_view problem, std::string_view message,
                     std::string_view details) {
  const std::string body =
      problem.empty() ? absl::StrCat("<system-out>", EscapeMarkup(details), "</system-out>")
                      : absl::StrFormat(R"(<%s message="%s">%s</%s>)", problem,
                                        EscapeMarkup(message), EscapeMarkup(details), problem);
  return absl::StrFormat(
      "  <testcase classname=\"pinwatch\" name=\"%s\" time=\"0\">\n    %s\n  </testcase>\n",
      EscapeMarkup(name), body);
}

}  // namespace

std::string RulingText(const Ruling& ruling) {
  std::string text;
  for (const Starvation& deadlock : ruling.deadlocks)
    absl::StrAppend(&text, ToText(deadlock), "\n");
  for (const bool failed : {false, true}) {  // CI shows the end of a log.
    for (const Ruling::JudgedSite& judged : ruling.sites) {
      if ((judged.status == kFailed) == failed) absl::StrAppend(&text, SiteText(judged), "\n");
    }
  }
  for (const std::string& note : ruling.notes) absl::StrAppend(&text, "Note: ", note, "\n");
  return absl::StrCat(text, Headline(ruling), "\n");
}

std::string RulingJson(const Ruling& ruling) {
  Json sites = Json::array();
  for (const Ruling::JudgedSite& judged : ruling.sites) {
    sites.push_back({{"status", Name(judged.status)},
                     {"why", judged.why},
                     {"reason", Name(judged.site.key.reason)},
                     {"culprit", OrNull(judged.site.key.culprit)},
                     {"caller", OrNull(judged.site.key.caller)},
                     {"count", judged.pins.count},
                     {"total_ns", judged.pins.total_ns},
                     {"max_ns", judged.pins.max_ns},
                     {"advice", judged.site.advice}});
  }
  Json deadlocks = Json::array();
  for (const Starvation& deadlock : ruling.deadlocks) {
    deadlocks.push_back({{"explanation", deadlock.explanation}, {"waits_for", deadlock.waits_for}});
  }
  return ToLine({{"result", Name(ruling.result())},
                 {"sites", std::move(sites)},
                 {"deadlocks", std::move(deadlocks)},
                 {"notes", ruling.notes}});
}

std::string RulingJunit(const Ruling& ruling) {
  const bool deadlocked = !ruling.deadlocks.empty();
  const bool incomplete = !ruling.blind_spots.empty();
  std::string cases =
      TestCase("logs are complete", incomplete ? "error" : "",
               absl::StrJoin(ruling.blind_spots, " "), absl::StrJoin(ruling.notes, "\n"));
  cases += deadlocked
               ? TestCase("no deadlock", "failure", Printable(ruling.deadlocks[0].explanation),
                          ToText(ruling.deadlocks[0]))
               : TestCase("no deadlock", "", "", "");
  for (const Ruling::JudgedSite& judged : ruling.sites) {
    const bool failed = judged.status == kFailed;
    const std::optional<Pin>& longest = judged.site.longest;
    cases += TestCase(BaselineEntry::For(judged.site.key).Words(), failed ? "failure" : "",
                      Figures(judged),
                      SiteText(judged) + (failed && longest ? ToText(longest->stack) : ""));
  }
  return absl::StrFormat(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuite name=\"pinwatch\" tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"0\">\n"
      "%s</testsuite>\n",
      ruling.sites.size() + 2, ruling.Count(kFailed) + deadlocked, incomplete, cases);
}

}  // namespace pinwatch
