// Runs the recipe of docs/pods.md under a pod's conditions.
#include <gtest/gtest.h>
#include <unistd.h>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/support/jvm.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {
namespace {

// The rest of the recipe's line, from `start` on.
std::string FromRecipe(std::string_view start) {
  const std::string recipe = ReadFile(absl::StrCat(kSourceDir, "/docs/pods.md"));
  const size_t at = recipe.find(start);
  return recipe.substr(at, recipe.find('\n', at) - at);
}

// The JVM is process 1, and its standard error a pipe. The file `go` stands for the failed probe.
constexpr char kContainer[] = R"(
  [[ $UID != 0 && ! -w / && ! -w /pinwatch && ! -e /jre/bin/jcmd ]] || exit 9
  (
    until [[ -e /signals/go ]]; do /bin/sleep 0.1; done
    /bin/sh -c "$1"
    echo "hook ended with $?"
  ) &
  exec /jre/bin/java -Djdk.virtualThreadScheduler.parallelism=2 -cp /app stuck.Stuck 2> >(/bin/cat >&2)
)";

class Pod : public ::testing::TestWithParam<int> {};

TEST_P(Pod, LogsTheHangAndAnswersWhy) {
  const TempDir dir;
  const Exit linked = RunProcess(
      {JdkTool(GetParam(), "jlink"), "--add-modules", "java.base", "--output", dir / "jre"});
  ASSERT_EQ(linked.status, 0) << linked.out << linked.err;
  std::filesystem::create_directory(dir / "signals");

  Argv argv = absl::StrSplit(
      "bwrap --unshare-pid --as-pid-1 --die-with-parent --clearenv --setenv PATH /jre/bin "
      "--ro-bind /usr /usr --ro-bind /bin /bin --ro-bind /lib /lib --ro-bind-try /lib64 /lib64 "
      "--proc /proc --dev /dev --remount-ro /dev --perms 1777 --tmpfs /tmp "
      "--dir /pinwatch --dir /pinwatch/bin --dir /pinwatch/lib --chdir /",
      ' ');
  const std::pair<std::string, const char*> mounts[] = {
      {dir / "jre", "/jre"},
      {dir / "signals", "/signals"},
      {absl::StrCat(kBuildDir, "/test-classes"), "/app"},
      {kAgent, "/pinwatch/lib/libpinwatch.so"},
      {kCli, "/pinwatch/bin/pinwatch"}};
  for (const auto& [from, to] : mounts) argv.insert(argv.end(), {"--ro-bind", from, to});
  argv.insert(argv.end(),
              {"--remount-ro", "/", "--setenv", "JAVA_TOOL_OPTIONS", FromRecipe("-agentpath:")});
  if (geteuid() == 0) {
    argv.insert(argv.end(), {"/usr/bin/setpriv", "--reuid=65534", "--regid=65534", "--clear-groups",
                             "--pdeathsig=keep"});
  }
  argv.insert(argv.end(), {"/bin/bash", "-c", kContainer, "container",
                           FromRecipe("/pinwatch/bin/pinwatch why")});
  Process pod(argv);

  const auto logged = [&](const std::string& text) {
    return Eventually([&] { return !pod.Running() || absl::StrContains(pod.Err(), text); }) &&
           pod.Running();
  };
  ASSERT_TRUE(logged(R"("type":"starvation")")) << pod.Err();
  dir.Write("signals/go", "");
  ASSERT_TRUE(pod.AwaitOutput("hook ended with 0")) << pod.Out() << pod.Err();
  EXPECT_TRUE(logged("at stuck.Stuck.lambda$main$")) << pod.Err();

  const Exit report = RunCli({"report", "-", "--format", "json"}, {.input = pod.Err()});
  ASSERT_EQ(report.status, 0) << report.err;
  EXPECT_TRUE(absl::StrContains(report.out, "callStackWalk")) << report.out;
}

INSTANTIATE_TEST_SUITE_P(Jdk, Pod, ::testing::Values(21, 25), ::testing::PrintToStringParamName());

}  // namespace
}  // namespace pinwatch::testing
