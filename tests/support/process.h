// Child processes that cannot outlive their test.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "tests/support/files.h"

namespace pinwatch::testing {

using Argv = std::vector<std::string>;

inline constexpr absl::Duration kDeadline = absl::Seconds(60);

struct Launch {
  Argv environment;  // NAME=VALUE, added to the test's own.
  std::string directory;
  std::string input;
  absl::Duration deadline = kDeadline;
};

struct Exit {
  int status = 0;  // 128 plus the signal's number if one ended the process.
  std::string out;
  std::string err;
};

// Runs in a process group of its own, which is killed at the deadline or the end of the scope.
class Process {
 public:
  explicit Process(const Argv& argv, const Launch& launch = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  bool Running();
  std::string Out() const { return ReadFile(streams_ / "out"); }
  std::string Err() const { return ReadFile(streams_ / "err"); }

  // False if the process ends, or the deadline passes, before it prints `text`.
  bool AwaitOutput(std::string_view text);

  // Fails the test at the deadline.
  Exit Wait();
  Exit Signal(int signal);

 private:
  TempDir streams_;
  absl::Time deadline_;
  pid_t pid_;
  std::optional<int> status_;
};

Exit RunProcess(const Argv& argv, const Launch& launch = {});

// Runs build/pinwatch.
Exit RunCli(Argv arguments, const Launch& launch = {});

// Polls until `condition` holds; false if it never does.
bool Eventually(const std::function<bool()>& condition, absl::Duration patience = kDeadline);

// The path of a tool, such as "java" or "jfr", in JDK 17, 21, 24 or 25.
std::string JdkTool(int release, std::string_view tool);

}  // namespace pinwatch::testing
