#include "cli/digest/digest.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "agent/record/words.h"
#include "cli/digest/quantiles.h"
#include "cli/digest/run_ledger.h"
#include "cli/records/standing.h"

namespace pinwatch {
namespace {

constexpr size_t kMaxRuns = 100'000;
constexpr Nanos kSurelySampledTwice = 100 * kMillisecond;  // What one sample saw gets no record.
constexpr int64_t kMaxRecords = 50'000'000;

class Digester {
 public:
  explicit Digester(const DigestRequest& request) : request_(request), filter_(request.filter) {}

  absl::Status Add(std::string_view run_name, Record& record) {
    if (const auto* start = std::get_if<Start>(&record);
        start != nullptr && start->time < filter_.runs_begun_since) {
      ignored_runs_.emplace(run_name);
    }
    if (ignored_runs_.contains(run_name)) return absl::OkStatus();
    const auto [run, is_new] = run_indices_.try_emplace(run_name, runs_.size());
    if (is_new) {
      digest_.runs.push_back({.name = std::string(run_name)});
      runs_.emplace_back();
    }
    std::visit([this, index = run->second](auto& typed) { Offer(index, typed); }, record);
    if (runs_.size() > kMaxRuns ||
        pins_.extent() + busy_.extent() + starvations_.extent() + starving_.extent() >
            kMaxRecords) {
      return absl::ResourceExhaustedError(absl::StrCat("these logs pass the limit of ", kMaxRuns,
                                                       " runs or ", kMaxRecords,
                                                       " records; pass fewer at a time"));
    }
    return absl::OkStatus();
  }

  Digest Finish() && {
    pins_.Finish();
    busy_.Finish();
    starvations_.Finish();
    digest_.time_filtered = filter_.HasTimes();
    for (size_t run = 0; run < runs_.size(); ++run) FinishRun(runs_[run], digest_.runs[run]);
    starving_.ForEach([&](int run, int64_t pin) {
      if (const int site = sites_of_pins_.Get(run, pin)) ++digest_.sites[site - 1].starving_pins;
    });
    for (size_t site = 0; site < quantiles_.size(); ++site) {
      FinishSite(quantiles_[site], digest_.sites[site]);
    }
    std::erase_if(digest_.sites, [](const SiteDigest& site) { return site.all.count == 0; });
    std::ranges::sort(digest_.sites, Costlier);
    return std::move(digest_);
  }

 private:
  struct Run {
    RunLedger ledger;
    absl::Time epoch;  // When its uptime was 0.
    Nanos recorded_ns = 0;
    absl::flat_hash_set<int> recorded_sites;
  };

  // Ties are broken by name, so that the order of the input does not show.
  static bool Costlier(const SiteDigest& a, const SiteDigest& b) {
    if (a.all.total_ns != b.all.total_ns) return a.all.total_ns > b.all.total_ns;
    const auto name = [](const SiteKey& key) {
      return std::tuple(key.reason, FormatFrame(key.culprit.value_or(Frame())),
                        FormatFrame(key.caller.value_or(Frame())));
    };
    return name(a.key) < name(b.key);
  }

  int SiteIndex(const SiteKey& key) {
    if (const auto known = site_indices_.find(key); known != site_indices_.end()) {
      return known->second;
    }
    if (digest_.sites.size() >= Digest::kMaxSites && (key.culprit || key.caller)) {
      return SiteIndex({.reason = key.reason});
    }
    digest_.sites.push_back({.key = key});
    quantiles_.emplace_back();
    return site_indices_[key] = static_cast<int>(digest_.sites.size()) - 1;
  }

  void NoteTimes(int run, const Episode& episode) {
    runs_[run].ledger.NoteTime(episode.end_ns);
    digest_.runs[run].last_ns = std::max(digest_.runs[run].last_ns, episode.end_ns);
    if (filter_.HasTimes()) runs_[run].epoch = episode.time - absl::Nanoseconds(episode.start_ns);
  }

  void Offer(int run, const Start& start) {
    pins_.FlushEnded();
    runs_[run].ledger.BeginChapter();
    runs_[run].epoch = start.time - absl::Nanoseconds(start.start_ns);
    digest_.runs[run].start = start;
  }

  void Offer(int run, Pin& pin) {
    NoteTimes(run, pin);
    pins_.Offer(run, pin);
  }

  void Offer(int run, Busy& busy) {
    NoteTimes(run, busy);
    busy_.Offer(run, busy);
  }

  void Offer(int run, Starvation& starvation) {
    NoteTimes(run, starvation);
    if (filter_.Passes(starvation)) {
      for (const int64_t pin : starvation.pins) starving_.Set(run, pin, 1);
    }
    starvations_.Offer(run, starvation);
  }

  void Offer(int run, Summary& summary) {
    pins_.FlushEnded();
    SiteTallies* tallies = runs_[run].ledger.AddSummary(summary);
    if (tallies == nullptr) return;
    std::vector<Site> sites = std::exchange(summary.sites, {});
    digest_.runs[run].summary = summary;
    digest_.runs[run].last_ns = std::max(digest_.runs[run].last_ns, summary.end_ns);
    for (const Site& site : sites) {
      if (filter_.HasTimes() || !filter_.Passes(site.key)) continue;
      const int index = SiteIndex(site.key);
      (*tallies)[index].Add(Tally::Of(site));
      SiteDigest& row = digest_.sites[index];
      row.estimated |= site.estimated;
      row.warmup &= site.warmup;
      if (row.advice.empty()) row.advice = site.advice;
    }
    summary.sites = std::move(sites);  // For the decoder to use again.
  }

  // A pin's stretches are taken to be spread evenly from its start to its end.
  Nanos WithinFilter(const Pin& pin) const {
    const absl::Time epoch = pin.time - absl::Nanoseconds(pin.start_ns);
    const double within = static_cast<double>(filter_.Overlap(pin.start_ns, pin.end_ns, epoch));
    return static_cast<Nanos>(within * pin.duration_ns /
                              std::max<Nanos>(pin.end_ns - pin.start_ns, 1));
  }

  void Count(int run, const Pin& pin) {
    if (!filter_.Passes(pin) || !filter_.Passes(pin.site)) return;
    const int index = SiteIndex(pin.site);
    SiteDigest& site = digest_.sites[index];
    site.recorded.Add(pin.duration_ns);
    if (!IsWarmup(pin)) site.recorded_steady.Add(pin.duration_ns);
    site.warmup &= IsWarmup(pin);
    site.never_ended += pin.ongoing ? 1 : 0;
    if (!site.longest || pin.duration_ns > site.longest->duration_ns) site.longest = pin;
    quantiles_[index].Add(pin.duration_ns);
    sites_of_pins_.Set(run, pin.id, index + 1);
    runs_[run].ledger.AddPin(index, pin);
    AddCapped(runs_[run].recorded_ns, pin.duration_ns);
    runs_[run].recorded_sites.insert(index);
    if (filter_.HasTimes()) AddCapped(site.share_ns, WithinFilter(pin));
    if (request_.on_pin) request_.on_pin(run, pin);
  }

  void Count(int run, const Busy& busy) {
    if (!filter_.Passes(busy)) return;
    digest_.busy.Add(busy.duration_ns);
    if (request_.on_busy) request_.on_busy(run, busy);
  }

  void Count(int run, const Starvation& starvation) {
    if (!filter_.Passes(starvation)) return;
    digest_.starvations[static_cast<int>(starvation.verdict)].Add(starvation.duration_ns);
    const auto gravity = [](const Starvation& one) {
      return std::tuple(one.verdict == Verdict::kDeadlock, one.duration_ns, one.time);
    };
    std::vector<RunStarvation>& worst = digest_.worst_starvations;
    const auto place = std::ranges::find_if(worst, [&](const RunStarvation& other) {
      return gravity(starvation) > gravity(other.starvation);
    });
    worst.insert(place, {run, starvation});
    if (worst.size() > Digest::kMaxWorstStarvations) worst.pop_back();
    if (request_.on_starvation) request_.on_starvation(run, starvation);
  }

  // The summary's figure, continued to the last record. Under a time filter, the window's.
  Nanos CarrierTime(const Start& start, const Summary& summary, Nanos last_ns,
                    absl::Time epoch) const {
    const auto on_all_carriers = [&](Nanos from, Nanos to) {
      const double time = static_cast<double>(filter_.Overlap(from, to, epoch)) * start.carriers;
      return static_cast<Nanos>(std::clamp<double>(time, 0, kMaxNumber));
    };
    if (filter_.HasTimes() || summary.carrier_ns == 0) {
      const Nanos summarised = summary.carrier_ns / std::max(start.carriers, 1);
      return on_all_carriers(start.start_ns, summary.end_ns > 0
                                                 ? last_ns
                                                 : std::max(last_ns, start.start_ns + summarised));
    }
    return summary.carrier_ns + (summary.end_ns > 0 ? on_all_carriers(summary.end_ns, last_ns) : 0);
  }

  void FinishRun(const Run& run, RunDigest& row) {
    const Start start = row.start.value_or(Start());
    const Summary summary = row.summary.value_or(Summary());
    if (!filter_.HasTimes()) {
      for (const auto& [index, tally] : run.ledger.Total()) {
        SiteDigest& site = digest_.sites[index];
        site.all.Add(tally);
        site.thinned |= summary.thinned > 0 && tally.max_ns >= start.threshold_ns;
        const Nanos surely_recorded =
            std::max(start.threshold_ns, site.estimated ? kSurelySampledTwice : 1);
        site.lost_records |= start.threshold_ns > 0 && summary.thinned == 0 && site.key.culprit &&
                             tally.max_ns >= surely_recorded && !run.recorded_sites.contains(index);
        AddCapped(row.pinned_ns, tally.total_ns);
      }
    }
    row.pinned_ns = std::max(row.pinned_ns, run.recorded_ns);
    row.carrier_ns = CarrierTime(start, summary, row.last_ns, run.epoch);
    AddCapped(digest_.carrier_ns, row.carrier_ns);
    AddCapped(digest_.dropped, summary.dropped);
    AddCapped(digest_.thinned, summary.thinned);
  }

  void FinishSite(const Quantiles& quantiles, SiteDigest& site) {
    // Under a time filter, or for a site that no summary had room for, records are all there is.
    if (site.all.count < site.recorded.count) site.all = site.recorded;
    const Nanos mean = site.all.total_ns / std::max<int64_t>(site.all.count, 1);
    site.all.max_ns = std::max({site.all.max_ns, site.recorded.max_ns, mean});
    site.median_ns = quantiles.At(0.5, site.all, site.recorded);
    site.p99_ns = quantiles.At(0.99, site.all, site.recorded);
    if (site.longest && !site.longest->advice.empty()) site.advice = site.longest->advice;
    if (!filter_.HasTimes()) site.share_ns = site.all.total_ns;
    AddCapped(digest_.share_ns, site.share_ns);
    digest_.pins.Add(site.all);
  }

  const DigestRequest& request_;
  const Filter& filter_;
  Digest digest_;

  absl::flat_hash_set<std::string> ignored_runs_;
  absl::flat_hash_map<std::string, int> run_indices_;
  std::vector<Run> runs_;  // Beside digest_.runs.
  absl::flat_hash_map<SiteKey, int> site_indices_;
  std::vector<Quantiles> quantiles_;  // Beside digest_.sites.

  // A starvation may come before or after the pins that it names, so they are joined at the end.
  IdTable sites_of_pins_;  // The site's index plus one.
  IdTable starving_;

  Standing<Pin> pins_{[this](int run, const Pin& pin) { Count(run, pin); }};
  Standing<Busy> busy_{[this](int run, const Busy& busy) { Count(run, busy); }};
  Standing<Starvation> starvations_{[this](int run, const Starvation& one) { Count(run, one); }};
};

}  // namespace

Tally Digest::AllStarvations() const {
  Tally all;
  for (const Tally& tally : starvations) all.Add(tally);
  return all;
}

absl::StatusOr<Digest> DigestLogs(absl::Span<const std::string> paths,
                                  const DigestRequest& request) {
  Digester digester(request);
  Needs needs = request.needs;
  needs.times |= request.filter.HasTimes();
  absl::StatusOr<LineCounts> lines =
      ReadLogs(paths, needs,
               [&](std::string_view run, Record& record) { return digester.Add(run, record); });
  if (!lines.ok()) return lines.status();
  Digest digest = std::move(digester).Finish();
  digest.lines = *std::move(lines);
  return digest;
}

}  // namespace pinwatch
