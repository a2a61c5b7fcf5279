#include "agent/watch/site_table.h"

#include <algorithm>

namespace pinwatch {

SiteTable::Entry& SiteTable::EntryFor(const Finding& finding) {
  if (const auto found = entries_.find(finding.site_hash); found != entries_.end()) {
    return found->second;
  }
  const Diagnosis& diagnosis = finding.diagnosis;
  const bool full = entries_.size() >= kMaxSites;
  const uint64_t key = full ? static_cast<uint64_t>(diagnosis.site.reason) : finding.site_hash;
  const auto [entry, is_new] = entries_.try_emplace(key);
  if (is_new) {
    entry->second.site = {.key = full ? SiteKey{diagnosis.site.reason} : diagnosis.site,
                          .warmup = diagnosis.warmup,
                          .advice = std::string(finding.advice)};
  }
  return entry->second;
}

void SiteTable::Add(const Part& part, Nanos duration) {
  Entry& entry = EntryFor(*part.finding);
  int64_t count = 1;
  if (part.finding->counted_by_thunk()) {
    NativeSites& native = natives_[part.finding->native];
    ++native.sightings[&entry];
    count = part.timed_calls;
    if (count == 0 && part.believable()) {
      count = 1;  // An untimed call that lasted: counted here, and so not again later.
      ++native.counted;
    }
  }
  Site& site = entry.site;
  site.count += count;
  site.total_ns += duration;
  site.estimated |= part.estimated || part.provisional.wall > 0;
  site.warmup &= part.finding->diagnosis.warmup;
  if (part.believable()) site.max_ns = std::max(site.max_ns, duration);
  if (count > 0) site.buckets[BucketOf(duration / count)] += count;
}

void SiteTable::CountUntimedCalls(absl::Span<const int64_t> totals) {
  for (auto& [index, native] : natives_) {
    int64_t calls = index < std::ssize(totals) ? totals[index] - native.counted : 0;
    if (calls <= 0) continue;
    native.counted += calls;
    int64_t sightings = 0;
    for (const auto& [entry, seen] : native.sightings) sightings += seen;
    for (const auto& [entry, seen] : native.sightings) {
      const auto share = static_cast<int64_t>(static_cast<__int128>(calls) * seen / sightings);
      calls -= share;
      sightings -= seen;
      if (share == 0) continue;
      Site& site = entry->site;
      site.count += share;
      site.estimated = true;
      site.buckets[BucketOf(site.total_ns / site.count)] += share;
    }
  }
}

bool SiteTable::AdmitRecord(const Finding& finding, Nanos now) {
  Entry& entry = EntryFor(finding);
  const double seconds =
      static_cast<double>(now - std::exchange(entry.allowance_at, now)) / kSecond;
  entry.allowance = std::min<double>(entry.allowance + seconds * kRecordsPerSecond, kRecordBurst);
  if (entry.allowance < 1) return false;
  entry.allowance -= 1;
  return true;
}

std::vector<Site> SiteTable::Ranked() const {
  std::vector<Site> sites;
  for (const auto& [key, entry] : entries_) {
    if (entry.site.count == 0) continue;
    Site& site = sites.emplace_back(entry.site);
    // Where only single samples saw it, the mean is all that is known of the longest.
    site.max_ns = std::max(site.max_ns, site.total_ns / site.count);
  }
  std::ranges::sort(sites, std::greater(), &Site::total_ns);
  return sites;
}

}  // namespace pinwatch
