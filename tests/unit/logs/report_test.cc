#include <gmock/gmock.h>

#include <random>

#include "absl/strings/str_cat.h"
#include "tests/support/paths.h"
#include "tests/unit/logs/sample_log.h"

namespace pinwatch::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class ReportTest : public SampleLogTest {
 protected:
  json SiteOf(const std::vector<json>& records) {
    return JsonOf({"report", LogOf(records)})["sites"][0];
  }

  // What the command prints, on both streams, when they are a terminal.
  static std::string OnTerminal(const std::string& arguments) {
    return RunProcess({"script", "-qec", absl::StrCat("'", kCli, "' ", arguments), "/dev/null"},
                      {.environment = {"TERM=xterm", "NO_COLOR="}})
        .out;
  }
};

TEST_F(ReportTest, RanksSitesByCarrierTime) {
  const std::string log =
      LogOf({SampleStart(), SampleStarvation(9, "pinned", {4}), SamplePin(1, 30), SamplePin(2, 50),
             SamplePin(3, 120), SamplePin(4, 1000, "save"),
             SampleSummary({SampleSite("load", 3, 200, 120), SampleSite("save", 1, 1000, 1000)})});
  const json sites = JsonOf({"report", log})["sites"];
  ASSERT_EQ(sites.size(), 2);
  EXPECT_EQ(sites[0]["caller"]["method"], "save");
  EXPECT_EQ(sites[0]["starved"], true);
  EXPECT_EQ(sites[1], With(sites[1], {{"reason", "native-call"},
                                      {"count", 3},
                                      {"total_ns", 200 * kMs},
                                      {"median_ns", 50 * kMs},
                                      {"p99_ns", 120 * kMs},
                                      {"max_ns", 120 * kMs},
                                      {"share", 0.01},
                                      {"starved", false},
                                      {"advice", "Offload it."}}));
  EXPECT_THAT(
      RunCli({"report", log}).out,
      HasSubstr("  2     200 ms    1.0%          3    50.0 ms     120 ms     120 ms  native-call\n"
                "     culprit  org.db.Native.step(F.java:10)\n"
                "     caller   com.example.Store.load(F.java:10)\n"));
}

TEST_F(ReportTest, CountsOnlyTheLastRecordOfAPin) {
  const auto ongoing = [](int id, double millis) {
    return With(SamplePin(id, millis), {{"ongoing", true}});
  };
  const json site = SiteOf({SampleStart(), ongoing(1, 1000), ongoing(2, 1000), ongoing(2, 2000),
                            SamplePin(1, 1400), SamplePin(1, 1500),
                            SampleSummary({SampleSite("load", 1, 1500, 1500)})});
  EXPECT_EQ(site, With(site, {{"count", 2}, {"total_ns", 3500 * kMs}, {"never_ended", 1}}));
}

TEST_F(ReportTest, KeepsRunsWithOnePidApart) {
  const json other = {{"run", "b"}};
  EXPECT_EQ(SiteOf({SampleStart(), SamplePin(1, 30), With(SampleStart(), other),
                    With(SamplePin(1, 30), other),
                    SampleSummary({SampleSite("load", 5, 34, 30)})})["count"],
            6);
}

TEST_F(ReportTest, PlacesShortPinsByTheirHistogramAndTotal) {
  const json site =
      SiteOf({SampleStart(), SamplePin(1, 30),
              SampleSummary({With(SampleSite("load", 1'000'001, 42, 30),
                                  {{"buckets", {1'000'000, 0, 0, 0, 0, 0, 0, 0, 0, 1}}})})});
  EXPECT_EQ(site, With(site, {{"median_ns", 12}, {"p99_ns", 12}, {"max_ns", 30 * kMs}}));
}

TEST_F(ReportTest, GivesTheMedianCallWhereARecordAddsUpSeveral) {
  const json site =
      SiteOf({SampleStart(), SamplePin(1, 990),
              SampleSummary({With(SampleSite("load", 11, 990, 990),
                                  {{"buckets", {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 11}}})})});
  EXPECT_EQ(site, With(site, {{"count", 11}, {"median_ns", 90 * kMs}, {"p99_ns", 90 * kMs}}));
}

TEST_F(ReportTest, LeavesOutNegligibleSitesUnlessAsked) {
  const std::string log =
      LogOf({SampleStart(),
             SampleSummary({SampleSite("load", 999, 999, 1), SampleSite("save", 1, 0.5, 0.5)})});
  EXPECT_THAT(RunCli({"report", log}).out,
              AllOf(HasSubstr("and 1 smaller site"), Not(HasSubstr("save"))));
  EXPECT_THAT(RunCli({"report", log, "--top", "0"}).out, HasSubstr("save"));
}

// An agent's life with short pins, summaries and rotation, read back in any order and with repeats.
TEST_F(ReportTest, CountsEachPinOnceHoweverTheFilesArePassed) {
  for (unsigned seed = 1; seed <= 40; ++seed) {
    std::mt19937 random(seed);
    std::vector<std::vector<json>> files = {{SampleStart()}};
    int ended = 0, millis = 0, unsummarised_short = 0;
    for (int id = 1; id <= 30; ++id) {
      const auto write = [&](const json& record) {
        if (random() % 8 == 0) files.push_back({SampleStart()});
        files.back().push_back(record);
      };
      const int duration = random() % 2 ? 1 : 20 + static_cast<int>(random() % 500);
      ++ended;
      millis += duration;
      unsummarised_short += duration == 1;
      if (duration > 200) write(With(SamplePin(id, 200), {{"ongoing", true}}));
      if (duration > 1) write(SamplePin(id, duration));
      if (random() % 6 != 0) continue;
      write(With(SampleSummary({SampleSite("load", ended, millis, 520)}),
                 {{"end_ns", (id * 1000 + 900) * kMs}}));
      unsummarised_short = 0;
    }
    files.push_back(files[random() % files.size()]);
    std::ranges::shuffle(files, random);
    Argv arguments = {"report"};
    for (const std::vector<json>& file : files) arguments.push_back(LogOf(file));
    const json report = JsonOf(arguments);
    EXPECT_EQ(report["pins"], ended - unsummarised_short) << "seed " << seed;
    EXPECT_EQ(report["pinned_ns"], (millis - unsummarised_short) * kMs) << "seed " << seed;
  }
}

TEST_F(ReportTest, FiltersByTimeReasonAndPackage) {
  const std::string log =
      LogOf({SampleStart(), SamplePin(1, 100), With(SamplePin(2, 200), {{"reason", "monitor"}}),
             With(SamplePin(3, 400), {{"caller", SampleFrame("com.examples.Other", "f")}})});
  const auto millis = [&](Argv filter) {
    filter.insert(filter.begin(), {"report", log});
    return JsonOf(filter)["pinned_ns"].get<int64_t>() / kMs;
  };
  EXPECT_EQ(millis({"--since", "2.1s"}), 600);
  EXPECT_EQ(millis({"--since", TimeAt(1500), "--until", TimeAt(2500)}), 200);
  EXPECT_EQ(millis({"--reason", "monitor,jdk-io"}), 200);
  EXPECT_EQ(millis({"--package", "com.example"}), 300);
  EXPECT_EQ(millis({"--package", "org.db"}), 700);
  EXPECT_EQ(JsonOf({"report", log, "--since", "1s", "--until", "2s"})["carrier_ns"], 2000 * kMs);
  EXPECT_EQ(JsonOf({"report", log, "--since", "3.1s", "--until", "3.2s"})["sites"][0]["share"],
            0.5);
  EXPECT_THAT(RefusalOf({"report", log, "--since", "2s", "--until", "1s"}), HasSubstr("later"));
  EXPECT_THAT(RefusalOf({"report", log, "--top", "-1"}), HasSubstr("0 or more"));
  EXPECT_THAT(RefusalOf({"report", log, "--since", "noon"}), HasSubstr("--since"));
  EXPECT_THAT(RefusalOf({"report", log, "--reason", "jni"}), HasSubstr("native-frame"));
}

TEST_F(ReportTest, SaysNoPinsOnlyWhenThatCanBeTrusted) {
  const auto text = [&](const std::vector<json>& records) {
    return RunCli({"report", LogOf(records)}).out;
  };
  EXPECT_THAT(text({SampleStart(), SampleSummary({})}), ::testing::StartsWith("No pins.\n"));
  EXPECT_THAT(text({SampleStart()}), HasSubstr("wrote no summary"));
  EXPECT_THAT(text({SampleStart(), With(SampleSummary({}), {{"dropped", 3}})}),
              AllOf(HasSubstr("incomplete"), HasSubstr("dropped 3 records")));
  EXPECT_THAT(
      text({With(SampleStart(), {{"watching", false}, {"unavailable", {"too old"}}})}),
      AllOf(HasSubstr("incomplete"), HasSubstr("not watching JVM 42 (JDK 21.0.5): too old")));
}

TEST_F(ReportTest, GathersSitesPastTheLimit) {
  std::vector<json> sites(10'005);
  for (size_t i = 0; i < sites.size(); ++i) sites[i] = SampleSite(absl::StrCat("m", i), 1, 1, 1);
  const json site = SiteOf({SampleStart(), SampleSummary(sites)});
  EXPECT_EQ(site, With(site, {{"culprit", nullptr}, {"count", 5}}));
}

TEST_F(ReportTest, CollapsedStacksAddUpToThePinnedTime) {
  const std::string log = LogOf({SampleStart(), SamplePin(1, 30), SamplePin(2, 40),
                                 SampleSummary({SampleSite("load", 4, 75, 40)})});
  EXPECT_EQ(
      RunCli({"report", log, "--format", "collapsed"}).out,
      "[no stack recorded];com.example.Store.load;org.db.Native.step;[native-call] 5000000\n"
      "java.lang.Thread.run;com.example.Store.load;org.db.Native.step;[native-call] 70000000\n");
}

TEST_F(ReportTest, UsersTextStaysText) {
  const std::string log = LogOf(HostileRecords());
  EXPECT_EQ(JsonOf({"report", log})["sites"][0]["longest_thread"]["name"], kHostileName);
  for (const char* format : {"text", "collapsed"}) {
    EXPECT_THAT(RunCli({"report", log, "--format", format}).out,
                AllOf(HasSubstr("</script><b>\"x\"\\n\\x1b[31m\U0001F9F5"), Not(HasSubstr("\x1b")),
                      Not(HasSubstr("\"x\"\n"))));
  }
  EXPECT_THAT(RunCli({"report", log, "--format", "html"}).out,
              AllOf(HasSubstr("&lt;/script&gt;&lt;b&gt;&quot;x&quot;\\n\\x1b[31m\U0001F9F5"),
                    Not(HasSubstr("<b>")), Not(HasSubstr("\x1b"))));
}

TEST_F(ReportTest, LaysSafepointsOnOneJvmsTimeline) {
  const std::string log = LogOf({SampleStart(), SamplePin(1, 30)});
  const std::string stops = Text(
      "[2000000000ns][info][safepoint] Safepoint \"G1CollectFull\", Time since last: 1 ns, "
      "Reaching "
      "safepoint: 1000 ns, Cleanup: 0 ns, At safepoint: 4999000 ns, Total: 5000000 ns\n");
  EXPECT_EQ(JsonOf({"report", log, "--safepoints", stops})["safepoints"]["total_ns"], 5 * kMs);
  EXPECT_THAT(RunCli({"report", log, "--safepoints", stops, "--format", "html"}).out,
              HasSubstr("true,1995000000,2000000000,1,5000000.0,\"G1CollectFull\""));
  EXPECT_THAT(RefusalOf({"report", log, LogOf({With(SampleStart(), {{"run", "b"}})}),
                         "--safepoints", stops}),
              HasSubstr("belongs to one JVM"));
}

TEST_F(ReportTest, WritesTheFormatThatTheFileNameSuggestsButNeverOverALog) {
  const std::string log = LogOf({SampleStart()});
  EXPECT_EQ(RunCli({"report", log, "-o", dir_ / "r.html"}).out, "");
  EXPECT_THAT(ReadFile(dir_ / "r.html"), ::testing::StartsWith("<!DOCTYPE html>"));
  EXPECT_THAT(RefusalOf({"report", log, "-o", log}), HasSubstr("one of the inputs"));
  EXPECT_THAT(RefusalOf({"report", log, "-o", "/dev/full"}), HasSubstr("No space left"));
  EXPECT_EQ(ReadFile(log), Lines({SampleStart()}));
}

TEST_F(ReportTest, ShowsColourAndProgressOnlyOnATerminal) {
  std::string text = Lines({SampleStart()});
  while (text.size() < 40 << 20) text += std::string(1 << 20, 'x') + '\n';
  const std::string log = Text(text);
  EXPECT_THAT(OnTerminal("report " + log),
              AllOf(HasSubstr("32 MiB (80%)"), HasSubstr("\x1b[1;32mNo pins.")));
  const Exit piped = RunCli({"report", log});
  EXPECT_THAT(piped.out, Not(HasSubstr("\x1b")));
  EXPECT_EQ(piped.err, "");
}

}  // namespace
}  // namespace pinwatch::testing
