#include <gmock/gmock.h>

#include <csignal>
#include <deque>
#include <filesystem>

#include "tests/jvm/attach/live_jvm.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

Argv Steady(int jdk, Argv flags = {}) {
  flags.insert(flags.end(), {"faults.Faults", "steady"});
  return Java(jdk, flags);
}

class Attach : public OnEachJdk {};
PINWATCH_ON_EACH_JDK(Attach);

TEST_P(Attach, AndDetachAnyNumberOfTimes) {
  LiveJvm jvm(Steady(jdk()));
  EXPECT_THAT(jvm.Cli("detach").err, HasSubstr("not watching"));
  std::vector<std::pair<std::string, std::string>> finished;
  for (const char* name : {"first.jsonl", "odd, name=\"é\".jsonl", "third.jsonl"}) {
    const Exit attached = jvm.Cli("attach", {"--file", name, "--threshold", "5ms"});
    ASSERT_EQ(attached.status, 0) << attached.err;
    const Exit again = jvm.Cli("attach");
    EXPECT_EQ(again.status, 2);
    EXPECT_THAT(again.err, HasSubstr("already watching"));
    ASSERT_TRUE(jvm.AwaitRecords("pin", name, 4));
    ASSERT_EQ(jvm.Cli("detach").status, 0);

    const Log log = jvm.ReadLog(name);
    EXPECT_EQ(log.Of("start").at(0)["options"]["threshold"], "5ms");
    EXPECT_EQ(log.Summary()["sites"][0]["reason"], "native-frame");
    EXPECT_EQ(MethodOf(log.Summary()["sites"][0]["culprit"]), "pinwatch.pinlib.PinLib.callBack");
    EXPECT_EQ(log.lines().back()["final"], true);
    finished.emplace_back(name, log.text());
  }
  jvm.StopSteady();
  for (const auto& [name, text] : finished) EXPECT_EQ(jvm.ReadLog(name).text(), text);
}

TEST_P(Attach, ThroughJcmd) {
  LiveJvm jvm(Steady(jdk()));
  for (const char* options : {"\"file=pins.jsonl,threshold=5ms\"", "\"request=stop\""}) {
    const Exit exit =
        RunProcess({JdkTool(jdk(), "jcmd"), jvm.pid(), "JVMTI.agent_load", kAgent, options});
    ASSERT_THAT(exit.out, HasSubstr("return code: 0"));
    ASSERT_TRUE(jvm.AwaitRecords("pin"));
  }
  EXPECT_EQ(jvm.ReadLog().Summary()["final"], true);
  jvm.StopSteady();
}

TEST_P(Attach, WhyAndDumpLeaveARunningLogAlone) {
  const TempDir elsewhere;
  fs::copy(kAgent, elsewhere / "renamed.so");
  LiveJvm jvm(Steady(jdk(), {"-agentpath:" + elsewhere / "renamed.so" + "=file=pins.jsonl"}));
  EXPECT_TRUE(jvm.Ask("why").contains("verdict"));
  EXPECT_EQ(jvm.Ask("dump")["complete"], true);
  EXPECT_THAT(jvm.Cli("attach").err, HasSubstr("already watching"));
  EXPECT_TRUE(jvm.AwaitRecords("pin", "pins.jsonl", jvm.ReadLog().Of("pin").size() + 4));
  jvm.StopSteady();
  EXPECT_EQ(jvm.ReadLog().Of("start").size(), 1);
}

TEST_P(Attach, ToAnAgentLoadedAtStartAddsNoWarning) {
  LiveJvm jvm(Steady(jdk(), {AgentFlag("file=pins.jsonl")}));
  const Exit exit = jvm.Cli("why");
  EXPECT_THAT(exit.out, HasSubstr("Verdict")) << exit.err;
  EXPECT_EQ(jvm.StopSteady().err, "");
}

TEST(AttachFor, ADurationAndAFileReturnsAndTheAgentStopsByItself) {
  LiveJvm jvm(Steady(25));
  ASSERT_EQ(jvm.Cli("attach", {"--file", "pins-%p.jsonl", "--duration", "300ms"}).status, 0);
  const std::string name = "pins-" + jvm.pid() + ".jsonl";
  ASSERT_TRUE(jvm.AwaitRecords("summary", name));
  EXPECT_THAT(jvm.Cli("detach").err, HasSubstr("not watching"));
  EXPECT_EQ(jvm.Cli("attach", {"--file", "again.jsonl"}).status, 0);
  jvm.StopSteady();
}

TEST(AttachFor, ADurationAlonePrintsTheLog) {
  LiveJvm jvm(Steady(25));
  const Exit text = jvm.Cli("attach", {"--duration", "300ms"});
  EXPECT_EQ(text.status, 0) << text.err;
  EXPECT_THAT(text.out, AllOf(HasSubstr("watching pid " + jvm.pid()), HasSubstr("SUMMARY")));
  const Exit lines = jvm.Cli("attach", {"--duration", "300ms", "--format", "jsonl"});
  EXPECT_EQ(Log(lines.out).Summary()["final"], true) << lines.err;
  jvm.StopSteady();
}

TEST(AttachFor, ADurationEndsEarlyOnASignalOrWithTheJvm) {
  LiveJvm jvm(Steady(25));
  const Argv follow = {kCli, "attach", jvm.pid(), "--duration", "10m"};
  Process interrupted(follow);
  ASSERT_TRUE(interrupted.AwaitOutput("PIN"));
  const Exit exit = interrupted.Signal(SIGTERM);
  EXPECT_EQ(exit.status, 0) << exit.err;
  EXPECT_THAT(exit.out, HasSubstr("SUMMARY"));

  Process outlived(follow);
  ASSERT_TRUE(outlived.AwaitOutput("PIN"));
  jvm.process().Signal(SIGKILL);
  EXPECT_THAT(outlived.Wait().err, HasSubstr("no summary"));
}

TEST(AttachTo, AJvmWithReducedSignalsThroughItsSocket) {
  LiveJvm jvm(Steady(25, {"-Xrs"}));
  ASSERT_TRUE(Eventually([&] { return fs::exists("/tmp/.java_pid" + jvm.pid()); }));
  EXPECT_THAT(jvm.Cli("why", {"--no-signal"}).out, HasSubstr("Verdict"));
  jvm.StopSteady();
}

TEST(AttachTo, AJvmWhoseSocketWasCleanedAway) {
  LiveJvm jvm(Steady(25));
  jvm.Ask("why");
  ASSERT_TRUE(fs::remove("/tmp/.java_pid" + jvm.pid()));
  EXPECT_TRUE(jvm.Ask("why").contains("verdict"));
  jvm.StopSteady();
}

TEST(AttachTo, OneJvmFromSeveralCommandsAtOnce) {
  LiveJvm jvm(Steady(25));
  std::deque<Process> commands;
  for (int i = 0; i < 4; ++i) commands.emplace_back(Argv{kCli, "dump", jvm.pid()});
  for (Process& command : commands) EXPECT_EQ(command.Wait().status, 0) << command.Err();
  jvm.StopSteady();
}

TEST(AttachTo, AJdkWithoutVirtualThreadsSaysSo) {
  const TempDir dir;
  const std::string program = dir.Write("Old.java", R"(class Old {
    public static void main(String[] a) throws Exception {
      System.out.println("ready");
      Thread.sleep(600_000);
    }
  })");
  LiveJvm jvm({JdkTool(17, "java"), program});
  for (const char* command : {"attach", "why", "dump"}) {
    const Exit exit = jvm.Cli(command);
    EXPECT_EQ(exit.status, 2);
    EXPECT_THAT(exit.err, HasSubstr("virtual threads"));
  }
  EXPECT_EQ(jvm.process().Signal(SIGTERM).status, 128 + SIGTERM);
}

}  // namespace
}  // namespace pinwatch::testing
