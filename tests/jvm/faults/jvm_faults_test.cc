// Whatever else goes on in the JVM, the program's output and exit status are what they are without
// the agent, and its pins are found.
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "tests/jvm/attach/live_jvm.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

constexpr int kUsualStatus = 7;

void ExpectPin(const Log& log, const std::string& thread, const std::string& reason,
               int count = 1) {
  const auto has_reason = [&](const json& pin) { return pin["reason"] == reason; };
  EXPECT_EQ(std::ranges::count_if(log.PinsOf(thread), has_reason), count) << thread << log.text();
}

void ExpectBothPins(const Log& log) {
  ExpectPin(log, "callback", "native-frame");
  ExpectPin(log, "call", "native-call");
}

int64_t CountedPins(const Log& log, const std::string& reason) {
  int64_t count = 0;
  for (const json& site : json(log.Summary()["sites"])) {
    if (site["reason"] == reason) count += site["count"].get<int64_t>();
  }
  return count;
}

class Fault : public OnEachJdk {
 protected:
  static Watched Run(Argv flags, const std::string& program, const std::string& output = "done\n",
                     int status = kUsualStatus) {
    flags.insert(flags.end(), {"faults.Faults", program});
    Watched run = RunWatched(jdk(), flags);
    EXPECT_EQ(run.exit.out, output) << run.exit.err;
    EXPECT_EQ(run.exit.status, status) << run.exit.err;
    return run;
  }
};
PINWATCH_ON_EACH_JDK(Fault);

TEST_P(Fault, TheInterpreterAndEachCollector) {
  for (const char* flag : {"-Xint", "-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseG1GC",
                           "-XX:+UseZGC", "-XX:+UseShenandoahGC", "-XX:+UseEpsilonGC"}) {
    SCOPED_TRACE(flag);
    const Argv flags = {"-XX:+UnlockExperimentalVMOptions", "-Xlog:disable", "-Xmx64m", flag};
    ExpectBothPins(Run(flags, "pin").log);
  }
}

TEST_P(Fault, FlightRecorderBesideIt) {
  ExpectBothPins(Run({"-XX:StartFlightRecording", "-Xlog:jfr+startup=off"}, "pin").log);
}

TEST_P(Fault, ADebuggerBesideIt) {
  ExpectBothPins(
      Run({"-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0"},
          "pin")
          .log);
}

TEST_P(Fault, AJavaAgentThatRetransformsClasses) {
  const TempDir dir;
  const std::string manifest =
      dir.Write("manifest", "Premain-Class: faults.Faults\nCan-Retransform-Classes: true\n");
  ASSERT_EQ(RunProcess({JdkTool(jdk(), "jar"), "-cfm", dir / "agent.jar", manifest}).status, 0);
  ExpectBothPins(Run({"-javaagent:" + dir / "agent.jar"}, "pin").log);
}

TEST_P(Fault, ASecondCopyOfTheAgentSaysSoAndStaysIdle) {
  const TempDir dir;
  std::filesystem::copy(kAgent, dir / "copy.so");
  for (const std::string& second : {std::string(kAgent), dir / "copy.so"}) {
    const Watched run =
        Run({absl::StrCat("-agentpath:", second, "=file=", dir / "second.log")}, "pin");
    ExpectBothPins(run.log);
    EXPECT_THAT(run.exit.err, ::testing::MatchesRegex("[^\n]*already loaded[^\n]*\n"));
    EXPECT_EQ(ReadFile(dir / "second.log"), "");
  }
}

TEST_P(Fault, ANativeThreadThatDetachesGetsNoWarning) { Run({}, "native-thread"); }

TEST_P(Fault, OutOfMemoryInAPinnedThread) {
  const Log log =
      Run({"-Xmx16m", "-XX:+UseSerialGC"}, "out-of-memory", "caught OutOfMemoryError\ndone\n").log;
  ExpectPin(log, "failing", "native-frame");
  ExpectBothPins(log);
}

TEST_P(Fault, StackOverflowInAPinnedThread) {
  const Log log = Run({}, "stack-overflow", "caught StackOverflowError\ndone\n").log;
  ExpectPin(log, "failing", "native-frame");
  ExpectBothPins(log);
}

TEST_P(Fault, ExceptionsPassThroughWrappedNatives) {
  const Log log =
      Run({}, "exceptions", "caught the same exception\ncaught the same exception\ndone\n").log;
  ExpectPin(log, "from-native", "native-call");
  ExpectPin(log, "from-callback", "native-frame");
}

TEST_P(Fault, NativesBeyondTheThunksAreCountedAndStillSampled) {
  const Log log = Run({}, "many-natives", "5000 calls\ndone\n").log;
  EXPECT_GE(log.Summary()["unwrapped_natives"], 5000 - 4096);
  ExpectPin(log, "last-bound", "native-call");
}

TEST_P(Fault, ClassLoadersAndTheirLibrariesStillUnload) {
  std::string output;
  for (int i = 0; i < 5; ++i) absl::StrAppend(&output, "unloaded libplugin", i, ".so\n");
  const Log log = Run({}, "unloading", output + "done\n").log;
  EXPECT_EQ(CountedPins(log, "native-call") + log.Summary().value("dropped", 0), 5)
      << log.Summary();
  EXPECT_EQ(MethodOf(log.Summary()["sites"][0]["culprit"]), "faults.Plugin.nap");
}

TEST_P(Fault, HundredsOfCarriers) {
  const Log log = Run({"-Djdk.virtualThreadScheduler.parallelism=300"}, "many-carriers").log;
  EXPECT_EQ(CountedPins(log, "native-frame"), 300) << log.Summary();
}

TEST_P(Fault, CarriersThatComeAndGo) {
  const Log log = Run({"--add-opens=java.base/java.lang=ALL-UNNAMED"}, "passing-carriers").log;
  EXPECT_EQ(CountedPins(log, "native-frame"), 1500) << log.Summary();
}

TEST_P(Fault, TheProgramCanStillConfigureTheScheduler) {
  EXPECT_EQ(CountedPins(Run({}, "own-parallelism", "5 carriers\ndone\n").log, "native-frame"), 20);
}

TEST_P(Fault, AStormIsThinnedOutAndStillCounted) {
  const Watched run =
      RunWatched(jdk(), {"-Djdk.virtualThreadScheduler.parallelism=16", "faults.Faults", "storm"},
                 "threshold=0");
  EXPECT_EQ(run.exit.status, kUsualStatus);
  const json summary = run.log.Summary();
  EXPECT_EQ(CountedPins(run.log, "native-frame"), 3000) << summary;
  EXPECT_LT(run.log.Of("pin").size(), 2000);
  EXPECT_GE(
      summary["thinned"].get<int>() + summary["dropped"].get<int>() + run.log.Of("pin").size(),
      3000);
}

TEST_P(Fault, NoProc) {
  if (!NamespacesWork()) GTEST_SKIP() << "this system allows no user namespaces";
  const TempDir dir;
  const Argv java = Java(
      jdk(), {"-Xlog:disable", AgentFlag("file=" + dir / "pins.jsonl"), "faults.Faults", "pin"});
  // Without /proc the launcher cannot find its own libraries.
  const Exit exit = RunProcess(InNamespaces("mount -t tmpfs none /proc", java),
                               {.environment = {"LD_LIBRARY_PATH=" + JdkTool(jdk(), "../lib")}});
  EXPECT_EQ(exit.out, "done\n") << exit.err;
  EXPECT_EQ(exit.status, kUsualStatus);
  const Log log = Log::Read(dir / "pins.jsonl");
  ExpectBothPins(log);
  EXPECT_THAT(log.Of("start").at(0)["unavailable"].dump(), HasSubstr("/proc"));
}

TEST_P(Fault, ExitAndHaltInMidPin) {
  for (const char* ending : {"exit", "exit-pinned", "halt"}) {
    SCOPED_TRACE(ending);
    const Log log = Run({}, ending, "ready\n", 5).log;
    ExpectPin(log, "unfinished", "native-frame");
    EXPECT_EQ(log.Summary()["final"], true);
  }
}

TEST_P(Fault, SigtermInMidPin) {
  LiveJvm jvm(Java(jdk(), {AgentFlag("file=pins.jsonl"), "faults.Faults", "stay"}));
  const Exit exit = jvm.process().Signal(SIGTERM);
  EXPECT_EQ(exit.status, 128 + SIGTERM);
  EXPECT_EQ(exit.out + exit.err, "ready\n");
  ExpectPin(jvm.ReadLog(), "unfinished", "native-frame");
  EXPECT_EQ(jvm.ReadLog().Summary()["final"], true);
}

}  // namespace
}  // namespace pinwatch::testing
