// The hook on native methods, against awkward natives and a real library.
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/jvm/pins/pin_test.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

using NativeHook = OnEachJdk;
PINWATCH_ON_EACH_JDK(NativeHook);

TEST_P(NativeHook, LeavesArgumentsResultsErrnoAndExceptionsAlone) {
  const Argv program = {"programs.Signatures", absl::StrCat(kBuildDir, "/libsignatures.so")};
  const Watched run = RunWatched(jdk(), program);
  EXPECT_THAT(run.exit.out, EndsWith(" 20000 0 50 -100000\n")) << run.exit.err;
  EXPECT_EQ(run.exit.out, RunProcess(Java(jdk(), program)).out);
  for (const char* method : {"mix", "halve", "fail"}) {
    EXPECT_EQ(SiteOf(run.log, "native-call", absl::StrCat("programs.Signatures.", method))["count"],
              20'000)
        << method;
  }
  const json registered = SiteOf(run.log, "native-call", "programs.Signatures.registered");
  EXPECT_GE(registered["max_ns"], 100 * kMillisecond);
  EXPECT_EQ(registered["estimated"], false);
}

TEST(Sqlite, ALongQueryIsAPinThatTheJdkDoesNotReport) {
  const std::string libraries =
      "/usr/lib/jni:/usr/lib/x86_64-linux-gnu/jni:/usr/lib/aarch64-linux-gnu/jni";
  const TempDir dir;
  const Watched run = RunWatched(
      25, {"-cp", absl::StrCat(kBuildDir, "/test-classes:/usr/share/java/sqlite-jdbc.jar"),
           "-Djava.library.path=" + libraries, "-Djdk.tracePinnedThreads=full",
           "-Xlog:jfr+startup=off", "-XX:-CheckJNICalls",
           "-XX:StartFlightRecording:filename=" + dir / "run.jfr", "programs.Query"});
  ASSERT_EQ(run.exit.out, "2000000\n") << run.exit.err;

  const std::vector<json> pins = WithoutIncidentalPins(run.log.PinsOf("query"));
  ASSERT_EQ(pins.size(), 1) << run.log.text();
  EXPECT_EQ(pins[0]["reason"], "native-call");
  EXPECT_EQ(MethodOf(pins[0]["culprit"]), "org.sqlite.core.NativeDB.step");
  EXPECT_EQ(MethodOf(pins[0]["caller"]), "programs.Query.count");
  const std::vector<std::string> source = absl::StrSplit(
      ReadFile(absl::StrCat(kSourceDir, "/tests/java/pins/programs/Query.java")), '\n');
  EXPECT_THAT(source.at(pins[0]["caller"]["line"].get<int>() - 1), HasSubstr("The line to change"));

  const Exit events = RunProcess(
      {JdkTool(25, "jfr"), "print", "--events", "jdk.VirtualThreadPinned", dir / "run.jfr"});
  EXPECT_EQ(events.status, 0);
  EXPECT_THAT(events.out, Not(HasSubstr("NativeDB")));
}

}  // namespace
}  // namespace pinwatch::testing
