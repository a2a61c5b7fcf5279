// The demos pin as they claim.
#include <csignal>

#include "tests/jvm/attach/live_jvm.h"

namespace pinwatch::testing {
namespace {

using Counts = std::map<std::string, int>;

// Longer than any class loading, and shorter than any demo's pause.
constexpr char kThreshold[] = "threshold=250ms";

Counts PinsByReason(const Log& log) {
  Counts counts;
  for (const nlohmann::json& pin : log.Of("pin")) ++counts[pin["reason"]];
  return counts;
}

Counts RunDemo(int jdk, Argv demo) {
  demo.front().insert(0, "pinwatch.demo.");
  const Watched run = RunWatched(jdk, demo, kThreshold);
  EXPECT_EQ(run.exit.status, 0) << run.exit.err;
  EXPECT_FALSE(run.log.Summary().is_null());
  return PinsByReason(run.log);
}

TEST(Demo, OfAMonitorPinsOnlyBeforeJdk24) {
  EXPECT_EQ(RunDemo(21, {"MonitorPinningDemo"}), (Counts{{"monitor", 1}}));
  EXPECT_EQ(RunDemo(25, {"MonitorPinningDemo"}), Counts());
}

TEST(Demo, OfANativeFramePinsOnEveryJdk) {
  for (const int jdk : kJdks) {
    EXPECT_EQ(RunDemo(jdk, {"NativePinningDemo"}), (Counts{{"native-frame", 1}})) << jdk;
  }
}

TEST(Demo, ForThreadDumpsPinsOneOfItsTwoThreads) {
  const TempDir dir;
  Process jvm(
      Java(25, {AgentFlag(std::string(kThreshold) + ",live=300ms,file=" + dir / "pins.jsonl"),
                "pinwatch.demo.ThreadDumpPinnedDemo"}));
  ASSERT_TRUE(jvm.AwaitOutput("Both threads sleep"));
  EXPECT_TRUE(Eventually([&] { return !Log::Read(dir / "pins.jsonl").PinsOf("pinned").empty(); }));
  jvm.Signal(SIGTERM);
  EXPECT_EQ(PinsByReason(Log::Read(dir / "pins.jsonl")), (Counts{{"native-frame", 1}}));
}

TEST(Demo, OfThroughputPinsOnlyThroughJni) {
  EXPECT_EQ(RunDemo(25, {"PinningThroughputDemo", "native"}), (Counts{{"native-frame", 4}}));
  EXPECT_EQ(RunDemo(25, {"PinningThroughputDemo", "plain"}), Counts());
}

TEST(Demo, OfTheFixPinsOnlyWithoutIt) {
  EXPECT_EQ(RunDemo(25, {"BoundedNativeCallDemo", "direct"}), (Counts{{"native-frame", 2}}));
  EXPECT_EQ(RunDemo(25, {"BoundedNativeCallDemo", "offload"}), Counts());
}

}  // namespace
}  // namespace pinwatch::testing
