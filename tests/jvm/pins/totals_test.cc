// How stretches add up to pins, and pins to sites.
#include "tests/jvm/pins/pin_test.h"

namespace pinwatch::testing {
namespace {

using ::testing::IsEmpty;

constexpr char kBlock[] = "pinwatch.pinlib.PinLib.block";

using Totals = OnEachJdk;
PINWATCH_ON_EACH_JDK(Totals);

void ExpectTwoHundredShortPins(int jdk, const std::string& kind, const std::string& reason,
                               const std::string& culprit) {
  const Watched run = RunWatched(jdk, {"programs.ShortPins", kind, "200"}, "threshold=1s");
  const json site = SiteOf(run.log, reason, culprit);
  ASSERT_FALSE(site.is_null()) << run.log.text();
  // On a loaded machine a 2 ms sleep can be over before the thread has blocked.
  EXPECT_NEAR(site["count"].get<int>(), 200, 20);
  EXPECT_GE(site["total_ns"], 300 * kMillisecond);
  EXPECT_LE(site["total_ns"], std::stoll(run.exit.out));
  EXPECT_EQ(site["estimated"], false);
  EXPECT_EQ(site["caller"]["class"], "programs.ShortPins");
  EXPECT_THAT(run.log.Of("pin"), IsEmpty());
  // A call counts once: as a native call only if its callback did not block.
  const json unblocked = SiteOf(run.log, "native-call", kCallBack);
  EXPECT_LE(site["count"].get<int>() + (unblocked.is_null() ? 0 : unblocked["count"].get<int>()),
            200);
}

TEST_P(Totals, CountShortPinsInACallback) {
  ExpectTwoHundredShortPins(jdk(), "callback", "native-frame", kCallBack);
}

TEST_P(Totals, CountShortPinsInAJniMethod) {
  ExpectTwoHundredShortPins(jdk(), "jni", "native-call", kBlock);
}

TEST(TotalsOn21, CountShortPinsInAMonitor) {
  ExpectTwoHundredShortPins(21, "monitor", "monitor", "programs.ShortPins.inMonitor");
}

TEST(TotalsInAStorm, CountEveryPinAndShareTheBriefOnesAmongSitesBySampling) {
  const json summary = RunWatched(25, {"programs.Storm"}).log.Summary();
  std::map<std::string, int> counts;
  for (const json& site : summary["sites"]) {
    if (site["reason"] == "native-frame") counts[site["caller"]["method"]] = site["count"];
  }
  EXPECT_NEAR(counts["often"] + counts["seldom"], 8'000, 160);
  EXPECT_NEAR(counts["seldom"], 2'000, 700);
  EXPECT_NEAR(counts["longer"], 10, 1);
}

TEST_P(Totals, CountEveryCallOfAMethodTooShortToTime) {
  const Watched run = RunWatched(jdk(), {"programs.ShortPins", "empty", "300"});
  const json site = SiteOf(run.log, "native-call", "pinwatch.pinlib.PinLib.nothing");
  EXPECT_EQ(site["count"], 300'000);
  EXPECT_EQ(site["estimated"], true);
  EXPECT_THAT(WithoutIncidentalPins(run.log.Of("pin")), IsEmpty());
}

TEST_P(Totals, AddUpStretchesBySiteWithinAHold) {
  const Watched run = RunWatched(jdk(), {"programs.Holds", "two-sites"}, "threshold=100ms");
  std::map<std::string, Nanos> durations;
  for (const json& pin : WithoutIncidentalPins(run.log.Of("pin"))) {
    EXPECT_TRUE(durations.emplace(MethodOf(pin["culprit"]), pin["duration_ns"]).second);
    EXPECT_GT(pin["end_ns"].get<Nanos>() - pin["start_ns"].get<Nanos>(), pin["duration_ns"]);
  }
  EXPECT_GE(durations[kCallBack], 120 * kMillisecond);
  EXPECT_GE(durations[kBlock], 300 * kMillisecond);
}

TEST_P(Totals, KeepStretchesOfDifferentHoldsApart) {
  const Watched run = RunWatched(jdk(), {"programs.Holds", "with-breaks"}, "threshold=200ms");
  EXPECT_THAT(WithoutIncidentalPins(run.log.Of("pin")), IsEmpty());
  EXPECT_EQ(SiteOf(run.log, "native-call", kBlock)["count"], 20);
}

}  // namespace
}  // namespace pinwatch::testing
