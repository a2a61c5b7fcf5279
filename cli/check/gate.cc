#include "cli/check/gate.h"

#include <map>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "agent/record/words.h"
#include "cli/digest/caveats.h"

namespace pinwatch {
namespace {

using enum Ruling::Mark;

class Gate {
 public:
  explicit Gate(const Rules& rules) : rules_(rules) {}

  void NotePin(int run, const Pin& pin) {
    if (IsWarmup(pin) && EntryFor(pin.site) == nullptr)
      AddCapped(warmup_by_run_[run], pin.duration_ns);
  }

  Ruling Judge(const Digest& digest) {
    Ruling ruling = {.blind_spots = BlindSpots(digest), .notes = Caveats(digest)};
    for (const auto& [run, starvation] : digest.worst_starvations) {
      if (starvation.verdict == Verdict::kDeadlock) ruling.deadlocks.push_back(starvation);
    }
    // Sites that differ only in their lines share an entry, and so its budget. Null is no entry.
    std::map<const BaselineEntry*, Tally> spent;
    for (const SiteDigest& site : digest.sites) {
      const BaselineEntry* entry = EntryFor(site.key);
      spent[entry].Add(Steady(site));
      if (entry == nullptr) {
        AddCapped(short_warmup_,
                  Warmup(site).Without(site.recorded).total_ns / std::ssize(digest.runs));
      }
    }
    for (const SiteDigest& site : digest.sites) {
      const BaselineEntry* entry = EntryFor(site.key);
      if (Steady(site).count > 0) {
        ruling.sites.push_back(JudgeSteady(site, entry, spent[entry]));
      } else if (Warmup(site).count > 0) {
        ruling.sites.push_back(JudgeWarmup(site, entry));
      }
      // A site with pins of both kinds answers for its warm-up as well.
      if (entry == nullptr && site.recorded.count > site.recorded_steady.count &&
          ruling.sites.back().status == kWithinBudget && WarmupIsOver()) {
        ruling.sites.back() = JudgeWarmup(site, entry);
      }
    }
    const auto unused = std::ranges::count_if(
        rules_.baseline, [&](const BaselineEntry& entry) { return !spent.contains(&entry); });
    if (unused > 0) {
      ruling.notes.push_back(
          absl::StrCat(Plural(unused, "baseline line"), " matched no pin in these logs."));
    }
    return ruling;
  }

 private:
  // The entry with the longest words wins, so that the order of lines does not matter.
  const BaselineEntry* EntryFor(const SiteKey& site) {
    if (const auto known = entries_.find(site); known != entries_.end()) return known->second;
    const BaselineEntry wanted = BaselineEntry::For(site);
    const auto precision = [](const BaselineEntry* entry) {
      const std::string words = entry->Words();
      return std::ssize(words) - std::ranges::count(words, '*');
    };
    const BaselineEntry* best = nullptr;
    for (const BaselineEntry& entry : rules_.baseline) {
      if (entry.Covers(wanted) && (best == nullptr || precision(&entry) > precision(best)))
        best = &entry;
    }
    if (entries_.size() < Digest::kMaxSites) entries_[site] = best;
    return best;
  }

  // The pins that count, other than warm-up. After a storm only the summary has all the long ones.
  Tally Steady(const SiteDigest& site) const {
    if (site.warmup) return {};
    if (!rules_.short_pins && !site.thinned) return site.recorded_steady;
    return site.all.Without(site.recorded.Without(site.recorded_steady));
  }

  Tally Warmup(const SiteDigest& site) const {
    return rules_.short_pins && site.warmup ? site.all : site.recorded;
  }

  Ruling::JudgedSite JudgeSteady(const SiteDigest& site, const BaselineEntry* entry,
                                 const Tally& spent) const {
    const Tally pins = Steady(site);
    if (entry != nullptr) {
      const std::string excess = entry->budget.Excess(spent);
      if (excess.empty()) return {site, pins, kAccepted, "in the baseline", true};
      return {site, pins, kFailed, "in the baseline, but " + excess, true};
    }
    if (rules_.budget.empty()) {
      return {site, pins, kFailed, rules_.baseline.empty() ? "" : "not in the baseline"};
    }
    const std::string excess = rules_.budget.Excess(spent);
    if (excess.empty()) return {site, pins, kWithinBudget, ""};
    return {site, pins, kFailed, "over all sites, " + excess};
  }

  Nanos LongestWarmup() const {
    Nanos longest = 0;
    for (const auto& [run, time] : warmup_by_run_) longest = std::max(longest, time);
    return longest + short_warmup_;
  }

  bool WarmupIsOver() const { return LongestWarmup() > rules_.warmup_ns; }

  Ruling::JudgedSite JudgeWarmup(const SiteDigest& site, const BaselineEntry* entry) const {
    if (entry != nullptr) return {site, Warmup(site), kAccepted, "in the baseline", true};
    if (!WarmupIsOver()) return {site, Warmup(site), kWarmup, ""};
    return {site, Warmup(site), kFailed,
            absl::StrCat("warm-up took ", FormatDuration(LongestWarmup()),
                         " in one JVM, over the budget of ", FormatDuration(rules_.warmup_ns))};
  }

  const Rules& rules_;
  absl::flat_hash_map<SiteKey, const BaselineEntry*> entries_;
  std::map<int, Nanos> warmup_by_run_;
  Nanos short_warmup_ = 0;  // The mean over the JVMs.
};

}  // namespace

Ruling::Result Ruling::result() const {
  if (!deadlocks.empty() || Count(kFailed) > 0) return Result::kFailed;
  return blind_spots.empty() ? Result::kPassed : Result::kUnsure;
}

int64_t Ruling::Count(Mark status) const {
  return std::ranges::count(sites, status, &JudgedSite::status);
}

std::string_view Name(Ruling::Result result) {
  return std::array{"passed", "failed", "unsure"}[static_cast<int>(result)];
}

std::string_view Name(Ruling::Mark status) {
  return std::array{"failed", "accepted", "warm-up", "within-budget"}[static_cast<int>(status)];
}

absl::StatusOr<Ruling> CheckLogs(absl::Span<const std::string> logs, const Rules& rules) {
  Gate gate(rules);
  const absl::StatusOr<Digest> digest =
      DigestLogs(logs, {.needs = {.stacks = true, .times = true},
                        .on_pin = [&](int run, const Pin& pin) { gate.NotePin(run, pin); }});
  if (!digest.ok()) return digest.status();
  return gate.Judge(*digest);
}

}  // namespace pinwatch
