// A subcommand's flags and action. CLI11 does the parsing; it stays behind this class because it
// adds many seconds to every file that includes it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace CLI {
class App;
}

namespace pinwatch {

inline constexpr int kExitDone = 0;
inline constexpr int kExitFound = 1;
inline constexpr int kExitBadInput = 2;

// The exit status, or an error, which is printed and ends the program with kExitBadInput.
using Outcome = absl::StatusOr<int>;

// A name with leading dashes, such as "-o,--output", is an option; one without is positional.
// The variables have to live as long as the action, which is best done by capturing their owner.
class Command {
 public:
  Command(CLI::App& app, absl::Span<char*>& arguments, std::function<Outcome()>& chosen_action)
      : app_(app), arguments_(arguments), chosen_action_(chosen_action) {}

  // The help ends in `examples`, one command line each.
  void Describe(const std::string& description, const std::vector<std::string>& examples);

  void Flag(const std::string& name, bool& value, const std::string& help);
  void Option(const std::string& name, std::string& value, const std::string& help);
  void Option(const std::string& name, int64_t& value, const std::string& help);
  void Option(const std::string& name, std::vector<std::string>& values, const std::string& help);
  void Duration(const std::string& name, int64_t& nanos, const std::string& help);
  // The first choice is the default.
  void Choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
              const std::string& help);
  // Takes all that follows "--" as it stands; CLI11 would split an argument such as "[a,b]".
  void Verbatim(std::vector<std::string>& values);
  void Require(const std::string& name);

  void OnRun(std::function<Outcome()> action);

 private:
  CLI::App& app_;
  absl::Span<char*>& arguments_;  // What CLI11 is to parse.
  std::function<Outcome()>& chosen_action_;
};

// Makes a subcommand known. Each command's file defines one at namespace scope.
struct CommandRegistration {
  CommandRegistration(const char* name, void (*define)(Command&));
};

int RunCommandLine(int argc, char** argv);

}  // namespace pinwatch
