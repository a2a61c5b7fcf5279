// A JVM that stays, for tests that act on it from outside.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>

#include "tests/support/jvm.h"

namespace pinwatch::testing {

// Runs `argv` in a folder of its own, and returns once it has printed "ready".
class LiveJvm {
 public:
  explicit LiveJvm(const Argv& argv, const Argv& environment = {});

  Process& process() { return process_; }
  std::string pid() const { return std::to_string(process_.pid()); }
  const TempDir& folder() const { return folder_; }
  Log ReadLog(std::string_view name = "pins.jsonl") const { return Log::Read(folder_ / name); }
  bool AwaitRecords(const std::string& type, std::string_view name = "pins.jsonl",
                    size_t count = 1) const;

  // `pinwatch COMMAND PID FLAGS...`, run in the JVM's folder.
  Exit Cli(const std::string& command, const Argv& flags = {}) const;

  // The answer of `why` or `dump`. An error, or a complaint from -Xcheck:jni, fails the test.
  nlohmann::json Ask(const std::string& command) const;

  // Ends the program `faults.Faults steady`, and expects its usual output and exit status.
  Exit StopSteady();

 private:
  TempDir folder_;
  Process process_;
};

// Runs `argv` after the shell commands `setup`, as root of new user and mount namespaces.
Argv InNamespaces(const std::string& setup, const Argv& argv, const Argv& unshare_flags = {});
bool NamespacesWork();

}  // namespace pinwatch::testing
