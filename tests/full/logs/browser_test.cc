#include <gmock/gmock.h>

#include <fstream>

#include "absl/strings/str_cat.h"
#include "agent/options/options.h"
#include "tests/support/paths.h"
#include "tests/unit/logs/sample_log.h"

namespace pinwatch::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Strings = std::vector<std::string>;

class BrowserTest : public SampleLogTest {
 protected:
  // What probe.js sees of the log's report in headless Chromium.
  json Probe(const std::string& log) {
    html_ = RunCli({"report", log, "--format", "html"}).out;
    const std::string probe = ReadFile(absl::StrCat(kSourceDir, "/tests/full/logs/probe.js"));
    const std::string page =
        dir_.Write("page.html", absl::StrCat(html_, "<script>", probe, "</script>"));
    const Exit exit = RunProcess(
        {"chromium", "--headless", "--no-sandbox", "--disable-gpu",
         "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
         "--user-data-dir=" + dir_ / "profile", "--window-size=1280,900", "--enable-logging=stderr",
         "--virtual-time-budget=2000", "--dump-dom", "file://" + page},
        {.deadline = 3 * kDeadline});
    EXPECT_THAT(exit.err, Not(HasSubstr("Uncaught")));
    const size_t title = exit.out.find("<title>") + 7;
    // The title is percent-encoded, as the agent's paths are.
    return json::parse(
        ExpandPath(exit.out.substr(title, exit.out.find("</title>") - title), 0, {}));
  }

  std::string html_;
};

TEST_F(BrowserTest, DrawsZoomsAndSearches) {
  json seen = Probe(LogOf({SampleStart(), SamplePin(1, 300), SamplePin(2, 900, "save"),
                           SampleStarvation(3, "deadlock", {1}),
                           With(SamplePin(4, 0), {{"type", "busy"}, {"start_ns", 3000 * kMs}}),
                           With(SampleSummary({}), {{"end_ns", 5000 * kMs}})}));
  EXPECT_THAT(seen["headline"].get<std::string>(), HasSubstr("Deadlock"));
  EXPECT_EQ(seen["requests"], 0);
  EXPECT_THAT(seen["lanes"].get<Strings>(), ElementsAre("starvation", "carrier-1"));
  EXPECT_THAT(seen["tip"].get<std::string>(), AllOf(HasSubstr("900 ms"), HasSubstr("Store.save")));
  EXPECT_EQ(seen["ticks"][0], "0.0 s");
  EXPECT_EQ(seen["zoomed_ticks"][0], "2.6 s");
  EXPECT_THAT(seen["chain"].get<Strings>(),
              ElementsAre("\"worker\" #100", "\"owner\" #101", "a lock", "a carrier"));
  EXPECT_THAT(seen["found"].get<Strings>(), ElementsAre("com.example.Store.load"));
  EXPECT_EQ(seen["matched"], "Matched 300 ms, 25.0%");
  EXPECT_THAT(seen["frames"].get<Strings>(), Contains("com.example.Store.save"));
  EXPECT_THAT(seen["zoomed_frames"].get<Strings>(),
              AllOf(Contains("com.example.Store.load"), Not(Contains("com.example.Store.save"))));
}

TEST_F(BrowserTest, UsersTextStaysText) {
  json seen = Probe(LogOf(HostileRecords()));
  EXPECT_EQ(seen["injected"], 0);
  for (const char* figure : {"lanes", "chain", "frames"}) {
    EXPECT_THAT(seen[figure].get<Strings>(),
                Contains(HasSubstr("</script><b>\"x\"\\n\\x1b[31m\U0001F9F5")))
        << figure;
  }
}

TEST_F(BrowserTest, AMillionPinsMakeASmallPageThatLosesNoTime) {
  const std::string log = LogOf({SampleStart()});
  std::ofstream file(log, std::ios::app);
  for (int64_t id = 1; id <= 1'000'000; ++id) {
    file << absl::StrCat(R"({"type":"pin","run":"a","id":)", id, R"(,"start_ns":)", id * 10 * kMs,
                         R"(,"duration_ns":20000000,"carrier":{"id":)", id % 8,
                         R"(},"stack":[{"class":"Store","method":"load"},{"class":"C","method":"m)",
                         id % 100, "\"}]}\n");
  }
  file.close();
  json seen = Probe(log);
  EXPECT_LT(html_.size(), 4 << 20);
  EXPECT_EQ(seen["lanes"].size(), 8);
  EXPECT_THAT(seen["tip"].get<std::string>(), HasSubstr("of these"));
  EXPECT_EQ(seen["matched"], "Matched 20000 s, 100.0%");
}

}  // namespace
}  // namespace pinwatch::testing
