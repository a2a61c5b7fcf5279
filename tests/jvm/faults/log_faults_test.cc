// Whatever happens to the log, the program runs as usual. None of this depends on the JDK.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "absl/strings/str_split.h"
#include "tests/jvm/attach/live_jvm.h"

namespace pinwatch::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

Argv Steady(const std::string& options) {
  return Java(25, {AgentFlag(options), "faults.Faults", "steady"});
}

// A second, healthy log shows that time passes and pins are made.
void AwaitMorePins(const LiveJvm& jvm, size_t more = 8) {
  ASSERT_TRUE(jvm.AwaitRecords("pin", "pins.jsonl", jvm.ReadLog().Of("pin").size() + more));
}

TEST(LogFault, ADiskThatIsFullThroughout) {
  LiveJvm jvm(Steady("file=/dev/full,file=pins.jsonl"));
  AwaitMorePins(jvm);
  EXPECT_THAT(jvm.StopSteady().err,
              ::testing::MatchesRegex("[^\n]*/dev/full[^\n]*No space[^\n]*\n"));
  EXPECT_GT(jvm.ReadLog().Summary()["dropped"], 0);
}

TEST(LogFault, ADiskThatFillsAndIsClearedKeepsWholeLinesAndCountsTheLoss) {
  if (!NamespacesWork()) GTEST_SKIP() << "this system allows no user namespaces";
  LiveJvm jvm(InNamespaces("mount -t tmpfs -o size=8m none /mnt",
                           Steady("file=/mnt/small.jsonl,file=pins.jsonl")));
  const std::string disk = "/proc/" + jvm.pid() + "/root/mnt/";
  AwaitMorePins(jvm);
  std::ofstream(disk + "filler") << std::string(size_t{8} << 20, 'x');
  AwaitMorePins(jvm, 20);
  fs::remove(disk + "filler");
  AwaitMorePins(jvm);
  ASSERT_EQ(jvm.Cli("detach").status, 0);

  // The line at which the disk filled may be torn, but must not spoil the next.
  std::string whole_lines;
  int torn = 0;
  const std::string text = ReadFile(disk + "small.jsonl");
  for (std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    if (nlohmann::json::accept(line)) {
      whole_lines.append(line).push_back('\n');
    } else {
      ++torn;
      EXPECT_EQ(line.find(R"({"type")", 1), std::string::npos);
    }
  }
  EXPECT_LE(torn, 1);
  const Log log(whole_lines);
  const int lost = std::ssize(jvm.ReadLog().Of("pin")) - std::ssize(log.Of("pin"));
  EXPECT_GT(lost, 0);
  EXPECT_GE(log.Summary()["dropped"], lost);
  jvm.StopSteady();
}

class LogPipe : public ::testing::Test {
 protected:
  LogPipe() { mkfifo(pipe_.c_str(), S_IRUSR | S_IWUSR); }

  int OpenReader() const {
    const int reader = open(pipe_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    fcntl(reader, F_SETPIPE_SZ, 1);  // The smallest that there is.
    return reader;
  }

  TempDir dir_;
  std::string pipe_ = dir_ / "pipe";
};

TEST_F(LogPipe, ThatNobodyOpens) {
  LiveJvm jvm(Steady("file=" + pipe_ + ",file=pins.jsonl"));
  AwaitMorePins(jvm);
  EXPECT_THAT(jvm.StopSteady().err, HasSubstr(pipe_));
  EXPECT_TRUE(fs::is_fifo(pipe_));
}

TEST_F(LogPipe, ThatNobodyReadsHoldsUpNeitherTheOtherLogNorTheExit) {
  const int reader = OpenReader();
  LiveJvm jvm(Steady("file=" + pipe_ + ",file=pins.jsonl"));
  AwaitMorePins(jvm, 80);
  jvm.StopSteady();
  EXPECT_EQ(jvm.ReadLog().Summary()["final"], true);
  close(reader);
}

TEST_F(LogPipe, WhoseReaderLeaves) {
  const int reader = OpenReader();
  LiveJvm jvm(Steady("file=" + pipe_ + ",file=pins.jsonl"));
  AwaitMorePins(jvm);
  close(reader);
  AwaitMorePins(jvm);
  jvm.StopSteady();
  EXPECT_GT(jvm.ReadLog().Summary()["dropped"], 0);
}

TEST_F(LogPipe, ThatIsTheJvmsUnreadStandardError) {
  const int reader = OpenReader();
  Argv argv = {"sh", "-c", R"(exec "$@" 2>"$0")", pipe_};
  for (const std::string& word :
       Java(25, {AgentFlag("threshold=0"), "faults.Faults", "many-carriers"})) {
    argv.push_back(word);
  }
  const Exit exit = RunProcess(
      argv, {.environment = {"_JAVA_OPTIONS=-Djdk.virtualThreadScheduler.parallelism=100"}});
  EXPECT_EQ(exit.out, "done\n");
  EXPECT_EQ(exit.status, 7);
  close(reader);
}

TEST(LogFault, DeletedRenamedOrTruncatedFromOutsideItBeginsAnew) {
  LiveJvm jvm(Steady("file=pins.jsonl"));
  const std::string path = jvm.folder() / "pins.jsonl";
  const std::function<void()> mishaps[] = {[&] { fs::remove(path); },
                                           [&] { fs::rename(path, path + ".old"); },
                                           [&] { fs::resize_file(path, 0); }};
  AwaitMorePins(jvm);
  for (const std::function<void()>& mishap : mishaps) {
    mishap();
    AwaitMorePins(jvm);
    EXPECT_EQ(jvm.ReadLog().lines().at(0)["type"], "start") << &mishap - mishaps;
  }
  jvm.StopSteady();
  EXPECT_EQ(jvm.ReadLog().Summary()["final"], true);
}

TEST(LogFault, AStormCannotFillTheDiskAndOnlyTheOwnerCanReadTheLogs) {
  const TempDir dir;
  constexpr size_t kMaxSize = size_t{64} << 10;
  const mode_t usual = umask(0);
  const Exit exit =
      RunProcess(Java(25, {"-Djdk.virtualThreadScheduler.parallelism=8",
                           AgentFlag("threshold=0,maxsize=64k,file=" + dir / "pins.jsonl"),
                           "faults.Faults", "storm"}));
  umask(usual);
  EXPECT_EQ(exit.status, 7);
  int files = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(dir.path())) {
    ++files;
    EXPECT_LT(file.file_size(), 2 * kMaxSize);
    EXPECT_EQ(file.status().permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(Log::Read(file.path()).lines().at(0)["type"], "start");
  }
  EXPECT_EQ(files, 6);
}

TEST(LogFault, AfterSigkillEveryFinishedLineIsReadable) {
  LiveJvm jvm(Steady("file=pins.jsonl"));
  AwaitMorePins(jvm, 20);
  jvm.process().Signal(SIGKILL);
  EXPECT_GE(jvm.ReadLog().Of("pin").size(), 20);
}

}  // namespace
}  // namespace pinwatch::testing
