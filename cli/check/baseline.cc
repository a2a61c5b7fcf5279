#include "cli/check/baseline.h"

#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "agent/options/options.h"
#include "agent/record/words.h"
#include "cli/input/line_reader.h"
#include "cli/records/stable_name.h"

namespace pinwatch {
namespace {

constexpr std::string_view kMagic = "pinwatch-baseline";
constexpr std::string_view kVersion = "1";

// Names are compared in this form, so nothing has to undo it.
std::string Word(const std::optional<Frame>& frame) {
  return absl::StrReplaceAll(Printable(StableName(frame)),
                             {{" ", "\\x20"}, {"#", "\\x23"}, {"*", "\\x2a"}});
}

bool Matches(std::string_view pattern, std::string_view word) {
  return pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1))
                                : word == pattern;
}

// Exact, unlike FormatDuration, and in the largest unit that allows it.
std::string DurationWord(Nanos duration) {
  for (const auto& [unit, name] :
       {std::pair{kSecond, "s"}, std::pair{kMillisecond, "ms"}, std::pair{kMicrosecond, "us"}}) {
    if (duration % unit == 0) return absl::StrCat(duration / unit, name);
  }
  return absl::StrCat(duration, "ns");
}

bool ParseBudgetWord(std::string_view word, Budget& budget) {
  const std::pair<std::string_view, std::string_view> setting =
      absl::StrSplit(word, absl::MaxSplits('=', 1));
  const auto [name, value] = setting;
  if (name == "max-total") return (budget.total_ns = ParseDuration(value)).has_value();
  if (name == "max-duration") return (budget.duration_ns = ParseDuration(value)).has_value();
  return name == "max-count" && absl::SimpleAtoi(value, &budget.count.emplace()) &&
         budget.count >= 0;
}

// These two return what is wrong, to follow "line 3 of FILE ".
std::string CheckHeader(const std::vector<std::string_view>& words) {
  if (words.size() != 2 || words[0] != kMagic) {
    return absl::StrCat("is not \"", kMagic, " ", kVersion,
                        "\"; pass a baseline that `pinwatch check --write-baseline` wrote");
  }
  if (words[1] == kVersion) return "";
  return absl::StrCat("gives baseline version ", Printable(words[1]),
                      ", but pinwatch " PINWATCH_VERSION " reads version ", kVersion);
}

std::string ParseEntry(const std::vector<std::string_view>& words, BaselineEntry& entry) {
  if (words.size() < 3 || words[2].starts_with("max-")) {
    return "needs a reason, a culprit and a caller, with - for none";
  }
  if (std::ranges::none_of(kReasonNames, [&](auto name) { return Matches(words[0], name); })) {
    return absl::StrCat("has the unknown reason \"", Printable(words[0]), "\"");
  }
  entry.reason = words[0];
  entry.culprit = StableName(words[1]);
  entry.caller = StableName(words[2]);
  for (const std::string_view word : absl::MakeSpan(words).subspan(3)) {
    if (ParseBudgetWord(word, entry.budget)) continue;
    return absl::StrCat("has \"", Printable(word),
                        "\"; a budget is max-count=N, max-total=DURATION or max-duration=DURATION");
  }
  return "";
}

}  // namespace

std::string Budget::Excess(const Tally& pins) const {
  const auto over = [](std::string_view what, std::string_view limit) {
    return absl::StrCat(what, " is over the budget of ", limit);
  };
  if (count && pins.count > *count) {
    return over(absl::StrCat("the count of ", pins.count), absl::StrCat(*count));
  }
  if (total_ns && pins.total_ns > *total_ns) {
    return over("the total of " + FormatDuration(pins.total_ns), FormatDuration(*total_ns));
  }
  if (duration_ns && pins.max_ns > *duration_ns) {
    return over("a pin of " + FormatDuration(pins.max_ns), FormatDuration(*duration_ns));
  }
  return "";
}

BaselineEntry BaselineEntry::For(const SiteKey& site) {
  return {std::string(Name(site.reason)), Word(site.culprit), Word(site.caller)};
}

bool BaselineEntry::Covers(const BaselineEntry& site) const {
  return Matches(reason, site.reason) && Matches(culprit, site.culprit) &&
         Matches(caller, site.caller);
}

std::string BaselineEntry::Words() const { return absl::StrCat(reason, " ", culprit, " ", caller); }

absl::StatusOr<Baseline> ReadBaseline(const std::string& path) {
  Baseline baseline;
  bool has_header = false;
  absl::Status read = ReadLines(path, [&](const Line& line) {
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(line.text, absl::MaxSplits('#', 1));
    const std::vector<std::string_view> words =
        absl::StrSplit(parts.first, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (words.empty()) return absl::OkStatus();
    std::string problem;
    if (absl::StrContains(line.text, '\r')) {
      problem = "has a carriage return within it; save the file with LF or CRLF line ends";
    } else if (!std::exchange(has_header, true) || words[0] == kMagic) {
      problem = CheckHeader(words);
    } else if (baseline.size() == kMaxBaselineEntries) {
      problem = absl::StrCat("passes the limit of ", kMaxBaselineEntries, " entries");
    } else {
      problem = ParseEntry(words, baseline.emplace_back());
      baseline.back().comment = absl::StripAsciiWhitespace(parts.second);
    }
    if (problem.empty()) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat("line ", line.number, " of ", InputName(path), " ", problem));
  });
  if (!read.ok()) return read;
  if (has_header) return baseline;
  return absl::InvalidArgumentError(absl::StrCat(
      InputName(path), " is empty; `pinwatch check --write-baseline` writes a baseline"));
}

std::string FormatBaseline(const Baseline& baseline) {
  std::map<std::string, BaselineEntry> sorted;
  for (const BaselineEntry& entry : baseline) sorted.emplace(entry.Words(), entry);
  std::string text = absl::StrCat(
      kMagic, " ", kVersion,
      "\n# The pinning sites that `pinwatch check` accepts, one to a line:\n"
      "#   REASON CULPRIT CALLER [max-count=N] [max-total=2s] [max-duration=50ms] [# why]\n"
      "# A word that ends in * stands for all that begin with it.\n");
  for (const auto& [words, entry] : sorted) {
    const auto& [count, total, duration] = entry.budget;
    absl::StrAppend(&text, words, count ? absl::StrCat(" max-count=", *count) : "",
                    total ? " max-total=" + DurationWord(*total) : "",
                    duration ? " max-duration=" + DurationWord(*duration) : "",
                    entry.comment.empty() ? "" : "  # ", entry.comment, "\n");
  }
  return text;
}

}  // namespace pinwatch
