#include "agent/options/options.h"

#include <gmock/gmock.h>

#include <random>

#include "absl/strings/str_join.h"

namespace pinwatch {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::Not;

std::string ErrorOf(std::string_view text) {
  return std::string(ParseOptions(text).status().message());
}

TEST(Options, DefaultsAreTheDocumentedOnes) {
  EXPECT_EQ(absl::StrJoin(EffectiveSettings(*ParseOptions("")), ",", absl::PairFormatter("=")),
            "threshold=20ms,stall=200ms,live=1s,maxsize=100m");
}

TEST(Options, EachIsRead) {
  const Options options = *ParseOptions(
      "file=a=b.log,file=p.jsonl,threshold=1.5ms,stall=2s,live=1m,app=com.a,app=org.b,maxsize=2K");
  EXPECT_THAT(options.files, ElementsAre("a=b.log", "p.jsonl"));
  EXPECT_EQ(options.threshold_ns, 1'500'000);
  EXPECT_EQ(options.stall_ns, 2'000'000'000);
  EXPECT_EQ(options.live_ns, 60'000'000'000);
  EXPECT_THAT(options.app_prefixes, ElementsAre("com.a", "org.b"));
  EXPECT_EQ(options.max_size, 2048);
}

TEST(Options, TheNamePicksTheFormatUnlessOverridden) {
  EXPECT_EQ(FormatOf({}, "pins.jsonl"), LogFormat::kJsonl);
  EXPECT_EQ(FormatOf({}, "pins.json"), LogFormat::kText);
  EXPECT_EQ(FormatOf(*ParseOptions("format=text"), "pins.jsonl"), LogFormat::kText);
}

TEST(Options, AnErrorNamesTheOptionAndWhatIsValidInOneLine) {
  EXPECT_THAT(ErrorOf("tresh\nold=5ms"),
              AllOf(HasSubstr("tresh\\nold"), HasSubstr("threshold"), Not(HasSubstr("\n"))));
  EXPECT_THAT(ErrorOf("format=xml"), AllOf(HasSubstr("format=xml"), HasSubstr("text or jsonl")));
  EXPECT_THAT(ErrorOf("file=a,file=b,file=c"), HasSubstr("at most twice"));
  for (const std::string value :
       {"", "5", "-5ms", "5 ms", "5min", "ms", "1e3ms", "1..2s", "99999999999m"}) {
    EXPECT_THAT(ErrorOf("threshold=" + value), HasSubstr("ns, us, ms, s or m")) << value;
  }
}

TEST(Options, PathsExpand) {
  EXPECT_THAT(ExpandPath("p-%p-%t-%%-%2C-%z", 42, absl::UnixEpoch() + absl::Hours(48)),
              MatchesRegex("p-42-1970010.-[0-9]{6}-%-,-%z"));
}

TEST(Options, AnyPathSurvivesEscaping) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string path = "%p, ='";
    for (int i = 0; i < 12; ++i) path += static_cast<char>(1 + random() % 255);
    const Options options = *ParseOptions("file=" + EscapePath(path) + ",live=2s");
    EXPECT_EQ(ExpandPath(options.files.at(0), 1, absl::UnixEpoch()), path);
  }
}

}  // namespace
}  // namespace pinwatch
