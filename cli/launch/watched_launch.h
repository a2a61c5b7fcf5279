// Sets up the environment so that every JVM started in it loads the agent, and finds what they
// wrote.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace pinwatch {

struct LaunchSettings {
  std::vector<std::string> files;          // As the user wrote them, with %p and %t.
  std::vector<std::string> agent_options;  // The others, each as NAME=VALUE.
  bool jfr = false;
};

// Owns a temporary folder, which holds the logs unless the user named a .jsonl file.
class WatchedLaunch {
 public:
  static absl::StatusOr<std::unique_ptr<WatchedLaunch>> Prepare(const LaunchSettings& settings);
  WatchedLaunch(const WatchedLaunch&) = delete;
  WatchedLaunch& operator=(const WatchedLaunch&) = delete;
  ~WatchedLaunch();

  // To follow the user's own in JAVA_TOOL_OPTIONS.
  const std::string& jvm_options() const { return jvm_options_; }

  // The files that are not empty. The user's may hold earlier runs too.
  std::vector<std::string> Logs() const;
  std::vector<std::string> Recordings() const;

 private:
  explicit WatchedLaunch(std::string folder) : folder_(std::move(folder)) {}
  absl::Status Configure(const LaunchSettings& settings);

  std::string folder_;
  std::string log_pattern_;
  std::string jvm_options_;
};

}  // namespace pinwatch
