#include "cli/digest/caveats.h"

#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "agent/record/words.h"

namespace pinwatch {
namespace {

constexpr size_t kMaxOfAKind = 10;

void AppendSome(const std::set<std::string>& sentences, std::vector<std::string>& list) {
  size_t shown = 0;
  for (const std::string& sentence : sentences) {
    if (shown++ < kMaxOfAKind) list.push_back(sentence);
  }
  if (shown > kMaxOfAKind)
    list.push_back(absl::StrCat("And ", shown - kMaxOfAKind, " more like it."));
}

std::string Sentence(std::string_view text) {
  return absl::StrCat(Printable(text), text.ends_with('.') ? "" : ".");
}

std::string Dropped(const Digest& digest) {
  std::map<std::string, int64_t> drops;
  for (const RunDigest& run : digest.runs) {
    if (!run.summary) continue;
    for (const auto& [what, count] : run.summary->drops) AddCapped(drops[Printable(what)], count);
  }
  const std::string parts = absl::StrJoin(drops, ", ", absl::PairFormatter(": "));
  return absl::StrCat("The agent dropped ", Plural(digest.dropped, "record"),
                      parts.empty() ? "" : absl::StrCat(" (", parts, ")"),
                      ", so pins may be missing.");
}

}  // namespace

std::string FormatRun(const RunDigest& run) {
  if (!run.start) return absl::StrCat("run ", Printable(run.name));
  const std::string release = run.start->jdk.substr(0, run.start->jdk.find_first_of("+-"));
  return absl::StrCat("JVM ", run.start->pid, " (JDK ", Printable(release), ")");
}

std::vector<std::string> BlindSpots(const Digest& digest) {
  std::vector<std::string> spots;
  std::set<std::string> unwatched;
  for (const RunDigest& run : digest.runs) {
    if (!run.start || run.start->watching) continue;
    const std::string cause = absl::StrJoin(run.start->unavailable, "; ");
    unwatched.insert(absl::StrCat("The agent was not watching ", FormatRun(run),
                                  cause.empty() ? "" : ": ", Sentence(cause)));
  }
  AppendSome(unwatched, spots);
  if (digest.dropped > 0) spots.push_back(Dropped(digest));
  if (const int64_t sites = std::ranges::count(digest.sites, true, &SiteDigest::lost_records);
      sites > 0 && digest.dropped == 0) {
    spots.push_back(
        absl::StrCat("The summary counts pins over the threshold at ", Plural(sites, "site"),
                     " whose records are not in these files. Pass the rotated files too."));
  }
  if (digest.lines.damaged > 0) {
    spots.push_back(absl::StrCat(Plural(digest.lines.damaged, "record"),
                                 " could not be read. The first is ", digest.lines.first_damage,
                                 "."));
  }
  return spots;
}

std::vector<std::string> Caveats(const Digest& digest) {
  std::vector<std::string> caveats = BlindSpots(digest);
  std::set<std::string> unavailable;
  int64_t without_start = 0;
  int64_t without_summary = 0;
  int64_t unwrapped = 0;
  for (const RunDigest& run : digest.runs) {
    if (run.start && !run.start->watching) continue;
    without_start += run.start ? 0 : 1;
    without_summary += run.summary ? 0 : 1;
    if (run.summary) AddCapped(unwrapped, run.summary->unwrapped_natives);
    if (!run.start) continue;
    for (const std::string& item : run.start->unavailable) {
      unavailable.insert(absl::StrCat("Could not be seen: ", Sentence(item)));
    }
  }
  AppendSome(unavailable, caveats);
  const auto note = [&](int64_t count, std::string_view noun, std::string_view rest) {
    if (count > 0) caveats.push_back(absl::StrCat(Plural(count, noun), rest));
  };
  note(without_start, "JVM", " had no start record: the log has lost its beginning.");
  note(
      without_summary, "JVM",
      " wrote no summary (killed, or still running), so pins under the threshold are not counted.");
  note(digest.thinned, "pin",
       " over the threshold came in a storm, and got counted but no record.");
  note(unwrapped, "native method", " could only be sampled, so short calls may be missing.");
  note(digest.lines.skipped, "line", " skipped: other output, or cut short.");
  if (digest.time_filtered) {
    caveats.emplace_back(
        "Pins under the threshold have no times, so a time filter leaves them out.");
  }
  return caveats;
}

}  // namespace pinwatch
