#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/jvm.h"
#include "tests/support/paths.h"
#include "tests/unit/logs/sample_log.h"

namespace pinwatch::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class RunTest : public SampleLogTest {
 protected:
  // `before`, and then a JVM that pins once in a native call.
  static Argv Pinning(Argv before, int jdk = 25) {
    const Argv java = Java(jdk, {"cases.Cases", "jni-block"});
    before.insert(before.end(), java.begin(), java.end());
    return before;
  }

  // The report in report.json, with the count of its long native calls.
  json Report() const {
    json report = json::parse(ReadFile(report_));
    report["native_calls"] = 0;
    for (const json& site : report["sites"]) {
      if (site["reason"] == "native-call" && site["max_ns"] >= 250 * kMs)
        report["native_calls"] = site["recorded"];
    }
    return report;
  }

  const std::string report_ = dir_ / "report.json";
};

TEST_F(RunTest, PassesOnArgumentsInputAndStatus) {
  const Exit exit = RunCli({"run", "--", "sh", "-c", "cat; printf '<%s>' \"$@\"; exit 7", "sh",
                            "[a,b]", "", "--", "--help"},
                           {.input = "typed"});
  EXPECT_EQ(exit.status, 7);
  EXPECT_EQ(exit.out, "typed<[a,b]><><--><--help>");
  EXPECT_THAT(exit.err, HasSubstr("no JVM wrote a log"));
  EXPECT_EQ(RunCli({"run", "--", "sh", "-c", "kill -KILL $$"}).status, 128 + SIGKILL);
}

TEST_F(RunTest, PassesOnSignals) {
  Process run({kCli, "run", "--", "sh", "-c",
               "trap 'exit 9' TERM; echo ready; while :; do sleep 0.05; done"});
  ASSERT_TRUE(run.AwaitOutput("ready"));
  kill(run.pid(), SIGTERM);
  EXPECT_EQ(run.Wait().status, 9);
}

TEST_F(RunTest, RefusesBadUsageBeforeItRunsAnything) {
  const std::string mark = dir_ / "ran";
  EXPECT_THAT(RefusalOf({"run", "--threshold", "soon", "--", "touch", mark}),
              HasSubstr("threshold"));
  EXPECT_THAT(RefusalOf({"run", "--app", "a -Xmx1m", "--", "touch", mark}), HasSubstr("app"));
  EXPECT_FALSE(fs::exists(mark));
  EXPECT_THAT(RefusalOf({"run"}), HasSubstr("give the command"));
  EXPECT_THAT(RefusalOf({"run", "--", dir_ / "absent"}), HasSubstr("No such file"));
}

TEST_F(RunTest, WatchesEveryJvmKeepsTheUsersOptionsAndLeavesNoFiles) {
  const TempDir scratch;
  const Exit exit =
      RunCli(Pinning({"run", "-o", report_, "--", "sh", "-c", "\"$@\" && \"$@\"", "sh"}),
             {.environment = {"JAVA_TOOL_OPTIONS=-Dmine='a b'", "TMPDIR=" + scratch.path()}});
  EXPECT_EQ(exit.out, "done\ndone\n");
  EXPECT_THAT(exit.err, HasSubstr("-Dmine='a b' -agentpath:"));
  EXPECT_EQ(Report()["runs"].size(), 2);
  EXPECT_EQ(Report()["native_calls"], 2);
  EXPECT_TRUE(fs::is_empty(scratch.path()));
}

TEST_F(RunTest, WorksFromAwkwardPathsAndReportsThisRunOnly) {
  const fs::path folder = dir_ / "a b,c=d'e\"[1]%41";
  fs::create_directory(folder);
  for (const fs::path program : {kCli, kAgent}) fs::copy(program, folder / program.filename());
  for (int time = 0; time < 2; ++time) {
    const Exit exit =
        RunProcess(Pinning({folder / "pinwatch", "run", "--file", "x y,z=[2]-%p.jsonl", "-o",
                            report_, "--", "env", "-C", "/"}),
                   {.environment = {"TMPDIR=" + folder.string()}, .directory = folder});
    ASSERT_EQ(exit.status, 0) << exit.err;
    EXPECT_EQ(Report()["native_calls"], 1);
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 4);
}

TEST_F(RunTest, MakesFoldersOrRefusesBeforeTheCommandRuns) {
  const std::string ran = dir_ / "ran";
  for (const char* flag : {"-o", "--file"}) {
    EXPECT_THAT(RefusalOf({"run", flag, Text("") + "/in-a-file", "--", "touch", ran}),
                HasSubstr("in-a-file"));
  }
  EXPECT_FALSE(fs::exists(ran));
  EXPECT_EQ(
      RunCli({"run", "--file", dir_ / "new/pins.jsonl", "--", "test", "-d", dir_ / "new"}).status,
      0);
}

TEST_F(RunTest, SaysWhenTheUsersOptionsHaveTheAgentAlready) {
  const Exit exit =
      RunCli({"run", "--", "true"}, {.environment = {"JAVA_TOOL_OPTIONS=" + AgentFlag("")}});
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(exit.err, HasSubstr("already loads the agent"));
}

TEST_F(RunTest, SaysWhenAJvmCannotBeWatched) {
  const std::string log = dir_ / "pins.jsonl";
  const Exit exit = RunCli({"run", "--file", log, "--", JdkTool(17, "java"), "-version"});
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(exit.out, HasSubstr("not watching"));
  EXPECT_THAT(RefusalOf({"check", log}), HasSubstr("not watching"));
}

TEST_F(RunTest, ItsLogFailsTheGateUntilItIsInTheBaseline) {
  for (const int jdk : {21, 25}) {
    ASSERT_EQ(RunCli(Pinning({"run", "--file", dir_ / (std::to_string(jdk) + ".jsonl"), "--"}, jdk))
                  .status,
              0);
  }
  const std::string baseline = dir_ / "baseline";
  const auto check = [&](const std::string& log, Argv flags) {
    flags.insert(flags.begin(), {"check", dir_ / log, "--max-warmup", "1m"});
    return RunCli(flags).status;
  };
  EXPECT_EQ(check("21.jsonl", {}), 1);
  EXPECT_EQ(check("21.jsonl", {"--write-baseline", baseline}), 0);
  EXPECT_EQ(check("25.jsonl", {"--baseline", baseline}), 0);
}

}  // namespace
}  // namespace pinwatch::testing
