// The collector's time is its own.
#include <regex>

#include "absl/strings/str_split.h"
#include "tests/jvm/pins/pin_test.h"

namespace pinwatch::testing {
namespace {

using Pauses = OnEachJdk;
PINWATCH_ON_EACH_JDK(Pauses);

TEST_P(Pauses, MakeNoPinOfAShortHold) {
  const Watched run = RunWatched(
      jdk(), {"-XX:+UseSerialGC", "-Xmx512m", "programs.Collections", "no-pins"}, "threshold=40ms");
  ASSERT_GT(run.log.Summary()["paused_ns"], 4 * 40 * kMillisecond)
      << "the collections were too quick";
  EXPECT_THAT(WithoutIncidentalPins(run.log.Of("pin")), ::testing::IsEmpty());
  EXPECT_THAT(run.log.Of("busy"), ::testing::IsEmpty());
  EXPECT_GT(SiteOf(run.log, "native-frame", "pinwatch.pinlib.PinLib.callBack")["count"], 10);
}

TEST_P(Pauses, AreToldApartFromThePinThatTheyFallIn) {
  const Watched run = RunWatched(
      jdk(), {"-XX:+UseSerialGC", "-Xmx512m", "-Xlog:gc", "programs.Collections", "one-pin"});
  double logged_ms = 0;
  const std::regex pause(R"(System.gc.* ([0-9.]+)ms)");
  for (const std::string& line : std::vector<std::string>(absl::StrSplit(run.exit.out, '\n'))) {
    if (std::smatch match; std::regex_search(line, match, pause)) logged_ms += std::stod(match[1]);
  }
  const std::vector<json> pins = WithoutIncidentalPins(run.log.Of("pin"));
  ASSERT_EQ(pins.size(), 1);
  const double paused_ms = pins[0]["paused_ns"].get<double>() / kMillisecond;
  EXPECT_NEAR(paused_ms, logged_ms, logged_ms / 5);
  EXPECT_GE(pins[0]["duration_ns"].get<double>() / kMillisecond - paused_ms, 150);
}

using CollectorCpu = ::testing::TestWithParam<std::tuple<int, std::string>>;
INSTANTIATE_TEST_SUITE_P(Jdk, CollectorCpu,
                         ::testing::Combine(::testing::Values(21, 25),
                                            ::testing::Values("Serial", "Parallel", "G1", "Z",
                                                              "Shenandoah")),
                         [](const auto& info) {
                           return std::get<1>(info.param) + std::to_string(std::get<0>(info.param));
                         });

// The reading goes the other way about: all threads but those known not to collect.
TEST_P(CollectorCpu, AgreesWithTheKernelsAccount) {
  const auto& [jdk, collector] = GetParam();
  const Watched run = RunWatched(jdk, {"-XX:+Use" + collector + "GC", "-XX:+UseStringDeduplication",
                                       "-Xmx1g", "programs.Collections", "cpu"});
  const std::regex others(
      "java|C[12] Compiler.*|ForkJoinPool.*|VirtualThread.*|pinwatch.*|VM Periodic.*|"
      "Service Thread|Monitor Defl.*|RuntimeWorker.*");
  double collecting = 0;
  for (const std::string& line :
       std::vector<std::string>(absl::StrSplit(run.exit.out, '\n', absl::SkipEmpty()))) {
    if (!std::regex_match(line.substr(line.find(' ') + 1), others)) collecting += std::stod(line);
  }
  const json cpu = run.log.Summary()["cpu"];
  EXPECT_NEAR(cpu["gc_ns"].get<double>(), collecting, collecting / 10) << run.exit.out;
  EXPECT_GT(cpu["agent_ns"], 0);
  EXPECT_GT(cpu["process_ns"], cpu["gc_ns"].get<Nanos>() + cpu["agent_ns"].get<Nanos>());
}

}  // namespace
}  // namespace pinwatch::testing
