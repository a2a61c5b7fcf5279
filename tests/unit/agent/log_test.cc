#include "agent/log/log.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include "agent/jvm/strings.h"
#include "agent/log/log_file.h"
#include "agent/record/words.h"
#include "tests/support/files.h"

namespace pinwatch {
namespace {

using testing::ReadFile;
using testing::TempDir;

TEST(LogFile, RotatesKeepingFiveOldFilesThatEachOpenWithTheHeader) {
  const TempDir dir;
  LogFile file = *LogFile::Open(dir / "log", 6);
  for (char c = '0'; c <= '9'; ++c) ASSERT_TRUE(file.Append("h\n", std::string{c, c, '\n'}).ok());
  EXPECT_EQ(ReadFile(dir / "log"), "h\n99\n");
  EXPECT_EQ(ReadFile(dir / "log.5"), "h\n44\n");
  EXPECT_FALSE(std::filesystem::exists(dir / "log.6"));
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(dir / "log").permissions(),
            perms::owner_read | perms::owner_write);
}

TEST(LogFile, AppendsAfterATornLine) {
  const TempDir dir;
  ASSERT_TRUE(LogFile::Open(dir.Write("log", "old\nto"), 100)->Append("h\n", "new\n").ok());
  EXPECT_EQ(ReadFile(dir / "log"), "old\nto\nh\nnew\n");
}

TEST(LogFile, NeverRenamesALink) {
  const TempDir dir;
  std::filesystem::create_symlink(dir.Write("real", ""), dir / "link");
  LogFile file = *LogFile::Open(dir / "link", 1);
  for (int i = 0; i < 3; ++i) ASSERT_TRUE(file.Append("", "x\n").ok());
  EXPECT_EQ(ReadFile(dir / "real"), "x\nx\nx\n");
  EXPECT_FALSE(std::filesystem::exists(dir / "link.1"));
}

TEST(Log, AStuckPipeCostsItsOwnRecordsAndNoOtherFiles) {
  const TempDir dir;
  ASSERT_EQ(mkfifo((dir / "pipe").c_str(), 0600), 0);
  const int unread = open((dir / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  Log log({.files = {dir / "pipe", dir / "log"}}, {});
  Pin pin;
  pin.advice = std::string(100'000, 'x');
  for (int i = 0; i < 60; ++i) log.Write(pin);
  log.Write(Summary{.final = true});
  EXPECT_GT(log.lost_to_full_queue(), 0);
  close(unread);
  log.Close(absl::Seconds(30));
  EXPECT_GT(log.lost_to_write_errors(), 0);
  EXPECT_THAT(ReadFile(dir / "log"), ::testing::HasSubstr("SUMMARY"));
}

TEST(Words, DurationsKeepThreeFigures) {
  EXPECT_EQ(FormatDuration(999), "999 ns");
  EXPECT_EQ(FormatDuration(20'140'000), "20.1 ms");
  EXPECT_EQ(FormatDuration(999'900'000), "1.00 s");
  EXPECT_EQ(FormatDuration(3'600 * kSecond), "3600 s");
}

TEST(Words, ControlCharactersAreSpeltOut) {
  EXPECT_EQ(Printable("a\n\x1b[2J\u009b\u00e9"), "a\\n\\x1b[2J\\u009b\u00e9");
}

TEST(Strings, TheJvmsEncodingBecomesUtf8) {
  EXPECT_EQ(FromModifiedUtf8("a\xed\xa0\xbd\xed\xb8\x80\xc3\xa9"), "a\U0001f600\u00e9");
  EXPECT_EQ(FromModifiedUtf8("\xed\xa0\xbd!\xed\xb8\x80"), "\ufffd!\ufffd");
  EXPECT_EQ(FromModifiedUtf8("\xc0\x80"), std::string(1, '\0'));
}

}  // namespace
}  // namespace pinwatch
