#include "tests/support/process.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {
namespace {

constexpr int kCannotExecute = 127;
constexpr int kSignalled = 128;

[[noreturn]] void BecomeChild(Argv argv, Launch launch, const TempDir& streams) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open((streams / "in").c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(open((streams / "out").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDOUT_FILENO);
  dup2(open((streams / "err").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO);
  unsetenv("JAVA_TOOL_OPTIONS");
  for (std::string& variable : launch.environment) putenv(variable.data());
  std::vector<char*> pointers;
  for (std::string& argument : argv) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  if (launch.directory.empty() || chdir(launch.directory.c_str()) == 0) {
    execvp(pointers[0], pointers.data());
  }
  perror(pointers[0]);
  _exit(kCannotExecute);
}

}  // namespace

Process::Process(const Argv& argv, const Launch& launch)
    : deadline_(absl::Now() + launch.deadline) {
  streams_.Write("in", launch.input);
  streams_.Write("out", "");
  streams_.Write("err", "");
  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category());
  if (pid_ == 0) BecomeChild(argv, launch, streams_);
  setpgid(pid_, pid_);
}

Process::~Process() {
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool Process::Running() {
  // The child is reaped only by the destructor, so that its id cannot pass to another process.
  siginfo_t info{};
  if (!status_ && waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
      info.si_pid != 0) {
    status_ = info.si_status + (info.si_code == CLD_EXITED ? 0 : kSignalled);
  }
  return !status_;
}

bool Process::AwaitOutput(std::string_view text) {
  const auto printed = [&] { return absl::StrContains(Out(), text); };
  Eventually([&] { return printed() || !Running(); }, deadline_ - absl::Now());
  return printed();
}

Exit Process::Wait() {
  if (!Eventually([this] { return !Running(); }, deadline_ - absl::Now())) {
    ADD_FAILURE() << "killed at its deadline; it printed:\n" << Out() << Err();
    kill(-pid_, SIGKILL);
    Eventually([this] { return !Running(); });
  }
  return {status_.value_or(-1), Out(), Err()};
}

Exit Process::Signal(int signal) {
  kill(pid_, signal);
  return Wait();
}

Exit RunProcess(const Argv& argv, const Launch& launch) { return Process(argv, launch).Wait(); }

Exit RunCli(Argv arguments, const Launch& launch) {
  arguments.insert(arguments.begin(), kCli);
  return RunProcess(arguments, launch);
}

bool Eventually(const std::function<bool()>& condition, absl::Duration patience) {
  const absl::Time deadline = absl::Now() + patience;
  while (!condition()) {
    if (absl::Now() > deadline) return false;
    absl::SleepFor(absl::Milliseconds(5));
  }
  return true;
}

std::string JdkTool(int release, std::string_view tool) {
  const std::map<int, std::string> homes = {
      {17, kJdk17Home}, {21, kJdk21Home}, {24, kJdk24Home}, {25, kJdk25Home}};
  EXPECT_NE(homes.at(release), "") << "set JDK" << release << "_HOME and run cmake again";
  return absl::StrCat(homes.at(release), "/bin/", tool);
}

}  // namespace pinwatch::testing
