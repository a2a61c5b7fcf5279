#include <filesystem>

#include "absl/strings/str_cat.h"
#include "tests/jvm/attach/live_jvm.h"

namespace pinwatch::testing {
namespace {

// Of threads or descriptors.
int64_t CountOf(const LiveJvm& jvm, std::string_view kind) {
  return std::distance(
      std::filesystem::directory_iterator(absl::StrCat("/proc/", jvm.pid(), "/", kind)), {});
}

class Churn : public OnEachJdk {};
PINWATCH_ON_EACH_JDK(Churn);

TEST_P(Churn, AHundredAttachesAndDetachesUnderLoad) {
  constexpr int kRounds = 100;
  constexpr int kJvmsOwnGrowth = 20;  // It starts compiler and collector threads on demand.
  LiveJvm jvm(Java(jdk(), {"faults.Faults", "steady"}));
  const int64_t threads = CountOf(jvm, "task");
  const int64_t descriptors = CountOf(jvm, "fd");
  for (int round = 0; round < kRounds; ++round) {
    const std::string name = absl::StrCat(round, ".jsonl");
    const Exit attached = jvm.Cli("attach", {"--file", name});
    ASSERT_EQ(attached.status, 0) << round << attached.err << jvm.process().Out();
    if (round % 10 == 9) {
      ASSERT_TRUE(jvm.AwaitRecords("pin", name)) << round;
      EXPECT_EQ(jvm.Ask("dump")["complete"], true);
    }
    const Exit detached = jvm.Cli("detach");
    ASSERT_EQ(detached.status, 0) << round << detached.err << jvm.process().Out();
    EXPECT_EQ(jvm.ReadLog(name).Summary()["final"], true) << round;
  }
  EXPECT_LT(CountOf(jvm, "task"), threads + kJvmsOwnGrowth);
  EXPECT_LT(CountOf(jvm, "fd"), descriptors + kJvmsOwnGrowth);
  jvm.StopSteady();
}

}  // namespace
}  // namespace pinwatch::testing
