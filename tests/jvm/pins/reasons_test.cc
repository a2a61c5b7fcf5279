// Every reason and its near twin, on every JDK.
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "tests/jvm/pins/pin_test.h"

namespace pinwatch::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct Case {
  std::string name;
  std::string reason;
  std::string operation;
  std::string culprit;
  std::string caller;
  std::string extra;  // A piece of the record's JSON.
  int first_jdk = 21;
  int last_jdk = 25;
};

constexpr char kCaller[] = "cases.NativeCases.callBack";
constexpr char kOwner[] = R"("name":"owner")";
constexpr char kAlsoNative[] = R"("reason":"native-frame"}])";

const std::vector<Case>& Cases() {
  static const std::vector<Case> cases = {
      {"callback-sleep", "native-frame", "sleep", kCallBack, kCaller, "libpinlib.so"},
      {"callback-lock", "native-frame", "park", kCallBack, kCaller, kOwner},
      {"callback-socket", "native-frame", "socket", kCallBack, kCaller, R"("socket":"127.0.0.1:)"},
      {"callback-yield", "native-frame", "yield", kCallBack, kCaller},
      {"callback-monitor", "native-frame", "monitor-enter", kCallBack, kCaller, kOwner, 24},
      {"callback-monitor", "monitor", "monitor-enter", "cases.Blocking.enterMonitor", "",
       kAlsoNative, 21, 21},
      {"callback-wait", "native-frame", "wait", kCallBack, kCaller, "java.lang.StringBuilder", 24},
      {"callback-wait", "monitor", "wait", "cases.Blocking.waitOnMonitor", "", kAlsoNative, 21, 21},
      {"callback-deep", "native-frame", "sleep", kCallBack, kCaller, "omitted_above"},
      {"jni-block", "native-call", "native", "pinwatch.pinlib.PinLib.block",
       "cases.NativeCases.block", "nanosleep"},
      {"jni-compute", "native-call", "native", "pinwatch.pinlib.PinLib.compute",
       "cases.NativeCases.lambda"},
      {"jni-many", "native-call", "native", "pinwatch.pinlib.PinLib.block",
       "cases.NativeCases.lambda"},
      {"jni-many-tiny", "native-call", "native", "pinwatch.pinlib.PinLib.compute",
       "cases.NativeCases.lambda"},
      {"ffm-downcall", "native-call", "native", "ffm.Foreign.accept"},
      {"ffm-many", "native-call", "native", "ffm.Foreign.accept"},
      {"ffm-critical", "native-call", "native", "ffm.Foreign.applyAsLong"},
      {"ffm-upcall", "native-frame", "sleep", "ffm.Foreign.execute"},
      {"class-init", "class-init", "sleep", "cases.ClassCases$Slow.<clinit>", "",
       R"("warmup":true)"},
      {"class-init-wait", "class-init", "class-init-wait", "cases.ClassCases.waitForInitialiser",
       "", R"("detail":{"class":"cases.ClassCases$Awaited"})"},
      {"class-init-in-callback", "class-init", "sleep", "cases.ClassCases$Nested.<clinit>", "",
       kAlsoNative},
      {"class-load", "class-load", "sleep", "cases.ClassCases$SlowLoader.loadClass", "",
       R"("detail":{"class":"cases.ClassCases$Needed"})"},
      {"class-load-wait", "class-load", "monitor-enter", "cases.ClassCases$Needs.run", "", kOwner},
      {"monitor-sleep", "monitor", "sleep", "cases.JdkCases.sleepInBlock", "", "ReentrantLock", 21,
       21},
      {"monitor-method", "monitor", "sleep", "cases.JdkCases.sleepInMethod", "", "", 21, 21},
      {"monitor-enter", "monitor", "monitor-enter", "cases.Blocking.enterMonitor", "", kOwner, 21,
       21},
      {"monitor-wait", "monitor", "wait", "cases.Blocking.waitOnMonitor", "", "Condition", 21, 21},
      {"file-read", "jdk-io", "native", "cases.JdkCases.readPipe", "",
       R"(/slow-file","syscall":"read")"},
      {"jdk-callback", "native-frame", "sleep",
       "java.lang.StackStreamFactory$AbstractStackWalker.callStackWalk", "cases.JdkCases.lambda"},
      {"critical-section", "other", "sleep", "cases.Blocking.sleep"},
  };
  return cases;
}

struct Trial {
  int jdk;
  Case expected;
};

std::vector<Trial> Trials() {
  std::vector<Trial> trials;
  for (int jdk : kJdks) {
    for (const Case& one : Cases()) {
      if (jdk >= one.first_jdk && jdk <= one.last_jdk) trials.push_back({jdk, one});
    }
  }
  return trials;
}

void PrintTo(const Trial& trial, std::ostream* out) {
  *out << absl::StrReplaceAll(trial.expected.name, {{"-", "_"}}) << "_" << trial.jdk;
}

using Reasons = ::testing::TestWithParam<Trial>;
INSTANTIATE_TEST_SUITE_P(Jdk, Reasons, ::testing::ValuesIn(Trials()),
                         ::testing::PrintToStringParamName());

TEST_P(Reasons, ThePinIsNamedAndItsTwinIsNot) {
  const auto& [jdk, expected] = GetParam();
  const Watched run = RunWatched(jdk, {"cases.Cases", expected.name});
  ASSERT_EQ(run.exit.out, "done\n") << run.exit.err;
  EXPECT_THAT(WithoutIncidentalPins(run.log.PinsOf(expected.name + "-twin"), expected.reason),
              IsEmpty());
  EXPECT_THAT(run.log.PinsOf("offloaded"), IsEmpty());

  const std::vector<json> pins =
      WithoutIncidentalPins(run.log.PinsOf(expected.name), expected.reason);
  ASSERT_EQ(pins.size(), 1) << run.log.text();
  const json& pin = pins[0];
  EXPECT_EQ(pin["reason"], expected.reason);
  EXPECT_EQ(pin["operation"], expected.operation);
  EXPECT_EQ(MethodOf(pin["culprit"]), expected.culprit);
  EXPECT_THAT(MethodOf(pin["caller"]),
              HasSubstr(expected.caller.empty() ? expected.culprit : expected.caller));
  EXPECT_GT(pin["caller"]["line"], 0);
  EXPECT_THAT(pin.dump(), HasSubstr(expected.extra));
  EXPECT_GE(pin["duration_ns"], 150 * kMillisecond);
  EXPECT_LE(pin["cpu_ns"], pin["duration_ns"]);
  EXPECT_EQ(pin["ongoing"], false);
  EXPECT_EQ(pin["thread"]["virtual"], true);
  EXPECT_GT(pin["carrier"]["tid"], 0);
  std::vector<std::string> methods;
  for (const json& frame : pin["stack"]) methods.push_back(MethodOf(frame));
  EXPECT_THAT(methods, Contains(expected.culprit));
  EXPECT_GE(SiteOf(run.log, expected.reason, expected.culprit)["total_ns"], pin["duration_ns"]);
}

using WithoutMountEvents = OnEachJdk;
PINWATCH_ON_EACH_JDK(WithoutMountEvents);

TEST_P(WithoutMountEvents, LongPinsAreStillFound) {
  const std::map<std::string, std::string> reasons = {{"callback-lock", "native-frame"},
                                                      {"jni-block", "native-call"},
                                                      {"class-init", "class-init"},
                                                      {"file-read", "jdk-io"}};
  Argv program = {"cases.Cases"};
  for (const auto& [name, reason] : reasons) program.push_back(name);
  const Watched run = RunWatched(jdk(), program, "mounts=off");
  for (const auto& [name, reason] : reasons) {
    EXPECT_THAT(WithoutIncidentalPins(run.log.PinsOf(name + "-twin"), reason), IsEmpty());
    const std::vector<json> pins = WithoutIncidentalPins(run.log.PinsOf(name), reason);
    ASSERT_EQ(pins.size(), 1) << name << run.log.text();
    EXPECT_EQ(pins[0]["reason"], reason);
    EXPECT_GE(pins[0]["duration_ns"], 150 * kMillisecond);
  }
  EXPECT_THAT(run.log.Of("start").at(0)["unavailable"].dump(), HasSubstr("mounts=off"));
}

TEST(ReasonsTable, CoversEveryCase) {
  const Exit listed = RunProcess(Java(25, {"cases.Cases", "list"}));
  std::set<std::string> covered;
  for (const Case& one : Cases()) covered.insert(one.name);
  EXPECT_EQ(covered, std::set<std::string>(absl::StrSplit(listed.out, '\n', absl::SkipEmpty())));
}

TEST(Monitors, DoNotPinFromJdk24On) {
  for (int jdk : {24, 25}) {
    const Watched run = RunWatched(
        jdk, {"cases.Cases", "monitor-sleep", "monitor-method", "monitor-enter", "monitor-wait"});
    EXPECT_EQ(run.exit.out, "done\n");
    EXPECT_THAT(WithoutIncidentalPins(run.log.Of("pin")), IsEmpty());
    EXPECT_THAT(run.log.text(), ::testing::Not(HasSubstr(R"("reason":"monitor")")));
  }
}

using Computing = OnEachJdk;
PINWATCH_ON_EACH_JDK(Computing);

TEST_P(Computing, IsBusyAfterANativeCallAndUnderOne) {
  const Watched run =
      RunWatched(jdk(), {"cases.Cases", "jni-compute", "jni-many-tiny"}, "stall=100ms");
  std::vector<std::string> busy;
  for (const json& record : run.log.Of("busy")) {
    busy.push_back(record["thread"]["name"]);
    EXPECT_THAT(record["stack"].dump(), HasSubstr("cases.Blocking"));
  }
  EXPECT_THAT(busy, ::testing::IsSupersetOf({"jni-compute-twin", "jni-many-tiny-twin"}));
  EXPECT_THAT(busy, ::testing::Not(Contains("jni-compute")));
}

TEST_P(Computing, IsNoPinWhenTheKernelTakesTheCoreAway) {
  const TempDir dir;
  Argv command = Java(jdk(), {AgentFlag("file=" + dir / "pins.jsonl"), "programs.Crowded"});
  command.insert(command.begin(), {"taskset", "-c", absl::StrCat(sched_getcpu())});
  const Exit exit = RunProcess(command);
  ASSERT_GT(std::stoll(exit.out), 20 * kMillisecond) << "no call was kept off its core";
  const Log log = Log::Read(dir / "pins.jsonl");
  EXPECT_THAT(WithoutIncidentalPins(log.Of("pin")), IsEmpty());
  EXPECT_EQ(SiteOf(log, "native-call", "pinwatch.pinlib.PinLib.compute")["count"], 10);
}

}  // namespace
}  // namespace pinwatch::testing
