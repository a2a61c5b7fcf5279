#include <gtest/gtest.h>

#include <random>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "cli/safepoints/digest.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"

namespace pinwatch::safepoints {
namespace {

Digest DigestOf(std::string_view log) {
  Digester digester(10);
  const auto take = [&](const Safepoint& safepoint) { digester.Add(safepoint); };
  Reader reader(take);
  int64_t number = 0;
  for (std::string_view text : absl::StrSplit(log, '\n')) reader.Add("log", {text, ++number});
  reader.EndFile();
  return std::move(digester).Finish(reader.coverage());
}

// A stop of 1000 ns, 9000 ns after the last.
std::string SummaryLine(std::string_view prefix, std::string_view operation = "Op") {
  return absl::StrCat(prefix, "Safepoint \"", operation,
                      "\", Time since last: 9000 ns, Reaching safepoint: 100 ns, Cleanup: 50 ns, "
                      "At safepoint: 650 ns, Leaving safepoint: 200 ns, Total: 1000 ns\n");
}

std::string Jdk26Trace() {
  return testing::ReadFile(
      absl::StrCat(testing::kSourceDir, "/tests/fuzz/seeds/safepoints/jdk26-trace"));
}

std::string Delays(const Safepoint& safepoint) {
  std::string text;
  for (const ThreadDelay& thread : safepoint.story.threads) {
    absl::StrAppend(&text, thread.name, thread.blocked ? " " : " >", thread.to_block.value_or(-1),
                    "/", thread.to_resume.value_or(-1), ";");
  }
  return text;
}

TEST(SafepointDecorators, TakeTheFinestUptime) {
  const std::pair<std::string_view, std::optional<Nanos>> cases[] = {
      {"[2.500s][info][safepoint] ", 2'500'000'000},
      {"[2,500s] ", 2'500'000'000},
      {"[1798260285226ms][2500ms  ][77][78] ", 2'500'000'000},
      {"[2.500s][99000000000ns][2500000123ns] ", 2'500'000'123},
      {"[2.500s][99000000000ns] ", 2'500'000'000},
      {"app | 50%[2500000123ns][7-host] ", 2'500'000'123},
      {"[2026-01-02T03:04:05.678+0100] ", std::nullopt},
      {"[99999999999999999999999ns] ", std::nullopt}};
  for (const auto& [prefix, uptime] : cases)
    EXPECT_EQ(ParseDecorators(prefix).uptime, uptime) << prefix;
  EXPECT_EQ(ParseDecorators("[1970-01-01T01:00:01.5+0100] ").wall, 1'500'000'000);
}

TEST(SafepointReader, SplitsASummaryAfterAnyPrefix) {
  for (const char* prefix : {"", "[1ms] ", "no line end", "[a] [b] [c] [d] [e] [f] 7%[1ms] "}) {
    const Digest digest = DigestOf(SummaryLine(prefix));
    ASSERT_EQ(digest.worst.size(), 1) << prefix;
    const Safepoint& only = digest.worst[0];
    EXPECT_EQ(std::tuple(only.reaching_ns, only.at_ns, only.leaving_ns, only.total_ns),
              std::tuple(100, 700, 200, 1000));
    EXPECT_TRUE(digest.warnings.empty());
  }
}

TEST(SafepointReader, NeverCountsALineTornBeforeItsUnit) {
  const std::string line = SummaryLine("[1ms] ");
  for (size_t size = 0; size < line.size() - 1; ++size) {
    EXPECT_EQ(DigestOf(line + line.substr(0, size)).total_ns, 1000) << size;
  }
  EXPECT_EQ(DigestOf(line.substr(0, line.size() - 5)).coverage.unreadable, 1);
}

TEST(SafepointReader, RunTimeIsWhatTheLogCovers) {
  EXPECT_EQ(DigestOf(SummaryLine("") + SummaryLine("")).coverage.run_ns, 20'000);
  EXPECT_EQ(DigestOf(SummaryLine("[15000ns] ") + "[40000ns][gc] Exit").coverage.run_ns, 40'000);
  EXPECT_EQ(DigestOf(SummaryLine("[3600.000s] ")).coverage.run_ns, 10'000) << "a rotated file";
}

TEST(SafepointReader, CountsWhatTheJvmDropped) {
  const Digest digest =
      DigestOf(SummaryLine("") + "[1ms][warning][ ]     42 messages dropped due to async logging");
  EXPECT_EQ(digest.coverage.async_dropped, 42);
}

TEST(SafepointStory, GivesEachThreadsDelays) {
  const Digest digest = DigestOf(Jdk26Trace());
  ASSERT_EQ(digest.coverage.count, 1);
  const Safepoint& only = digest.worst[0];
  EXPECT_EQ(std::tuple(only.reaching_ns, only.at_ns, only.leaving_ns),
            std::tuple(100'000, 300'000, 50'000));
  EXPECT_EQ(Delays(only), "slow 90000/20000;late 12000/3000000;quick 10000/10000;");
  EXPECT_EQ(SlowestToResume(only.story)->name, "late");
  EXPECT_EQ(only.story.checks, 2);
  EXPECT_EQ(digest.impossible_count, 0) << "threads' lines may overtake each other";
}

TEST(SafepointStory, FlagsAClockThatJumpsBack) {
  const Digest digest = DigestOf(absl::StrReplaceAll(
      Jdk26Trace(), {{"[1099500", "[99000"}, {"[110", "[10"}, {"[14", "[4"}, {"[44", "[34"}}));
  ASSERT_EQ(digest.impossible_count, 1);
  EXPECT_TRUE(absl::StrContains(digest.warnings[0], "line 12: the clock jumps back by 1.00 ms"));
  EXPECT_EQ(digest.total_ns, 450'000);
  EXPECT_EQ(Delays(digest.worst[0]), Delays(DigestOf(Jdk26Trace()).worst[0]));
}

TEST(SafepointStory, ALateResumeBelongsToTheSafepointBefore) {
  const std::string late = "[4400000ns] Resuming";
  const Digest digest = DigestOf(absl::StrReplaceAll(
      Jdk26Trace(), {{late, SummaryLine("[1451000ns] ") +
                                "[4000000ns] Safepoint synchronization begins\n" + late}}));
  EXPECT_EQ(std::tuple(digest.coverage.count, digest.total_ns, digest.coverage.unfinished),
            std::tuple(1, 1000, 1));
  EXPECT_EQ(SlowestToResume(digest.worst[0].story)->to_resume, 3'000'000);
}

TEST(SafepointStory, OlderJdksNameThreadsByTid) {
  const Digest digest = DigestOf(
      "[5000ns][1] Safepoint synchronization initiated using futex wait barrier. (9 threads)\n"
      "[5010ns][1] Setting thread local yield flag for threads\n"
      "[5020ns][1] Thread: 0x00007f01  [0x10] State: _running _at_poll_safepoint 0\n"
      "[5030ns][16] ... found polling page loop exception at pc = 0x1, stub =0x2\n"
      "[5080ns][1] Thread: 0x00007f02  [0x11] State: _running _at_poll_safepoint 0\n"
      "[5950ns][18] ... found polling page loop exception at pc = 0x1, stub =0x2\n" +
      SummaryLine("[6000ns][1] "));
  EXPECT_EQ(Delays(digest.worst.at(0)), "tid 17 >70/-1;tid 16 20/-1;");
}

TEST(SafepointDigest, CapsOperationsAndLosesNoTime) {
  std::string log;
  for (int i = 0; i < 500; ++i) log += SummaryLine("", absl::StrCat("Op", i));
  const Digest digest = DigestOf(log);
  EXPECT_EQ(digest.operations.size(), kMaxOperations + 1);
  EXPECT_EQ(digest.operations[0].name, kOtherOperations);
  EXPECT_EQ(digest.total_ns, 500'000);
}

TEST(SafepointDigest, PercentilesAreExactThenWithinOnePercent) {
  std::mt19937_64 random(1);
  for (const size_t size : {size_t{1}, size_t{100}, Distribution::kMaxValues, size_t{100'000}}) {
    Distribution distribution;
    std::vector<Nanos> values(size);
    for (Nanos& value : values) distribution.Add(value = random() >> (20 + random() % 40));
    std::ranges::sort(values);
    for (const int percent : {50, 99}) {
      const double exact = values[std::ceil(size * percent / 100.0) - 1];
      EXPECT_NEAR(distribution.Percentile(percent), exact,
                  size > Distribution::kMaxValues ? exact / 100 : 0);
    }
    EXPECT_EQ(distribution.longest(), values.back());
  }
}

}  // namespace
}  // namespace pinwatch::safepoints
