#include "tests/jvm/attach/live_jvm.h"

#include "absl/strings/match.h"

namespace pinwatch::testing {
namespace {

constexpr absl::Duration kLifetime = absl::Minutes(4);
constexpr int kFaultsExitStatus = 7;

}  // namespace

LiveJvm::LiveJvm(const Argv& argv, const Argv& environment)
    : process_(argv,
               {.environment = environment, .directory = folder_.path(), .deadline = kLifetime}) {
  if (!process_.AwaitOutput("ready\n")) {
    throw std::runtime_error("the JVM did not get ready: " + process_.Out() + process_.Err());
  }
}

bool LiveJvm::AwaitRecords(const std::string& type, std::string_view name, size_t count) const {
  return Eventually([&] { return ReadLog(name).Of(type).size() >= count; });
}

Exit LiveJvm::Cli(const std::string& command, const Argv& flags) const {
  Argv arguments = {command, pid()};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return RunCli(arguments, {.directory = folder_.path()});
}

nlohmann::json LiveJvm::Ask(const std::string& command) const {
  const Exit exit = Cli(command, {"--format", "json"});
  if (exit.status != 0) throw std::runtime_error(exit.err + process_.Out() + process_.Err());
  EXPECT_FALSE(absl::StrContains(process_.Out(), "WARNING")) << process_.Out();
  return nlohmann::json::parse(exit.out);
}

Exit LiveJvm::StopSteady() {
  folder_.Write("stop", "");
  Exit exit = process_.Wait();
  EXPECT_EQ(exit.out, "ready\ndone\n") << exit.err;
  EXPECT_EQ(exit.status, kFaultsExitStatus) << exit.err;
  return exit;
}

Argv InNamespaces(const std::string& setup, const Argv& argv, const Argv& unshare_flags) {
  Argv whole = {"unshare", "--map-root-user", "--mount"};
  whole.insert(whole.end(), unshare_flags.begin(), unshare_flags.end());
  whole.insert(whole.end(), {"sh", "-ec", setup + "; exec \"$@\"", "sh"});
  whole.insert(whole.end(), argv.begin(), argv.end());
  return whole;
}

bool NamespacesWork() {
  const Argv probe =
      InNamespaces("mount -t tmpfs none /tmp", {"true"}, {"--pid", "--fork", "--mount-proc"});
  return RunProcess(probe).status == 0;
}

}  // namespace pinwatch::testing
