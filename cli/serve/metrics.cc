#include "cli/serve/metrics.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "agent/record/words.h"
#include "cli/records/stable_name.h"

namespace pinwatch {
namespace {

constexpr size_t kMaxRuns = 1000;     // The one silent for longest makes room.
constexpr size_t kMaxOngoing = 4096;  // Of each run.
constexpr int64_t kMaxRememberedIds = 1'000'000;
constexpr size_t kMaxLabelBytes = 300;
constexpr absl::Duration kGrace = absl::Seconds(15);
constexpr std::array kVerdicts = {Verdict::kDeadlock, Verdict::kPinned, Verdict::kBusy};

// True the first time, or again long after.
bool FirstEnd(IdTable& ended, int64_t id) {
  if (ended.Get(0, id) != 0) return false;
  if (ended.extent() > kMaxRememberedIds) ended = {};
  ended.Set(0, id, 1);
  return true;
}

// Makes the buckets add up to the count. They hold too many where a record was the sum of several
// JNI calls, and too few where a summary has no histogram.
void FitBuckets(Tally& tally) {
  int64_t left = tally.count;
  for (int64_t& bucket : tally.buckets) {
    bucket = std::min(bucket, left);
    left -= bucket;
  }
  if (left > 0) tally.buckets[BucketOf(tally.total_ns / tally.count)] += left;
}

std::string Label(const SiteKey& site) {
  std::string label = StableName(site.culprit);
  if (site.caller && StableName(site.caller) != label)
    absl::StrAppend(&label, " from ", StableName(site.caller));
  label = Printable(label);
  size_t size = std::min(label.size(), kMaxLabelBytes);
  while ((label[size] & 0xC0) == 0x80) --size;  // Not within a character.
  return label.substr(0, size);
}

}  // namespace

// The agent writes an ongoing record again each time its age doubles. Past that, the JVM is gone.
bool Metrics::Ongoing::IsFresh(absl::Time now) const {
  return now - time < 2 * absl::Nanoseconds(age_ns) + kGrace;
}

void Metrics::Add(size_t source, std::string_view run_name, const Record& record) {
  Run& run = RunNamed(run_name);
  run.source = source;
  run.last_heard = ++records_;
  std::visit([&](const auto& typed) { Take(run, typed); }, record);
}

Metrics::Run& Metrics::RunNamed(std::string_view name) {
  if (const auto known = runs_.find(name); known != runs_.end()) return known->second;
  if (runs_.size() == kMaxRuns) {
    runs_.erase(std::ranges::min_element(runs_, {}, [](const auto& entry) {
      return std::pair(!entry.second.ended, entry.second.last_heard);
    }));
  }
  return runs_[std::string(name)];
}

// Class loading and initialisation come first and at many sites, so they get only part of the
// labels.
Metrics::Series Metrics::SeriesOf(const SiteKey& site) {
  if (!site.culprit) return {site.reason, "other"};
  Series series(site.reason, Label(site));
  if (histograms_.contains(series)) return series;
  const bool is_class_work = site.reason == Reason::kClassInit || site.reason == Reason::kClassLoad;
  if (named_sites_ == max_sites_ || (is_class_work && 5 * class_work_sites_ >= max_sites_)) {
    return {site.reason, "other"};
  }
  ++named_sites_;
  class_work_sites_ += is_class_work ? 1 : 0;
  histograms_.try_emplace(series);
  return series;
}

void Metrics::Take(Run& run, const Start& start) {
  run.start = Start{
      .pid = start.pid, .time = start.time, .carriers = start.carriers, .watching = start.watching};
  for (auto& [name, other] : runs_) {
    if (&other == &run || other.source != run.source || !other.start ||
        other.start->pid != start.pid)
      continue;
    (other.start->time <= start.time ? other : run).ended = true;
  }
}

void Metrics::Take(Run& run, const Pin& pin) {
  if (pin.ongoing) {
    if (run.ended_pins.Get(0, pin.id) != 0) return;
    if (run.pins.size() == kMaxOngoing) run.pins.erase(run.pins.begin());
    run.pins[pin.id] = {pin.time, pin.end_ns - pin.start_ns, pin.carrier.thread.id};
  } else if (FirstEnd(run.ended_pins, pin.id)) {
    run.pins.erase(pin.id);
    const Series series = SeriesOf(pin.site);
    histograms_[series].Add(pin.duration_ns);
    run.counted[series].Add(pin.duration_ns);
  }
}

void Metrics::Take(Run&, const Busy&) {}

void Metrics::Take(Run& run, const Starvation& starvation) {
  if (run.ended_starvations.Get(0, starvation.id) != 0) return;
  const int verdict = static_cast<int>(starvation.verdict);
  if (run.starvations.size() == kMaxOngoing) run.starvations.erase(run.starvations.begin());
  const auto [known, is_new] = run.starvations.try_emplace(starvation.id);
  Ongoing& ongoing = known->second;
  if (is_new || ongoing.which != verdict) ++starvation_counts_[verdict];
  AddCapped(starved_ns_[verdict], std::max<Nanos>(starvation.duration_ns - ongoing.age_ns, 0));
  ongoing = {starvation.time, std::max(starvation.duration_ns, ongoing.age_ns), verdict};
  if (!starvation.ongoing && FirstEnd(run.ended_starvations, starvation.id))
    run.starvations.erase(known);
}

// A summary is cumulative and has the recorded pins too, so only its surplus is added.
void Metrics::Take(Run& run, const Summary& summary) {
  run.ended |= summary.final;
  AddCapped(dropped_, std::max<int64_t>(summary.dropped - run.dropped, 0));
  run.dropped = std::max(run.dropped, summary.dropped);
  std::map<Series, Tally> totals;
  for (const Site& site : summary.sites) {
    totals[SeriesOf(site.key)].Add(Tally::Of(site));
  }
  for (const auto& [series, total] : totals) {
    Tally surplus = total.Without(run.counted[series]);
    FitBuckets(surplus);
    histograms_[series].Add(surplus);
    run.counted[series].Add(surplus);
  }
}

void Metrics::ExposeGauges(absl::Time now, Exposition& out) const {
  std::array<double, 2> jvms{};  // By whether they are watched.
  std::array<double, kVerdictNames.size()> starving{};
  double carriers = 0;
  double pinned = 0;
  absl::Duration oldest;
  for (const auto& [name, run] : runs_) {
    if (run.ended) continue;
    ++jvms[!run.start || run.start->watching];
    if (run.start) carriers += std::max(run.start->carriers, 0);
    std::set<int64_t> held;
    for (const auto& [id, pin] : run.pins) {
      if (!pin.IsFresh(now)) continue;
      held.insert(pin.which);
      oldest = std::max({oldest, now - pin.time, absl::Nanoseconds(pin.age_ns)});
    }
    pinned += static_cast<double>(held.size());
    for (const auto& [id, starvation] : run.starvations)
      starving[starvation.which] += starvation.IsFresh(now);
  }
  out.Begin("pinwatch_jvms", "gauge", "JVMs whose logs have begun and not ended.");
  out.Add(jvms[1], {{"watching", "true"}});
  out.Add(jvms[0], {{"watching", "false"}});
  out.Begin("pinwatch_carriers", "gauge", "Carrier threads of those JVMs, without spares.");
  out.Add(carriers);
  out.Begin("pinwatch_carriers_pinned", "gauge",
            "Carriers in a pin that has outlasted the agent's live setting.");
  out.Add(pinned);
  out.Begin("pinwatch_oldest_pin_age_seconds", "gauge", "Age of the oldest such pin, or 0.");
  out.Add(absl::ToDoubleSeconds(oldest));
  out.Begin("pinwatch_starving", "gauge", "JVMs whose virtual threads are starving now.");
  for (const Verdict verdict : kVerdicts) {
    out.Add(starving[static_cast<int>(verdict)], {{"verdict", std::string(Name(verdict))}});
  }
}

void Metrics::Expose(absl::Time now, Exposition& out) const {
  ExposeGauges(now, out);
  out.Begin("pinwatch_starvations_total", "counter", "Starvations, ongoing ones too.");
  for (const Verdict verdict : kVerdicts) {
    out.Add(static_cast<double>(starvation_counts_[static_cast<int>(verdict)]),
            {{"verdict", std::string(Name(verdict))}});
  }
  out.Begin("pinwatch_starved_seconds_total", "counter", "Time in starvation.");
  for (const Verdict verdict : kVerdicts) {
    out.Add(Seconds(starved_ns_[static_cast<int>(verdict)]),
            {{"verdict", std::string(Name(verdict))}});
  }
  out.Begin("pinwatch_records_dropped_total", "counter", "Records that agents had to drop.");
  out.Add(static_cast<double>(dropped_));
  out.Begin("pinwatch_pin_duration_seconds", "histogram", "Pins that have ended, short ones too.");
  for (const auto& [series, tally] : histograms_) {
    out.AddHistogram(tally, {{"reason", std::string(Name(series.first))}, {"site", series.second}});
  }
}

}  // namespace pinwatch
