#include "cli/digest/run_ledger.h"

namespace pinwatch {

void RunLedger::BeginChapter() {
  if (chapters_.back().summary || chapters_.back().latest_ns) chapters_.emplace_back();
}

void RunLedger::NoteTime(Nanos uptime) {
  std::optional<Nanos>& latest = chapters_.back().latest_ns;
  latest = std::max(latest.value_or(uptime), uptime);
}

void RunLedger::AddPin(int site, const Pin& pin) {
  (pin.ongoing ? never_ended_ : chapters_.back().tail)[site].Add(pin.duration_ns);
}

SiteTallies* RunLedger::AddSummary(const Summary& summary) {
  const Progress progress(summary.carrier_ns, summary.pins, summary.pinned_ns, summary.dropped,
                          summary.final);
  Chapter& chapter = chapters_.back();
  // Within a chapter the last summary stands, whatever its figures.
  const bool newest =
      !newest_chapter_ || newest_chapter_ == chapters_.size() - 1 || progress > newest_;
  chapter.summary = progress;
  chapter.tail.clear();
  if (summary.end_ns > 0) NoteTime(summary.end_ns);
  if (!newest) return nullptr;
  newest_chapter_ = chapters_.size() - 1;
  newest_ = progress;
  summarised_.clear();
  return &summarised_;
}

bool RunLedger::FollowsNewestSummary(size_t chapter) const {
  if (!newest_chapter_) return true;
  if (chapters_[chapter].summary) return chapters_[chapter].summary == newest_;
  const std::optional<Nanos> summarised_until = chapters_[*newest_chapter_].latest_ns;
  if (!summarised_until || summarised_until == chapters_[chapter].latest_ns) {
    return chapter > *newest_chapter_;
  }
  return chapters_[chapter].latest_ns > summarised_until;
}

SiteTallies RunLedger::Total() const {
  SiteTallies total = summarised_;
  const auto add = [&](const SiteTallies& more) {
    for (const auto& [site, tally] : more) total[site].Add(tally);
  };
  add(never_ended_);
  for (size_t i = 0; i < chapters_.size(); ++i) {
    if (FollowsNewestSummary(i)) add(chapters_[i].tail);
  }
  return total;
}

}  // namespace pinwatch
