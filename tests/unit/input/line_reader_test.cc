#include "cli/input/line_reader.h"

#include <gmock/gmock.h>

#include <fstream>

#include "tests/support/process.h"

namespace pinwatch::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class LineReaderTest : public ::testing::Test {
 protected:
  std::vector<std::string> Lines(const std::string& path) {
    std::vector<std::string> lines;
    error_ = ReadLines(path, [&](const Line& line) {
               lines.push_back(std::string(line.text) + (line.torn ? " (torn)" : ""));
               EXPECT_EQ(line.number, lines.size());
               return absl::OkStatus();
             }).message();
    return lines;
  }

  std::string Gzip(const std::string& text) { return RunProcess({"gzip"}, {.input = text}).out; }

  TempDir dir_;
  std::string error_;
};

TEST_F(LineReaderTest, DropsLineEndsAndByteOrderMarks) {
  EXPECT_THAT(Lines(dir_.Write("log", "\uFEFFone\r\n\r\n\uFEFFtwo\nthr")),
              ElementsAre("one", "", "two", "thr (torn)"));
}

TEST_F(LineReaderTest, ReadsLinesLongerThanItsBuffer) {
  const std::string line(kMaxLineBytes, 'x');
  EXPECT_TRUE(Lines(dir_.Write("log", "a\n" + line + "\nb\n")) ==
              (std::vector<std::string>{"a", line, "b"}));
}

TEST_F(LineReaderTest, RefusesALinePastTheLimit) {
  Lines(dir_.Write("log", "a\n" + std::string(kMaxLineBytes + 1, 'x') + "\n"));
  EXPECT_THAT(error_, HasSubstr("line 2 is longer than the limit of 16 MiB"));
}

TEST_F(LineReaderTest, ReadsAppendedAndCutGzipStreams) {
  const std::string both = Gzip("one\n") + Gzip("two\n");
  EXPECT_THAT(Lines(dir_.Write("log", both)), ElementsAre("one", "two"));
  EXPECT_THAT(Lines(dir_.Write("log", both.substr(0, both.size() - 4))), ElementsAre("one", "two"));
  EXPECT_EQ(error_, "");
}

TEST_F(LineReaderTest, NamesWhatCannotBeRead) {
  Lines(dir_ / "absent");
  EXPECT_THAT(error_, HasSubstr("absent: No such file"));
  Lines(dir_.path());
  EXPECT_THAT(error_, HasSubstr("Is a directory"));
  Lines(dir_.Write("log", Gzip("one\n").replace(10, 4, "\xff\xff\xff\xff")));
  EXPECT_THAT(error_, HasSubstr("gzip data is damaged"));
}

TEST_F(LineReaderTest, FollowsAFileThatGrows) {
  const std::string path = dir_.Write("log", "");
  absl::StatusOr<LineReader> reader = LineReader::Open(path);
  EXPECT_FALSE(reader->Next()->has_value());
  std::ofstream(path, std::ios::app) << "on";
  EXPECT_FALSE(reader->Next()->has_value());
  std::ofstream(path, std::ios::app) << "e\n";
  EXPECT_EQ(reader->Next()->value().text, "one");
}

}  // namespace
}  // namespace pinwatch::testing
