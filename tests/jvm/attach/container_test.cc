// JVMs that cannot see pinwatch's files: in namespaces of their own, or run by another user.
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "tests/jvm/attach/live_jvm.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

constexpr char kProgramFiles[] = "classes test-classes libpinlib.so";

Argv SteadyFrom(int jdk, const std::string& folder) {
  return {JdkTool(jdk, "java"),
          "-XX:-UsePerfData",
          "--enable-native-access=ALL-UNNAMED",
          "-Djava.library.path=" + folder,
          "-cp",
          absl::StrCat(folder, "/classes:", folder, "/test-classes"),
          "faults.Faults",
          "steady"};
}

// The JVM is pid 1 there. It has a /tmp and a /mnt of its own, and no view of the build.
class Container {
 public:
  Container(int jdk, const std::string& tmp_options)
      : jvm_(InNamespaces(
                 absl::StrCat("mount -t tmpfs none /mnt; cd \"$BUILD\"; cp -r ", kProgramFiles,
                              " /mnt; cd /mnt; mount -t tmpfs none \"$BUILD\"; mount -t tmpfs -o ",
                              tmp_options, " none /tmp"),
                 SteadyFrom(jdk, "/mnt"), {"--pid", "--kill-child", "--mount-proc"}),
             {absl::StrCat("BUILD=", kBuildDir)}),
        pid_(absl::StripAsciiWhitespace(
            ReadFile(absl::StrCat("/proc/", jvm_.pid(), "/task/", jvm_.pid(), "/children")))) {}

  const std::string& pid() const { return pid_; }
  std::string Outside(const std::string& path) const { return "/proc/" + pid_ + "/root" + path; }

  std::vector<std::string> List(const std::string& folder) const {
    std::vector<std::string> names;
    for (const auto& file : fs::directory_iterator(Outside(folder))) {
      names.push_back(file.path().filename());
    }
    return names;
  }

 private:
  LiveJvm jvm_;
  std::string pid_;
};

class InAContainer : public OnEachJdk {
  void SetUp() override {
    if (!NamespacesWork()) GTEST_SKIP() << "this system allows no user namespaces";
  }
};
PINWATCH_ON_EACH_JDK(InAContainer);

TEST_P(InAContainer, EveryCommandWorksAndLeavesNothingBehind) {
  const Container container(jdk(), "rw");
  const Exit attached = RunCli({"attach", container.pid(), "--file", "/mnt/%p.jsonl"});
  const std::string log = container.Outside("/mnt/1.jsonl");
  ASSERT_THAT(attached.err, HasSubstr(log));
  EXPECT_THAT(RunCli({"why", container.pid()}).out, HasSubstr("Verdict"));
  EXPECT_THAT(RunCli({"dump", container.pid()}).out, HasSubstr("faults.Faults.main"));
  EXPECT_TRUE(Eventually([&] { return !Log::Read(log).Of("pin").empty(); }));
  EXPECT_EQ(RunCli({"detach", container.pid()}).status, 0);
  EXPECT_EQ(Log::Read(log).Summary()["final"], true);
  EXPECT_THAT(RunCli({"attach", container.pid(), "--duration", "100ms"}).out, HasSubstr("SUMMARY"));
  EXPECT_THAT(container.List("/tmp"), ::testing::ElementsAre(".java_pid1"));

  // The library's code is mapped once, although each command had to provide it.
  const std::string maps = ReadFile("/proc/" + container.pid() + "/maps");
  EXPECT_THAT(maps, Not(::testing::ContainsRegex("r-xp[^\n]*libpinwatch.*r-xp[^\n]*libpinwatch")));
}

TEST_P(InAContainer, ANoexecTmpIsToldWhatToCopy) {
  const Container container(jdk(), "noexec");
  const Exit refused = RunCli({"why", container.pid()});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr(absl::StrCat("copy ", kAgent)), HasSubstr("--agent")));
  fs::copy(kAgent, container.Outside("/mnt/libpinwatch.so"));
  EXPECT_THAT(RunCli({"why", container.pid(), "--agent", "/mnt/libpinwatch.so"}).out,
              HasSubstr("Verdict"));
  EXPECT_THAT(RunCli({"why", container.pid()}).out, HasSubstr("Verdict"));
}

TEST(InAContainerWith, AReadOnlyTmpIsToldToMountOne) {
  if (!NamespacesWork()) GTEST_SKIP() << "this system allows no user namespaces";
  const Exit refused = RunCli({"why", Container(25, "ro").pid()});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("writable /tmp"));
}

TEST(InAContainerWith, AWatchInProgressKeepsItsLogPrivate) {
  if (!NamespacesWork()) GTEST_SKIP() << "this system allows no user namespaces";
  const Container container(25, "rw");
  Process follower({kCli, "attach", container.pid(), "--duration", "10m"});
  ASSERT_TRUE(follower.AwaitOutput("PIN"));
  int seen = 0;
  for (const auto& file : fs::recursive_directory_iterator(container.Outside("/tmp"))) {
    EXPECT_EQ(file.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << file;
    seen += file.is_regular_file() ? 1 : 0;
  }
  EXPECT_EQ(seen, 1);
}

TEST(AsRoot, AnotherUsersJvmAnswers) {
  const Argv as_nobody = {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"};
  const auto nobody_runs = [&](Argv argv) {
    argv.insert(argv.begin(), as_nobody.begin(), as_nobody.end());
    return argv;
  };
  if (RunProcess(nobody_runs({"test", "-x", JdkTool(25, "java")})).status != 0) {
    GTEST_SKIP() << "needs root, and a JDK 25 that other users can run";
  }
  const TempDir open;
  const TempDir closed;
  RunProcess({"sh", "-c", absl::StrCat("cp -r ", kProgramFiles, " \"$0\"; chmod -R a+rX \"$0\""),
              open.path()},
             {.directory = kBuildDir});
  fs::copy(kCli, closed.path());
  fs::copy(kAgent, closed.path());
  Process jvm(nobody_runs(SteadyFrom(25, open.path())), {.directory = open.path()});
  ASSERT_TRUE(jvm.AwaitOutput("ready")) << jvm.Err();
  const Exit exit = RunProcess({closed / "pinwatch", "why", std::to_string(jvm.pid())});
  EXPECT_THAT(exit.out, HasSubstr("Verdict")) << exit.err;
}

}  // namespace
}  // namespace pinwatch::testing
