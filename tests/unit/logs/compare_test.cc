#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "tests/unit/logs/sample_log.h"

namespace pinwatch::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

json Event(const std::string& type, const json& values) {
  return {{"type", type}, {"values", values}};
}

json Pinned(double start_millis, double millis, int thread = 100) {
  return Event("jdk.VirtualThreadPinned",
               {{"startTime", TimeAt(start_millis)},
                {"duration", absl::StrCat("PT", millis / 1000, "S")},
                {"eventThread", {{"javaName", kHostileName}, {"javaThreadId", thread}}},
                {"stackTrace", nullptr}});
}

json Jvm(int pid, double start_millis) {
  return Event("jdk.JVMInformation", {{"pid", pid}, {"jvmStartTime", TimeAt(start_millis)}});
}

json Parked(int id, double millis) { return With(SamplePin(id, millis), {{"operation", "park"}}); }

std::vector<std::string> Whys(const json& list) {
  std::vector<std::string> whys;
  for (const json& entry : list) whys.push_back(entry["why"]);
  return whys;
}

class CompareTest : public SampleLogTest {
 protected:
  std::string Printed(const std::vector<json>& events) {
    return Text(json{{"recording", {{"events", events}}}}.dump(2));
  }
};

TEST_F(CompareTest, MatchesByThreadAndOverlap) {
  const json result = JsonOf(
      {"compare",
       LogOf({SampleStart(), With(Parked(1, 200), {{"end_ns", 1500 * kMs}}), Parked(2, 100)}),
       Printed({Jvm(42, 0), Pinned(1000, 99), Pinned(1400, 99), Pinned(2000, 100, 101),
                Pinned(2100, 50)})});
  ASSERT_EQ(result["both"].size(), 1);
  const json& both = result["both"][0];
  EXPECT_EQ(
      both,
      With(both, {{"duration_ns", 200 * kMs}, {"jfr_duration_ns", 198 * kMs}, {"jfr_events", 2}}));
  EXPECT_THAT(Whys(result["only_pinwatch"]), ElementsAre("unexplained"));
  EXPECT_THAT(Whys(result["only_jfr"]), ElementsAre("unexplained", "unexplained"));
}

TEST_F(CompareTest, GivesAnEventToTheParkWithinANativeCall) {
  const json call = With(SamplePin(2, 100), {{"time", TimeAt(950)}, {"end_ns", 2300 * kMs}});
  const json result = JsonOf(
      {"compare", LogOf({SampleStart(), call, Parked(1, 100)}), Printed({Pinned(999, 102)})});
  EXPECT_EQ(result["both"][0]["id"], 1);
}

TEST_F(CompareTest, ExplainsWhatOnlyOneSideSaw) {
  const auto chunk_edge = [](double millis) {
    return Event("jdk.PhysicalMemory", {{"startTime", TimeAt(millis)}});
  };
  const json result =
      JsonOf({"compare",
              LogOf({SampleStart(), SamplePin(1, 50),
                     With(Parked(2, 50), {{"operation", "monitor-enter"}}), Parked(3, 30),
                     With(Parked(4, 1000), {{"ongoing", true}}), Parked(9, 50)}),
              Printed({chunk_edge(-900), Pinned(-500, 50), Pinned(7000, 5), chunk_edge(8000)}),
              "--jfr-threshold", "40ms"});
  EXPECT_THAT(Whys(result["only_pinwatch"]),
              ElementsAre("no-jfr-event", "no-jfr-event", "under-threshold", "never-ended",
                          "outside-recording"));
  EXPECT_THAT(Whys(result["only_jfr"]), ElementsAre("outside-watch", "under-threshold"));
}

TEST_F(CompareTest, PicksTheRecordedJvmAndRefusesAnother) {
  const json start = With(SampleStart(), {{"start_ns", 1}});
  const std::string log =
      LogOf({start, SamplePin(1, 50), With(start, {{"run", "b"}, {"time", TimeAt(60'000)}})});
  EXPECT_EQ(JsonOf({"compare", log, Printed({Jvm(42, 100)})})["only_pinwatch"].size(), 1);
  EXPECT_EQ(JsonOf({"compare", log, Printed({Jvm(42, 60'100)})})["only_pinwatch"].size(), 0);
  EXPECT_THAT(RefusalOf({"compare", log, Printed({Jvm(43, 100)})}), HasSubstr("another process"));
  EXPECT_THAT(RefusalOf({"compare", log, Printed({Jvm(42, 600'000)})}),
              HasSubstr("another process"));
}

TEST_F(CompareTest, NamesWhatIsWrongWithARecording) {
  const std::string log = LogOf({SampleStart()});
  EXPECT_THAT(RefusalOf({"compare", log, dir_ / "absent"}), HasSubstr("No such file"));
  EXPECT_THAT(RefusalOf({"compare", log, log}), HasSubstr("neither a JFR recording"));
  EXPECT_THAT(RefusalOf({"compare", log, Text(std::string(100'000, '['))}),
              HasSubstr("limit of 64"));
  const Exit no_tool =
      RunCli({"compare", log, Text("FLR")}, {.environment = {"JAVA_HOME=", "PATH=/nowhere"}});
  EXPECT_THAT(no_tool.err, HasSubstr("set JAVA_HOME"));
}

TEST_F(CompareTest, UsersTextStaysText) {
  EXPECT_THAT(RunCli({"compare", LogOf(HostileRecords()), Printed({Pinned(5000, 50)})}).out,
              AllOf(HasSubstr("\\n\\x1b[31m"), Not(HasSubstr("\x1b"))));
}

}  // namespace
}  // namespace pinwatch::testing
