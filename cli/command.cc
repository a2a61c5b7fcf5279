#include "cli/command.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <map>

#include "absl/strings/str_join.h"
#include "agent/options/options.h"

namespace pinwatch {
namespace {

std::map<std::string, void (*)(Command&)>& Definitions() {
  static std::map<std::string, void (*)(Command&)> definitions;
  return definitions;
}

std::string Examples(const std::vector<std::string>& examples) {
  return "Examples:\n  " + absl::StrJoin(examples, "\n  ");
}

}  // namespace

void Command::Describe(const std::string& description, const std::vector<std::string>& examples) {
  app_.description(description)->footer(Examples(examples));
}

void Command::Flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help);
}

void Command::Option(const std::string& name, std::string& value, const std::string& help) {
  app_.add_option(name, value, help);
}

void Command::Option(const std::string& name, int64_t& value, const std::string& help) {
  app_.add_option(name, value, help)->check([](const std::string& text) {
    return std::string(text.starts_with('-') ? "takes a number of 0 or more" : "");
  });
}

void Command::Option(const std::string& name, std::vector<std::string>& values,
                     const std::string& help) {
  CLI::Option* option = app_.add_option(name, values, help);
  // A repeatable option takes one value each time, and leaves what follows to the positionals.
  if (name.starts_with('-')) option->allow_extra_args(false);
}

void Command::Duration(const std::string& name, int64_t& nanos, const std::string& help) {
  const auto store = [name, &nanos](const std::string& text) {
    const std::optional<int64_t> parsed = ParseDuration(text);
    if (!parsed) throw CLI::ValidationError(name, "takes a number with ns, us, ms, s or m");
    nanos = *parsed;
  };
  app_.add_option_function<std::string>(name, store, help)->type_name("DURATION");
}

void Command::Choice(const std::string& name, std::string& value,
                     const std::vector<std::string>& choices, const std::string& help) {
  value = choices.front();
  app_.add_option(name, value, help)->check(CLI::IsMember(choices))->type_name("");
}

void Command::Verbatim(std::vector<std::string>& values) {
  const auto dashes = std::ranges::find(arguments_, std::string_view("--"));
  if (dashes == arguments_.end() || arguments_[1] != app_.get_name()) return;
  values.assign(dashes + 1, arguments_.end());
  arguments_ = arguments_.first(dashes - arguments_.begin());
}

void Command::Require(const std::string& name) { app_.get_option(name)->required(); }

void Command::OnRun(std::function<Outcome()> action) {
  app_.callback([&chosen = chosen_action_, action = std::move(action)] { chosen = action; });
}

CommandRegistration::CommandRegistration(const char* name, void (*define)(Command&)) {
  Definitions()[name] = define;
}

int RunCommandLine(int argc, char** argv) {
  CLI::App app("Tells which virtual thread keeps a carrier, why, and what to change.", "pinwatch");
  app.set_version_flag("--version", "pinwatch " PINWATCH_VERSION);
  app.require_subcommand(0, 1);
  app.footer(Examples({"pinwatch run -- java -jar app.jar", "pinwatch why 4242",
                       "pinwatch report pins.jsonl", "pinwatch check --help"}));
  std::function<Outcome()> action;
  absl::Span<char*> arguments(argv, argc);
  for (const auto& [name, define] : Definitions()) {
    Command command(*app.add_subcommand(name), arguments, action);
    define(command);
  }
  try {
    app.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitDone : kExitBadInput;
  }
  if (!action) {
    std::cerr << app.help();
    return kExitBadInput;
  }
  const Outcome outcome = action();
  if (outcome.ok()) return *outcome;
  std::cerr << "pinwatch: " << outcome.status().message() << '\n';
  return kExitBadInput;
}

}  // namespace pinwatch
