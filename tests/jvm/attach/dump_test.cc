#include <gmock/gmock.h>

#include "tests/jvm/attach/live_jvm.h"

namespace pinwatch::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

std::map<std::string, json> ThreadsByName(const json& dump) {
  std::map<std::string, json> threads;
  for (const json& group : dump["groups"]) {
    for (const json& thread : group["threads"]) {
      (threads[thread["name"]] = thread)["group_size"] = group["count"];
      threads[thread["name"]]["depth"] = group["stack"].size();
    }
  }
  return threads;
}

class Dump : public OnEachJdk {};
PINWATCH_ON_EACH_JDK(Dump);

void ExpectStates(const LiveJvm& jvm, bool knows_monitor_owners) {
  std::map<std::string, json> threads;
  Eventually(
      [&] {
        return (threads = ThreadsByName(jvm.Ask("dump")))["in-native"]["state"] == "in-native";
      },
      absl::Seconds(10));
  for (const char* state :
       {"blocked", "waiting", "timed-waiting", "parked", "timed-parked", "sleeping", "in-native"}) {
    EXPECT_EQ(threads[state]["state"], state);
    EXPECT_EQ(threads[state]["virtual"], true);
  }
  EXPECT_EQ(threads["main"]["virtual"], false);
  EXPECT_EQ(threads["main"]["state"], "sleeping");
  EXPECT_THAT(threads["parked"]["lock"].dump(), HasSubstr("ReentrantLock"));
  EXPECT_EQ(threads["parked"]["lock"]["owner"]["name"], "main");
  EXPECT_EQ(threads["parked"]["carrier"], nullptr);
  EXPECT_THAT(threads["in-native"]["carrier"].dump(), HasSubstr("ForkJoinPool"));
  if (knows_monitor_owners) {
    EXPECT_EQ(threads["blocked"]["lock"]["owner"]["name"], "main");
  }
  EXPECT_TRUE(threads.contains("odd \"name\"\n\x1b[2J é😀"));
  const std::string text = jvm.Cli("dump").out;
  EXPECT_THAT(text, HasSubstr("odd \"name\"\\n\\x1b[2J é😀"));
  EXPECT_THAT(text, Not(HasSubstr("DEADLOCK")));
}

constexpr char kEnoughCarriers[] = "-Djdk.virtualThreadScheduler.parallelism=8";

TEST_P(Dump, TellsStatesLocksOwnersAndCarriers) {
  ExpectStates(
      LiveJvm(Java(jdk(), {kEnoughCarriers, AgentFlag("file=pins.jsonl"), "hangs.States"})), true);
}

TEST_P(Dump, TellsThemInAJvmThatNeverHadTheAgent) {
  ExpectStates(LiveJvm(Java(jdk(), {kEnoughCarriers, "hangs.States"})), jdk() >= 25);
}

TEST(DumpOn25, TakesNeitherAParkBlockerNorAnEliminatedLockForAMonitor) {
  const LiveJvm jvm(
      Java(25, {"-Xbatch", "-XX:CompileCommand=quiet",
                "-XX:CompileCommand=dontinline,hangs.Owners::parkIfStaying", "hangs.Owners"}));
  std::map<std::string, json> threads = ThreadsByName(jvm.Ask("dump"));
  EXPECT_EQ(threads["wants-task"]["lock"]["owner"]["name"], "parked-on-its-monitor");
  EXPECT_EQ(threads["wants-loader"]["lock"]["owner"]["name"], "holds-loader");
}

TEST_P(Dump, StopsTheJvmForNoThreadOfACrowd) {
  LiveJvm jvm(Java(jdk(), {"-Xlog:safepoint", "hangs.Crowd", "2", "10", "100"}));
  EXPECT_GT(jvm.Ask("dump")["threads"], 100);
  EXPECT_THAT(jvm.process().Out(), Not(HasSubstr("StackTrace")));
}

TEST_P(Dump, GroupsACrowdAndKeepsDeepStacksWhole) {
  const LiveJvm jvm(Java(jdk(), {"hangs.Crowd", "20", "256", "3000"}));
  const json dump = jvm.Ask("dump");
  std::map<std::string, json> threads = ThreadsByName(dump);
  EXPECT_EQ(threads["crowd-3019"]["group_size"], 3000);
  EXPECT_EQ(threads["deep-0"]["group_size"], 20);
  EXPECT_GT(threads["deep-0"]["depth"], 256);
  EXPECT_EQ(dump["complete"], true);
  EXPECT_THAT(jvm.Cli("dump").out, HasSubstr("and 2995 more: virtual, parked"));
}

TEST_P(Dump, SaysWhenTheJvmHidesThreads) {
  const LiveJvm jvm(Java(jdk(), {"-Djdk.trackAllThreads=false", "hangs.Crowd", "0", "0", "5"}));
  EXPECT_THAT(jvm.Ask("dump")["unavailable"].dump(), HasSubstr("trackAllThreads"));
}

}  // namespace
}  // namespace pinwatch::testing
