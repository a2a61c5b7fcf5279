#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "tests/support/jvm.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {
namespace {

using nlohmann::json;

std::string RunPauses(int jdk, Argv flags) {
  flags.insert(flags.begin(), JdkTool(jdk, "java"));
  flags.insert(flags.end(),
               {"-Xmx64m", "-cp", absl::StrCat(kBuildDir, "/test-classes"), "safepoints.Pauses"});
  const Exit exit = RunProcess(flags);
  EXPECT_EQ(exit.status, 0) << exit.out << exit.err;
  return exit.out;
}

// The count and the sum of the JVM's own totals.
std::pair<int64_t, int64_t> JvmTotals(const std::string& log) {
  std::pair<int64_t, int64_t> totals;
  for (const std::string_view line : absl::StrSplit(log, '\n')) {
    const size_t at = line.find(" ns, Total: ");
    if (at == std::string_view::npos) continue;
    ++totals.first;
    totals.second += std::stoll(std::string(line.substr(at + 12)));
  }
  EXPECT_GE(totals.first, 10);
  return totals;
}

json Digest(Argv logs) {
  logs.insert(logs.begin(), {"safepoints", "--format", "json", "--top", "1000"});
  const Exit exit = RunCli(logs);
  EXPECT_EQ(exit.status, 0) << exit.err;
  return json::parse(exit.out);
}

std::pair<int64_t, int64_t> Totals(const json& digest) {
  return {digest.at("count"), digest.at("total_ns")};
}

class SafepointLogs : public ::testing::TestWithParam<int> {
 protected:
  TempDir dir_;
};

TEST_P(SafepointLogs, TotalsEqualTheJvmsUnderEveryCollectorAndDecorators) {
  for (const char* collector : {"Serial", "Parallel", "G1", "Z", "Shenandoah"}) {
    // One JVM writes the same safepoints in every form at once.
    const Argv forms = {
        "safepoint:file=%:none", "safepoint:file=%:uptimenanos",
        "safepoint=debug:file=%:utctime,pid", "safepoint*=trace,gc*:file=%:uptimemillis,tid,tags",
        "safepoint=trace:file=%:time,uptime,timemillis,timenanos,uptimenanos,hostname,tid,level"};
    Argv flags = {absl::StrCat("-XX:+Use", collector, "GC"), "-Xlog:safepoint,gc"};
    Argv logs;
    for (const std::string& form : forms) {
      logs.push_back(dir_ / absl::StrCat(collector, logs.size()));
      flags.push_back("-Xlog:" + absl::StrReplaceAll(form, {{"%", logs.back()}}));
    }
    logs.push_back(dir_.Write("stdout", RunPauses(GetParam(), flags)));
    for (const std::string& log : logs) {
      const json digest = Digest({log});
      EXPECT_EQ(Totals(digest), JvmTotals(ReadFile(log))) << log;
      EXPECT_EQ(digest["impossible"], 0) << digest["warnings"];
      EXPECT_GT(digest["run_ns"], digest["total_ns"].get<int64_t>() + 25'000'000) << "it sleeps";
      const auto dumps = std::ranges::find(digest["operations"], "ThreadDump",
                                           [](const json& operation) { return operation["name"]; });
      ASSERT_NE(dumps, digest["operations"].end());
      EXPECT_EQ((*dumps)["count"], 5);
    }
  }
}

TEST_P(SafepointLogs, ATraceNamesTheSlowestThread) {
  RunPauses(GetParam(), {"-Xlog:safepoint=trace:file=" + dir_ / "log" + ":uptimenanos,tid"});
  const json digest = Digest({dir_ / "log"});
  int named = 0;
  for (const json& safepoint : digest["worst"]) {
    const json& story = safepoint["story"];
    EXPECT_GE(story["phases"].size(), 4);
    if (story["threads"].empty()) continue;
    ++named;
    EXPECT_EQ(story["slowest_to_block"], story["threads"][0]["name"]);
    EXPECT_LE(story["threads"][0]["to_block_ns"], safepoint["reaching_ns"]);
  }
  EXPECT_GT(named, 0);
}

TEST_P(SafepointLogs, RotatedGzippedAndCrlfFilesGiveTheSameTotals) {
  RunPauses(GetParam(),
            {"-Xlog:safepoint:file=" + dir_ / "whole",
             "-Xlog:safepoint=debug:file=" + dir_ / "part" + "::filesize=2k,filecount=900"});
  const json whole = Digest({dir_ / "whole"});
  const std::string crlf = absl::StrReplaceAll(ReadFile(dir_ / "whole"), {{"\n", "\r\n"}});
  const json torn = Digest({dir_.Write("crlf", crlf + crlf.substr(0, 90))});
  EXPECT_EQ(torn["operations"], whole["operations"]);
  EXPECT_EQ(torn["unreadable"], 1);

  ASSERT_EQ(RunProcess({"gzip", dir_ / "part.000"}).status, 0);
  Argv parts = {dir_ / "part"};  // Named twice.
  for (const auto& file : std::filesystem::directory_iterator(dir_.path())) {
    if (file.path().filename().string().starts_with("part")) parts.push_back(file.path());
  }
  EXPECT_EQ(Digest(parts)["operations"], whole["operations"]);
}

INSTANTIATE_TEST_SUITE_P(Jdk, SafepointLogs, ::testing::Values(17, 21, 24, 25),
                         ::testing::PrintToStringParamName());

TEST(AgentSafepoints, WatchingCausesNoneButToNameAMonitorsOwner) {
  for (const int jdk : {24, 25}) {
    const Watched run = RunWatched(jdk, {"-Xlog:safepoint", "-Xmn256m", "cases.Cases", "jni-block",
                                         "callback-lock", "callback-monitor"});
    EXPECT_GE(run.log.Of("pin").size(), 3);
    const std::string others =
        absl::StrReplaceAll(run.exit.out, {{"Safepoint \"GetObjectMonitorUsage", ""}});
    EXPECT_FALSE(absl::StrContains(others, "Safepoint \"")) << run.exit.out;
  }
}

TEST(SafepointsCommand, ALogWithoutSafepointsGetsTheFlag) {
  const TempDir dir;
  const Exit exit = RunCli({"safepoints", dir.Write("gc.log", RunPauses(21, {"-Xlog:gc"}))});
  EXPECT_EQ(exit.status, 2);
  EXPECT_TRUE(absl::StrContains(exit.err, "-Xlog:safepoint:file=")) << exit.err;
}

TEST(SafepointsCommand, APrefixChangesNothingAndACopyIsRefused) {
  const TempDir dir;
  const std::string text = RunPauses(25, {"-Xlog:safepoint", "-Xlog:gc+heap+exit"});
  const std::string log = dir.Write("log", text);
  const std::string prefixed = dir.Write(
      "prefixed", absl::StrReplaceAll("\n" + text, {{"\n", "\n2026-01-01T00:00:00.1Z "}}));
  EXPECT_EQ(Digest({prefixed})["run_ns"], Digest({log})["run_ns"]);
  EXPECT_EQ(RunCli({"safepoints", log, dir.Write("copy", text)}).status, 2);
  EXPECT_EQ(RunCli({"safepoints", log, "-o", dir / "digest.json"}).status, 0);
  EXPECT_TRUE(ReadFile(dir / "digest.json").starts_with('{'));
}

TEST(SafepointsCommand, NamesStayText) {
  const TempDir dir;
  const std::string name = "</script><b>\"odd\" [0x1] \x1b[2J\xff";
  const std::string trace =
      ReadFile(absl::StrCat(kSourceDir, "/tests/fuzz/seeds/safepoints/jdk26-trace"));
  const std::string log = dir.Write("log", absl::StrReplaceAll(trace, {{"slow", name}}));
  EXPECT_EQ(Digest({log})["worst"][0]["story"]["slowest_to_block"],
            absl::StrReplaceAll(name, {{"\xff", "\uFFFD"}}));
  const std::string text = RunCli({"safepoints", log}).out;
  EXPECT_TRUE(absl::StrContains(text, "Slowest to block: </script><b>")) << text;
  EXPECT_FALSE(absl::StrContains(text, '\x1b'));
  const std::string html = RunCli({"safepoints", log, "--format", "html"}).out;
  EXPECT_TRUE(absl::StrContains(html, "&lt;/script&gt;&lt;b&gt;"));
  EXPECT_FALSE(absl::StrContains(html, "</script><b>"));
}

}  // namespace
}  // namespace pinwatch::testing
