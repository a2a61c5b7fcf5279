// What a user who adds -agentpath sees.
#include <csignal>
#include <regex>

#include "absl/strings/str_split.h"
#include "tests/jvm/pins/pin_test.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

std::vector<std::string> Lines(const std::string& text) {
  return absl::StrSplit(text, '\n', absl::SkipEmpty());
}

std::vector<std::string> Captures(const std::string& text, const std::string& pattern) {
  std::vector<std::string> found;
  const std::regex regex(pattern);
  for (std::sregex_iterator match(text.begin(), text.end(), regex), end; match != end; ++match) {
    found.push_back((*match)[1]);
  }
  return found;
}

using TheLog = OnEachJdk;
PINWATCH_ON_EACH_JDK(TheLog);

TEST_P(TheLog, TellsAPersonWhatToChangeOnStandardError) {
  const Exit exit =
      RunProcess(Java(jdk(), {AgentFlag("threshold=200ms"), "cases.Cases", "callback-sleep"}));
  EXPECT_EQ(exit.out, "done\n");
  EXPECT_THAT(Lines(exit.err).front(),
              AllOf(HasSubstr("2 carriers"), HasSubstr("threshold=200ms stall=200ms")));
  EXPECT_THAT(
      exit.err,
      ContainsRegex(
          "\"callback-sleep\" #[0-9]+ kept its carrier .* for [0-9.]+ m?s: it sleeps "
          ".*PinLib.callBack.\n  Change cases.NativeCases.callBack.NativeCases.java:[0-9]+.: Do"));
  EXPECT_THAT(exit.err,
              HasSubstr("\tat pinwatch.pinlib.PinLib.callBack(Native Method)  <== culprit\n"));
  EXPECT_THAT(
      exit.err,
      ContainsRegex(
          "CPU: process [0-9.]+ s, collector [0-9.]+ s .[0-9.]+%., agent [0-9.]+ s .[0-9.]+%.\n"));
  EXPECT_THAT(exit.err, ContainsRegex("SUMMARY: .*\n +1. [^\n]* in 1 pin, [^\n]*native-frame"));
}

TEST_P(TheLog, HasALastingPinOnDiskWhenTheJvmIsKilled) {
  const TempDir dir;
  Process jvm(
      Java(jdk(), {AgentFlag("live=100ms,file=" + dir / "%p.jsonl,file=" + dir / "text.log"),
                   "programs.Holds", "forever"}));
  const std::string path = dir / (std::to_string(jvm.pid()) + ".jsonl");
  const auto ages = [&] {
    return Captures(ReadFile(path), R"("duration_ns":(\d+)[^\n]{0,60}native-frame)");
  };
  ASSERT_TRUE(Eventually([&] { return ages().size() >= 3; }));
  jvm.Signal(SIGKILL);

  EXPECT_GE(std::stoll(ages()[2]), std::stoll(ages()[0]) * 3);
  const std::vector<json> pins = WithoutIncidentalPins(Log::Read(path).Of("pin"));
  ASSERT_EQ(pins.size(), 1);
  EXPECT_EQ(pins[0]["ongoing"], true);
  EXPECT_EQ(pins[0]["thread"]["name"], "</b>\"x\"\n\x1b[2J\U0001f600");
  EXPECT_THAT(ReadFile(dir / "text.log"), AllOf(HasSubstr("\"</b>\"x\"\\n\\x1b[2J\U0001f600\""),
                                                HasSubstr("so far"), Not(HasSubstr("\x1b"))));
}

TEST_P(TheLog, KeepsTheClockOfXlog) {
  const Watched run =
      RunWatched(jdk(), {"-Xlog:class+load:stdout:uptimenanos", "programs.Holds", "two-sites"});
  const std::vector<std::string> bounds =
      Captures(run.exit.out, R"(\[(\d+)ns\] programs.Holds.(Before|After) )");
  ASSERT_EQ(bounds.size(), 2);
  const json pin = WithoutIncidentalPins(run.log.Of("pin")).at(0);
  EXPECT_GE(pin["start_ns"], std::stoll(bounds[0]));
  EXPECT_LE(pin["end_ns"], std::stoll(bounds[1]));
}

TEST_P(TheLog, TakesTheApplicationsPackagesFromTheOption) {
  const Watched run = RunWatched(jdk(), {"cases.Cases", "jni-block"}, "app=tasks");
  EXPECT_EQ(WithoutIncidentalPins(run.log.PinsOf("jni-block")).at(0)["caller"]["class"],
            "tasks.Task");
}

TEST_P(TheLog, GoesToStandardErrorIfItsFileCannotBeOpened) {
  const Exit exit =
      RunProcess(Java(jdk(), {AgentFlag("file=/nowhere/pins.log"), "cases.Cases", "jni-block"}));
  EXPECT_EQ(exit.out, "done\n");
  EXPECT_THAT(Lines(exit.err).front(), HasSubstr("/nowhere/pins.log: No such file or directory"));
  EXPECT_THAT(exit.err, HasSubstr("(native-call)"));
}

TEST_P(TheLog, IsOneLineForABadOption) {
  const Exit exit = RunProcess(Java(jdk(), {AgentFlag("threshold=5"), "cases.Cases", "list"}));
  EXPECT_EQ(exit.status, 1);
  EXPECT_EQ(exit.out, "");
  EXPECT_THAT(Lines(exit.err),
              ElementsAre(AllOf(HasSubstr("threshold=5"), HasSubstr("ms, s or m"))));
}

TEST(Jdk17, RunsUnwatchedAfterOneLine) {
  const TempDir dir;
  for (const std::string& options : {std::string(), "file=" + dir / "pins.jsonl"}) {
    const Exit exit = RunProcess({JdkTool(17, "java"), AgentFlag(options), "--version"});
    EXPECT_EQ(exit.status, 0);
    EXPECT_THAT(exit.out, HasSubstr(" 17"));
    EXPECT_THAT(Lines(exit.err), ElementsAre(HasSubstr("no virtual threads")));
  }
  EXPECT_EQ(Log::Read(dir / "pins.jsonl").Of("start").at(0)["watching"], false);
}

TEST(TheLibrary, NeedsOnlyTheCLibraryAndExportsOnlyItsEntryPoints) {
  EXPECT_THAT(Captures(RunProcess({"nm", "-D", "--defined-only", kAgent}).out, R"( \w (\S+))"),
              UnorderedElementsAre("Agent_OnLoad", "Agent_OnAttach", "JNI_OnLoad"));
  const std::vector<std::string> needed =
      Captures(RunProcess({"readelf", "-d", kAgent}).out, R"(NEEDED.*\[(.*)\])");
  EXPECT_THAT(needed, ::testing::Contains(StartsWith("libc.so")));
  EXPECT_THAT(needed, Each(ContainsRegex("^(lib(c|m|dl|rt|pthread)\\.so|ld-linux)")));
}

}  // namespace
}  // namespace pinwatch::testing
