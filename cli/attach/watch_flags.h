// The agent's options as flags of `attach` and `why`.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/command.h"

namespace pinwatch {

// Each is empty where it was not given.
struct WatchFlags {
  std::vector<std::string> files;
  std::string format;
  std::string duration;
  std::string threshold;
  std::string live;
  std::string maxsize;
  std::string mounts;
  std::string stall;
  std::vector<std::string> apps;

  void AddLogFlags(Command& command);
  void AddDiagnosisFlags(Command& command);

  // An option string that ParseOptions accepts. Files are made absolute, since the JVM has a
  // working folder of its own.
  absl::StatusOr<std::string> ToOptions(std::string_view request) const;
};

}  // namespace pinwatch
