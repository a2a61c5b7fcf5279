#include "agent/watch/ledger.h"

#include <gmock/gmock.h>

#include <numeric>

namespace pinwatch {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr Nanos kTick = 5 * kMillisecond;

FindingPtr SiteNumber(int number, int native = -1) {
  const SiteKey site{native < 0 ? Reason::kNativeFrame : Reason::kNativeCall,
                     Frame{.line = number}};
  return std::make_shared<Finding>(
      Finding{.diagnosis = {site}, .site_hash = absl::Hash<SiteKey>()(site), .native = native});
}

class Books : public ::testing::Test {
 protected:
  Books() { natives_.Wrap(nullptr, nullptr); }

  void Sample(const FindingPtr& finding, int count, uint64_t span = 0) {
    for (int i = 0; i < count; ++i) {
      hold_.AddSample(finding, now_ += kTick, {kTick}, span);
      ledger_.Update(hold_, {}, now_);
    }
  }
  void Timed(const FindingPtr& finding, Stretch stretch, bool calls_back = false) {
    stretch.start = now_ - stretch.time.wall;
    stretch.end = now_;
    hold_.AddStretch(finding, std::move(stretch), calls_back, kTick);
  }
  void EndHold() {
    ledger_.Close(hold_, {}, now_);
    hold_ = Hold(hold_.id() + 1);
  }

  Options options_;
  Natives natives_;
  std::vector<Nanos> written_ms_;
  Ledger ledger_{options_, 0, natives_, [this](const Record& record) {
                   written_ms_.push_back(std::get<Pin>(record).duration_ns / kMillisecond);
                 }};
  Hold hold_{1};
  Nanos now_ = 100 * kSecond;
};

TEST_F(Books, AHooksTimeReplacesTheSamplesOfItsSpan) {
  const FindingPtr site = SiteNumber(1);
  Sample(site, 6, /*span=*/7);
  Timed(site, {.span = 7, .time = {33 * kMillisecond}});
  EndHold();
  EXPECT_THAT(written_ms_, ElementsAre(33));
  EXPECT_FALSE(ledger_.sites().Ranked().at(0).estimated);
}

TEST_F(Books, OneSampleIsNeverARecord) {
  options_.threshold_ns = 0;
  Sample(SiteNumber(1), 1);
  EndHold();
  EXPECT_THAT(written_ms_, IsEmpty());
  EXPECT_TRUE(ledger_.sites().Ranked().at(0).estimated);
}

TEST_F(Books, ExcusedTimeMakesNoPin) {
  Timed(SiteNumber(1), {.time = {.wall = 300 * kMillisecond, .excused = 298 * kMillisecond}});
  EndHold();
  EXPECT_THAT(written_ms_, IsEmpty());
  EXPECT_EQ(ledger_.sites().Ranked().at(0).total_ns, 2 * kMillisecond);
}

TEST_F(Books, TheJavaTimeOfACallbackIsNotTheNatives) {
  const FindingPtr call = SiteNumber(1, 0);
  Sample(call, 5, /*span=*/3);
  Timed(call, {.span = 3, .blocking = Blocking::kNative, .time = {kSecond}}, /*calls_back=*/true);
  EndHold();
  EXPECT_THAT(written_ms_, ElementsAre(25));
}

TEST_F(Books, ALastingPinIsWrittenEachTimeItsAgeDoubles) {
  Sample(SiteNumber(1), 1'000);
  EndHold();
  EXPECT_THAT(written_ms_, ElementsAre(1'000, 2'000, 4'000, 5'000));
  EXPECT_EQ(ledger_.sites().Ranked().at(0).count, 1);
}

TEST_F(Books, AStormIsThinnedButCounted) {
  const FindingPtr site = SiteNumber(1);
  for (int i = 0; i < 5'000; ++i) {
    Timed(site, {.time = {kSecond}});
    EndHold();
  }
  EXPECT_EQ(written_ms_.size(), SiteTable::kRecordBurst);
  EXPECT_EQ(ledger_.thinned(), 5'000 - SiteTable::kRecordBurst);
  EXPECT_EQ(ledger_.sites().Ranked().at(0).count, 5'000);
}

TEST_F(Books, SitesBeyondTheTableAreGatheredNotLost) {
  for (int i = 0; i < 3'000; ++i) {
    Timed(SiteNumber(i), {.time = {kMillisecond}});
    ledger_.Update(hold_, {}, ++now_);
  }
  EndHold();
  const std::vector<Site> sites = ledger_.sites().Ranked();
  EXPECT_EQ(sites.size(), SiteTable::kMaxSites + 1);
  EXPECT_EQ(sites[0].key.culprit, std::nullopt);
  EXPECT_EQ(sites[0].count, 3'000 - SiteTable::kMaxSites);
}

TEST_F(Books, UntimedCallsAreSharedAmongTheirSitesExactly) {
  for (int site : {1, 1, 2}) {
    Timed(SiteNumber(site, 0), {.blocking = Blocking::kNative, .time = {site == 1 ? 9 : 1}});
    EndHold();
  }
  ledger_.sites().CountUntimedCalls({100});
  ledger_.sites().CountUntimedCalls({100});
  const std::vector<Site> sites = ledger_.sites().Ranked();
  EXPECT_EQ(sites.at(0).count + sites.at(1).count, 103);
  EXPECT_NEAR(sites[0].count, 69, 1);
  EXPECT_EQ(std::reduce(sites[0].buckets.begin(), sites[0].buckets.end()), sites[0].count);
}

TEST_F(Books, AWindowGetsShortPinsThatBeganInIt) {
  Timed(SiteNumber(1), {.time = {kMillisecond}});
  const int64_t token = *ledger_.windows().Open(now_, 0);
  now_ += kSecond;
  Timed(SiteNumber(2), {.time = {kMicrosecond}});
  EndHold();
  const Windows::Window window = *ledger_.windows().Close(token);
  ASSERT_EQ(window.rows.size(), 1);
  EXPECT_EQ(window.rows[0].pin.site.culprit->line, 2);
  EXPECT_EQ(ledger_.windows().Close(token), std::nullopt);
}

}  // namespace
}  // namespace pinwatch
