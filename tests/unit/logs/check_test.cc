#include <gmock/gmock.h>

#include "tests/unit/logs/sample_log.h"

namespace pinwatch::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class CheckTest : public SampleLogTest {
 protected:
  int Check(std::vector<json> records, Argv flags = {}) {
    records.insert(records.begin(), SampleStart());
    flags.insert(flags.begin(), {"check", LogOf(records)});
    return RunCli(flags).status;
  }

  Argv Accepting(const std::string& entries) {
    return {"--baseline", Text("pinwatch-baseline 1\n" + entries)};
  }

  static json Warmup(int id, double millis) {
    return With(SamplePin(id, millis), {{"reason", "class-init"}});
  }

  const json ongoing_ = {{"ongoing", true}};
  const json dropped_ = With(SampleSummary({}), {{"dropped", 1}});
};

TEST_F(CheckTest, FailsOnPinsAndDeadlocksOnly) {
  EXPECT_EQ(Check({}), 0);
  EXPECT_EQ(Check({SamplePin(1, 30)}), 1);
  EXPECT_EQ(Check({With(SamplePin(1, 1000), ongoing_)}), 1);
  EXPECT_EQ(Check({SampleStarvation(1, "deadlock", {})}, {"--max-count", "9"}), 1);
  EXPECT_EQ(Check({With(SamplePin(1, 900), {{"type", "busy"}}), SampleStarvation(2, "busy", {})}),
            0);
}

TEST_F(CheckTest, CountsShortPinsOnRequest) {
  const json summary = SampleSummary({SampleSite("load", 9, 9, 1)});
  EXPECT_EQ(Check({summary}), 0);
  EXPECT_EQ(Check({summary}, {"--short"}), 1);
}

TEST_F(CheckTest, CannotPassOnLogsWithBlindSpots) {
  EXPECT_THAT(RefusalOf({"check", dir_ / "absent"}), HasSubstr("No such file"));
  EXPECT_THAT(RefusalOf({"check", LogOf({SampleStart()}), Text("")}), HasSubstr("is empty"));
  EXPECT_THAT(RefusalOf({"check", LogOf({With(SampleStart(), {{"watching", false}})})}),
              HasSubstr("not watching"));
  EXPECT_THAT(RefusalOf({"check", LogOf({SampleStart(), dropped_})}),
              HasSubstr("dropped 1 record"));
  EXPECT_EQ(Check({With(SamplePin(1, 30), {{"duration_ns", -1}})}), 2);
  EXPECT_EQ(Check({SamplePin(1, 30), dropped_}), 1);
}

TEST_F(CheckTest, CannotPassWhereAPinsRecordIsTornOrInAnotherFile) {
  const json summary = SampleSummary({SampleSite("load", 1, 300, 300)});
  EXPECT_THAT(RefusalOf({"check", LogOf({SampleStart(), summary})}), HasSubstr("rotated files"));
  const std::string torn =
      Lines({SampleStart()}) + "{\"type\":\"pin\",\"ru\n" + Lines({SampleSummary({})});
  EXPECT_THAT(RefusalOf({"check", Text(torn)}), HasSubstr("line 2"));
}

TEST_F(CheckTest, HoldsShortWarmupToItsBudgetOnRequest) {
  const json summary = SampleSummary({With(SampleSite("load", 100, 1500, 15), {{"warmup", true}})});
  EXPECT_EQ(Check({summary}), 0);
  EXPECT_EQ(Check({summary}, {"--short"}), 1);
  EXPECT_EQ(Check({summary}, {"--short", "--max-warmup", "2s"}), 0);
}

TEST_F(CheckTest, KeepsToBudgets) {
  const std::vector<json> pins = {SamplePin(1, 30), SamplePin(2, 50, "save")};
  EXPECT_EQ(Check(pins, {"--max-count", "2", "--max-total", "80ms", "--max-duration", "50ms"}), 0);
  EXPECT_EQ(Check(pins, {"--max-count", "1"}), 1);
  EXPECT_EQ(Check(pins, {"--max-total", "79ms"}), 1);
  EXPECT_EQ(Check(pins, {"--max-count", "2", "--max-duration", "49ms"}), 1);
}

TEST_F(CheckTest, CountsPinsThatAStormLeftWithoutRecords) {
  const json summary = With(SampleSummary({SampleSite("load", 100, 3000, 30)}), {{"thinned", 99}});
  EXPECT_EQ(Check({SamplePin(1, 30), summary}, {"--max-count", "99"}), 1);
  EXPECT_EQ(Check({summary}), 1);
}

TEST_F(CheckTest, GivesEachJvmsWarmupABudgetOfItsOwn) {
  EXPECT_EQ(Check({Warmup(1, 600), With(Warmup(2, 600), {{"run", "b"}})}), 0);
  EXPECT_EQ(Check({Warmup(1, 600), Warmup(2, 600)}), 1);
  EXPECT_EQ(Check({Warmup(1, 600), Warmup(2, 600)}, {"--max-warmup", "2s"}), 0);
  EXPECT_EQ(Check({With(SamplePin(1, 30), {{"warmup", true}})}), 0);
  EXPECT_EQ(
      Check({With(SamplePin(1, 2000), {{"warmup", true}}), SamplePin(2, 30)}, {"--max-count", "1"}),
      1);
  EXPECT_EQ(Check({With(Warmup(1, 30), {{"warmup", false}})}), 1);
  EXPECT_EQ(Check({With(Warmup(1, 500), ongoing_)}), 1);
}

TEST_F(CheckTest, BaselineSurvivesNewLinesAndLambdaNumbers) {
  const auto at = [](const std::string& class_name, const std::string& method, int line) {
    return With(SamplePin(line, 30), {{"caller", SampleFrame(class_name, method, line)}});
  };
  const std::string path = dir_ / "baseline";
  EXPECT_EQ(Check({at("b.B$1", "lambda$load$0", 1), at("a.A$$Lambda/0x00007f01", "a #1 test", 2),
                   Warmup(3, 30)},
                  {"--write-baseline", path}),
            0);
  EXPECT_THAT(
      ReadFile(path),
      ::testing::EndsWith("it.\nnative-call org.db.Native.step a.A$$Lambda.a\\x20\\x231\\x20test\n"
                          "native-call org.db.Native.step b.B$N.lambda$load$N\n"));
  EXPECT_EQ(Check({at("b.B$2", "lambda$load$17", 5), at("a.A$$Lambda/0x00007fff", "a #1 test", 6)},
                  {"--baseline", path}),
            0);
  EXPECT_EQ(Check({at("b.B$1", "lambda$save$0", 1)}, {"--baseline", path}), 1);
}

TEST_F(CheckTest, BaselineTakesPatternsAndBudgets) {
  const std::vector<json> pins = {SamplePin(1, 30), SamplePin(2, 30, "save")};
  EXPECT_EQ(Check(pins, Accepting("\r\n *\torg.db.*  *  # known\r\n")), 0);
  EXPECT_EQ(Check(pins, Accepting("monitor org.db.* *\n")), 1);
  EXPECT_EQ(Check(pins, Accepting("* * * max-count=2 max-total=60ms")), 0);
  EXPECT_EQ(Check(pins, Accepting("* * * max-count=1")), 1);
  EXPECT_EQ(Check(pins, Accepting("* * *\n* * com.example.Store.save max-duration=29ms")), 1);
  EXPECT_EQ(Check({SamplePin(1, 30), dropped_}, Accepting("* * *")), 2);
}

TEST_F(CheckTest, WritingABaselineLosesNothing) {
  const std::string kept = "monitor a.B.c - max-total=1500ms  # until JDK 25\n";
  const std::string path = Accepting(kept).back();
  EXPECT_EQ(Check({SamplePin(1, 30)}, {"--write-baseline", path}), 0);
  EXPECT_THAT(ReadFile(path), HasSubstr(kept + "native-call org.db.Native.step"));
  const std::string other = Text("precious\n");
  EXPECT_EQ(Check({SamplePin(1, 30)}, {"--write-baseline", other}), 2);
  EXPECT_EQ(ReadFile(other), "precious\n");
}

TEST_F(CheckTest, NamesWhatIsWrongWithABaseline) {
  const std::string log = LogOf({SampleStart()});
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "is empty"},
           {"pinwatch-baseline 2\n", "version 2"},
           {"pinwatch-baseline 1\r# all\r* * *\r", "LF or CRLF"},
           {"pinwatch-baseline 1\njni a b\n", "unknown reason \"jni\""},
           {"pinwatch-baseline 1\n\nmonitor a\n", "line 3 of"},
           {"pinwatch-baseline 1\nmonitor a b max-total=5\n", "max-total=5"}}) {
    EXPECT_THAT(RefusalOf({"check", log, "--baseline", Text(text)}), HasSubstr(message));
  }
}

TEST_F(CheckTest, WritesJunitXmlInWhichUsersTextStaysText) {
  const Exit exit = RunCli({"check", LogOf(HostileRecords()), "--junit", dir_ / "junit.xml"});
  EXPECT_EQ(exit.status, 1);
  EXPECT_THAT(exit.out, AllOf(HasSubstr("\\x1b[31m"), Not(HasSubstr("\x1b"))));
  const auto query = [&](const std::string& xpath) {
    return RunProcess({"xmllint", "--xpath", xpath, dir_ / "junit.xml"}).out;
  };
  EXPECT_EQ(
      query("concat(/testsuite/@failures, count(//failure), /testsuite/@tests, count(//testcase))"),
      "2233\n");
  EXPECT_THAT(query("string(//testcase[3]/failure)"),
              HasSubstr("\"</script><b>\"x\"\\n\\x1b[31m\U0001F9F5\" #100"));
}

}  // namespace
}  // namespace pinwatch::testing
