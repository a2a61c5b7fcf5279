#include <gmock/gmock.h>

#include <set>

#include "absl/strings/str_cat.h"
#include "tests/support/jvm.h"
#include "tests/unit/logs/sample_log.h"

namespace pinwatch::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

std::set<std::string> Threads(const json& pins) {
  std::set<std::string> names;
  for (const json& pin : pins) names.insert(pin["thread"]["name"].get<std::string>());
  return names;
}

class JfrTest : public SampleLogTest, public ::testing::WithParamInterface<int> {
 protected:
  // Leaves NAME.jsonl and NAME.jfr.
  void Record(const std::string& name, const std::string& jfr_settings) {
    const Exit exit = RunProcess(Java(
        GetParam(),
        {AgentFlag("file=" + dir_ / (name + ".jsonl")),
         absl::StrCat("-XX:StartFlightRecording=filename=", dir_ / name, ".jfr,", jfr_settings),
         "cases.Cases", "class-init"}));
    ASSERT_EQ(exit.status, 0) << exit.err;
  }
};

TEST_P(JfrTest, NoPinningCaseIsSeenByJfrAlone) {
  Argv arguments = {"run", "--jfr", "-o", dir_ / "report.json", "--"};
  for (const std::string& word : Java(GetParam(), {"cases.Cases", "all"}))
    arguments.push_back(word);
  const Exit exit = RunCli(arguments, {.deadline = 4 * kDeadline});
  ASSERT_EQ(exit.status, 0) << exit.err;
  EXPECT_EQ(exit.out, "done\n");
  json report = json::parse(ReadFile(dir_ / "report.json"));
  const json comparison = report["comparisons"][0];
  ASSERT_TRUE(comparison.is_object()) << report["notes"];
  // On a loaded machine the OS stretches brief waits past the threshold; the cases block for 300
  // ms.
  for (const json& pin : comparison["only_jfr"]) EXPECT_LT(pin["duration_ns"], 150 * kMs) << pin;
  EXPECT_THAT(Threads(comparison["both"]),
              IsSupersetOf({"class-init", "class-load", "callback-deep"}));
  EXPECT_THAT(Threads(comparison["only_pinwatch"]), IsSupersetOf({"jni-block", "ffm-downcall"}));
  for (const json& pin : comparison["only_pinwatch"]) {
    EXPECT_FALSE(pin["why"] == "unexplained" && pin["duration_ns"] > 150 * kMs) << pin;
  }
}

TEST_P(JfrTest, ReadsTheRecordingsSettingsAndProcess) {
  Record("slow", "jdk.VirtualThreadPinned#threshold=100s");
  Record("off", "jdk.VirtualThreadPinned#enabled=false");
  const json comparison = JsonOf({"compare", dir_ / "slow.jsonl", dir_ / "slow.jfr"});
  EXPECT_EQ(comparison["jfr_threshold_ns"], 100'000 * kMs);
  EXPECT_THAT(comparison["only_pinwatch"].dump(), HasSubstr("under JFR's threshold of 100 s"));
  EXPECT_THAT(RefusalOf({"compare", dir_ / "off.jsonl", dir_ / "off.jfr"}),
              HasSubstr("VirtualThreadPinned off"));
  EXPECT_THAT(RefusalOf({"compare", dir_ / "off.jsonl", dir_ / "slow.jfr"}),
              HasSubstr("another process"));
  const std::string cut = dir_.Write("cut.jfr", ReadFile(dir_ / "slow.jfr").substr(0, 1000));
  EXPECT_THAT(RefusalOf({"compare", dir_ / "slow.jsonl", cut}), HasSubstr("jfr cannot read"));
}

INSTANTIATE_TEST_SUITE_P(Jdk, JfrTest, ::testing::ValuesIn(kJdks),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace pinwatch::testing
