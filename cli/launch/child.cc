#include "cli/launch/child.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "agent/record/words.h"

namespace pinwatch {

absl::StatusOr<int> RunInForeground(std::vector<std::string> argv) {
  sigset_t awaited;
  sigset_t original;
  sigemptyset(&awaited);
  for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
    sigaddset(&awaited, number);
  }
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the exit status would be lost.
  sigprocmask(SIG_BLOCK, &awaited, &original);
  const absl::Cleanup unblock = [&] {
    // Signals that were meant for the command must not end this program before it reports.
    for (const timespec now = {}; sigtimedwait(&awaited, nullptr, &now) > 0;) continue;
    sigprocmask(SIG_SETMASK, &original, nullptr);
  };

  std::vector<char*> arguments;
  arguments.reserve(argv.size() + 1);
  for (std::string& argument : argv) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &original);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, arguments[0], nullptr, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (failure != 0) {
    return absl::NotFoundError(
        absl::StrCat("cannot run ", Printable(argv[0]), ": ", std::strerror(failure)));
  }

  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t received;
    const int number = sigwaitinfo(&awaited, &received);
    // The terminal sends Ctrl-C and Ctrl-\ to the whole process group, so the child has them.
    const bool from_keyboard =
        (number == SIGINT || number == SIGQUIT) && received.si_code == SI_KERNEL;
    if (number > 0 && number != SIGCHLD && !from_keyboard) kill(child, number);
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace pinwatch
