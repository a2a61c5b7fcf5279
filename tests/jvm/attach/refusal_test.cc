// A process that cannot be attached to gets a cause and a remedy, and no signal.
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "tests/jvm/attach/live_jvm.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

Argv Idle(int jdk, Argv flags = {}) {
  flags.insert(flags.end(), {"hangs.Crowd", "0", "0", "0"});
  return Java(jdk, flags);
}

void ExpectRefusal(const Exit& exit, const std::string& cause, const std::string& remedy) {
  EXPECT_EQ(exit.status, 2);
  EXPECT_EQ(exit.out, "");
  EXPECT_THAT(exit.err, HasSubstr(cause));
  EXPECT_THAT(exit.err, HasSubstr(remedy));
}

// SIGQUIT would have ended it, or had it print its threads.
void ExpectUnsignalled(LiveJvm& jvm) {
  const Exit exit = jvm.process().Signal(SIGTERM);
  EXPECT_EQ(exit.status, 128 + SIGTERM);
  EXPECT_EQ(exit.out, "ready\n");
}

TEST(Refusal, OfWhatIsNoProcess) {
  for (const char* command : {"attach", "detach", "why", "dump"}) {
    ExpectRefusal(RunCli({command, "99999999"}), "no process 99999999", "list the JVMs");
  }
  for (const char* pid : {"0", "-1", "12x", "self", "99999999999999999999"}) {
    ExpectRefusal(RunCli({"why", "--", pid}), "is not a process id", "list the JVMs");
  }
}

TEST(Refusal, OfAProcessThatHasEndedOrIsNoJvm) {
  Process sleeper({"sleep", "60"});
  const std::string pid = std::to_string(sleeper.pid());
  ExpectRefusal(RunCli({"why", pid}), "is not a JVM", "list the JVMs");
  EXPECT_EQ(sleeper.Signal(SIGTERM).status, 128 + SIGTERM);
  ExpectRefusal(RunCli({"why", pid}), "has ended", "list the JVMs");
}

TEST(Refusal, OfAProgramThatIsOnlyNamedJava) {
  const TempDir dir;
  fs::create_symlink("/bin/sh", dir / "java");
  LiveJvm impostor({dir / "java", "-c", "trap 'exit 9' QUIT; echo ready; sleep 60 & wait"});
  ExpectRefusal(impostor.Cli("why"), "is not a JVM", "list the JVMs");
  ExpectUnsignalled(impostor);
}

TEST(Refusal, OfAThreadIdAndOfAStoppedJvm) {
  LiveJvm jvm(Idle(25));
  std::string thread;
  for (const auto& task : fs::directory_iterator("/proc/" + jvm.pid() + "/task")) {
    if (thread.empty() && task.path().filename() != jvm.pid()) thread = task.path().filename();
  }
  ExpectRefusal(RunCli({"why", thread}), "is a thread of process " + jvm.pid(), "give that PID");
  kill(jvm.process().pid(), SIGSTOP);
  Eventually(
      [&] { return ReadFile("/proc/" + jvm.pid() + "/stat").find(") T ") != std::string::npos; });
  ExpectRefusal(jvm.Cli("why"), "is stopped", "kill -CONT");
  kill(jvm.process().pid(), SIGCONT);
  ExpectUnsignalled(jvm);
}

TEST(Refusal, OfAnotherUsersJvm) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can act as two users";
  LiveJvm jvm(Idle(25));
  const TempDir dir;
  fs::permissions(dir.path(), fs::perms::others_exec, fs::perm_options::add);
  fs::copy(kCli, dir.path());
  ExpectRefusal(RunProcess({"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups",
                            dir / "pinwatch", "why", jvm.pid()}),
                "another user", "sudo -u 'root'");
  ExpectUnsignalled(jvm);
}

TEST(Refusal, FindsFlagsWhereverTheyWereGiven) {
  const TempDir dir;
  LiveJvm from_file(Idle(25, {"@" + dir.Write("flags", "-XX:+DisableAttachMechanism")}));
  ExpectRefusal(from_file.Cli("dump"), "DisableAttachMechanism", "-agentpath");
  ExpectUnsignalled(from_file);
  LiveJvm from_environment(Idle(25, {"-XX:-UsePerfData"}),
                           {"JAVA_TOOL_OPTIONS=-XX:+DisableAttachMechanism"});
  ExpectRefusal(from_environment.Cli("dump"), "DisableAttachMechanism", "-agentpath");
  ExpectUnsignalled(from_environment);
}

TEST(Refusal, DoesNotDependOnFindingTheFlags) {
  const TempDir dir;
  LiveJvm reduced(Idle(25, {"-XX:-UsePerfData", "@" + dir.Write("reduced", "-Xrs")}));
  ExpectRefusal(reduced.Cli("why"), "does not handle SIGQUIT", "--no-signal");
  ExpectUnsignalled(reduced);
  LiveJvm closed(
      Idle(25, {"-XX:-UsePerfData", "@" + dir.Write("closed", "-XX:+DisableAttachMechanism")}));
  ExpectRefusal(closed.Cli("why", {"--timeout", "300ms"}), "did not open", "-agentpath");
  EXPECT_FALSE(fs::exists("/tmp/.attach_pid" + closed.pid()));
  EXPECT_EQ(closed.process().Signal(SIGTERM).status, 128 + SIGTERM);
}

TEST(Refusal, OfBadOptionsComesBeforeAnySignal) {
  LiveJvm jvm(Idle(25));
  ExpectRefusal(jvm.Cli("attach", {"--threshold", "5"}), "threshold=5", "such as 20ms");
  ExpectRefusal(jvm.Cli("attach", {"--file", "missing/pins.log"}), "missing/pins.log", "folder");
  ExpectRefusal(jvm.Cli("attach", {"--app", std::string(2000, 'a')}), "1024 bytes", "shorter");
  ExpectRefusal(jvm.Cli("why", {"--no-signal"}), "no attach socket", "signal");
  EXPECT_FALSE(fs::exists("/tmp/.java_pid" + jvm.pid()));
  ExpectUnsignalled(jvm);
}

class RefusalOnJdk : public OnEachJdk {};
PINWATCH_ON_EACH_JDK(RefusalOnJdk);

TEST_P(RefusalOnJdk, OfReducedSignals) {
  LiveJvm jvm(Idle(jdk(), {"-Xrs"}));
  ExpectRefusal(jvm.Cli("why"), "-Xrs", "--no-signal");
  // Without its socket, as after a cleaning of /tmp, other tools would go on to send the signal.
  ASSERT_TRUE(Eventually([&] { return fs::remove("/tmp/.java_pid" + jvm.pid()); }));
  ExpectRefusal(jvm.Cli("why", {"--no-signal"}), "no attach socket", "signal");
  ExpectUnsignalled(jvm);
}

TEST_P(RefusalOnJdk, OfDisabledDynamicAgents) {
  LiveJvm told(Idle(jdk(), {"-XX:-EnableDynamicAgentLoading"}));
  ExpectRefusal(told.Cli("attach"), "dynamic agents disabled", "-XX:+EnableDynamicAgentLoading");
  const TempDir dir;
  LiveJvm hidden(Idle(
      jdk(), {"-XX:-UsePerfData", "@" + dir.Write("flags", "-XX:-EnableDynamicAgentLoading")}));
  ExpectRefusal(hidden.Cli("attach"), "dynamic agents disabled", "-XX:+EnableDynamicAgentLoading");
  ExpectUnsignalled(hidden);
  LiveJvm watched(Idle(jdk(), {"-XX:-EnableDynamicAgentLoading", AgentFlag("")}));
  ExpectRefusal(watched.Cli("why"), "dynamic agents disabled", "read the log");
}

TEST_P(RefusalOnJdk, OfALibraryThatDoesNotLoadSaysWhatToCopy) {
  LiveJvm jvm(Idle(jdk()));
  ExpectRefusal(jvm.Cli("why", {"--agent", jvm.folder() / "absent.so"}), "absent.so", "copy ");
  ExpectUnsignalled(jvm);
}

TEST(JvmList, ShowsEachJvmWithItsNameAsText) {
  LiveJvm jvm(Java(21, {"hangs.Crowd", "0", "0", "0", "odd\x1b[2J"}));
  for (const char* command : {"attach", "detach", "why", "dump"}) {
    const Exit exit = RunCli({command});
    EXPECT_EQ(exit.status, 0);
    EXPECT_THAT(exit.out, ::testing::ContainsRegex("\n" + jvm.pid() +
                                                   " [^\n]* 21[^\n]* hangs.Crowd 0 0 0 odd.x1b"));
  }
  const nlohmann::json jvms =
      nlohmann::json::parse(RunCli({"why", "--format", "json"}).out)["jvms"];
  EXPECT_EQ(
      std::ranges::count_if(jvms, [&](const auto& j) { return j["pid"] == jvm.process().pid(); }),
      1);
  ExpectUnsignalled(jvm);
}

}  // namespace
}  // namespace pinwatch::testing
