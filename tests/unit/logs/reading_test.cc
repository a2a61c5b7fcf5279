// Logs as people keep them, and files that are no logs.
#include <gmock/gmock.h>

#include "absl/strings/str_replace.h"
#include "tests/unit/logs/sample_log.h"

namespace pinwatch::testing {
namespace {

using ::testing::HasSubstr;

class LogReadingTest : public SampleLogTest {
 protected:
  void ExpectSameAsClean(const std::string& text, int skipped) {
    json report = JsonOf({"report", Text(text)});
    json expected = JsonOf({"report", Text(clean_)});
    EXPECT_EQ(expected["pins"], 7);
    EXPECT_EQ(report["skipped_lines"], skipped);
    for (const char* key : {"skipped_lines", "notes"}) report[key] = expected[key];
    EXPECT_EQ(report, expected);
  }

  std::string Prefixed(const std::string& prefix) const {
    return prefix +
           absl::StrReplaceAll(clean_.substr(0, clean_.size() - 1), {{"\n", "\n" + prefix}});
  }

  const std::string clean_ =
      Lines({SampleStart(), SamplePin(1, 30), SampleSummary({SampleSite("load", 6, 35, 30)}),
             SamplePin(2, 40, "sa\\\"}ve\\")});
  const std::string torn_ = SamplePin(3, 50).dump().substr(0, 600);
};

TEST_F(LogReadingTest, TakesWindowsLineEndsAndBlankLines) {
  ExpectSameAsClean("\uFEFF" + absl::StrReplaceAll(clean_, {{"\n", " \r\n\r\n"}}), 0);
}

TEST_F(LogReadingTest, TakesAnyPrefix) {
  ExpectSameAsClean(Prefixed("2026-01-01T10:00:00.000000000Z "), 0);
  ExpectSameAsClean(Prefixed("Jan 01 10:00:00 host java[42]: "), 0);
  ExpectSameAsClean(Prefixed("\x1b[36mweb-1 |\x1b[0m {pod=\"a\"} it's 5\" "), 0);
}

TEST_F(LogReadingTest, SkipsAndCountsTheApplicationsOutput) {
  const std::string output = "Started {}\n{\"type\":\"pin\",\"code\":1234}\n\xff\xfe}\n[1]\n";
  ExpectSameAsClean(output + clean_ + output, 8);
}

TEST_F(LogReadingTest, SkipsATornLastLine) { ExpectSameAsClean(clean_ + torn_, 1); }

TEST_F(LogReadingTest, FindsARunAppendedToATornLine) {
  ExpectSameAsClean(torn_ + clean_, 1);
  ExpectSameAsClean(torn_ + "\n" + clean_, 1);
}

TEST_F(LogReadingTest, FindsRecordsThatShareALine) {
  for (const char* joint : {"", "\r"})
    ExpectSameAsClean(absl::StrReplaceAll(clean_, {{"\n", joint}}), 0);
}

TEST_F(LogReadingTest, SkipsUnknownTypesAndFields) {
  ExpectSameAsClean(
      Lines({{{"type", "future"}, {"run", "a"}}}) +
          absl::StrReplaceAll(clean_, {{"\"type\":", " \"new\" : [{}] , \"type\" : "}}),
      0);
}

TEST_F(LogReadingTest, TakesGzipAndStandardInput) {
  const std::string zipped = RunProcess({"gzip"}, {.input = clean_}).out;
  ExpectSameAsClean(zipped, 0);
  EXPECT_EQ(JsonOf({"report", "-"}, {.input = zipped}), JsonOf({"report", Text(clean_)}));
}

TEST_F(LogReadingTest, NamesTheFirstDamagedRecord) {
  const json report =
      JsonOf({"report", Text(clean_ + Lines({With(SamplePin(3, 1), {{"duration_ns", "1"}})}) +
                             SamplePin(4, 50).dump().substr(1) + "\n" + Lines({SamplePin(5, 1)}))});
  EXPECT_EQ(report["damaged_records"], 2);
  EXPECT_THAT(report["notes"][0].get<std::string>(),
              ::testing::ContainsRegex("line 5 of .*duration_ns"));
}

TEST_F(LogReadingTest, SaysWhatToPassInstead) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"\n", "is empty"},
           {"Hello\n[pinwatch] 0.1.0 watching pid 1\nBye\n", "text log"},
           {std::string("FLR\0\0\2", 6), "pinwatch compare"},
           {"[0.1s][info][safepoint] Safepoint \"Cleanup\"\n", "pinwatch safepoints"},
           {SampleStart().dump(2), "one record to a line"},
           {std::string("\xff\xfe{\0", 4), "UTF-16"},
           {Lines({With(SampleStart(), {{"pid", "42"}})}), "its \"pid\" is missing or not valid"},
           {"a,b\n1,2\n", "file=NAME.jsonl"}}) {
    EXPECT_THAT(RefusalOf({"report", Text(text)}), HasSubstr(message));
  }
  EXPECT_THAT(RefusalOf({"report", dir_ / "absent"}), HasSubstr("absent: No such file"));
}

TEST_F(LogReadingTest, RefusesANewerSchema) {
  EXPECT_THAT(RefusalOf({"report", LogOf({With(SampleStart(), {{"schema", 2}, {"pid", "new"}})})}),
              HasSubstr("has schema 2"));
}

TEST_F(LogReadingTest, RefusesNestingPastTheLimit) {
  const auto nested = [](int levels) {
    return "{\"a\":" + std::string(levels - 1, '[') + "1" + std::string(levels - 1, ']') + "}\n";
  };
  ExpectSameAsClean(clean_ + nested(64), 1);
  for (const int levels : {65, 1'000'000}) {
    EXPECT_THAT(RefusalOf({"report", Text(clean_ + nested(levels))}),
                HasSubstr("limit of 64 levels"));
  }
}

}  // namespace
}  // namespace pinwatch::testing
