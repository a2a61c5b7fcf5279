#include "cli/attach/watch_flags.h"

#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "agent/options/options.h"

namespace pinwatch {
namespace {

// Keeps the user's %p, %t and %%; all else, and all of the working folder's name, is literal.
std::string AbsolutePattern(const std::string& file) {
  std::string pattern =
      absl::StrReplaceAll(EscapePath(file), {{"%25%25", "%%"}, {"%25p", "%p"}, {"%25t", "%t"}});
  if (file.empty() || file.starts_with('/')) return pattern;
  std::error_code error;
  return EscapePath((std::filesystem::current_path(error) / "").string()) + pattern;
}

}  // namespace

void WatchFlags::AddLogFlags(Command& command) {
  command.Option("--file", files, "Log here, as the JVM sees the path; .jsonl gets JSON Lines");
  command.Option("--duration", duration, "Stop after this long; without --file, print the log");
  command.Option("--format", format, "text or jsonl, whatever the file's name");
  command.Option("--threshold", threshold, "Pins this long get a record each (20ms)");
  command.Option("--live", live, "Write a record this old while it lasts (1s)");
  command.Option("--maxsize", maxsize, "Rotate the log at this size (100m)");
  command.Option("--mounts", mounts, "off only samples: cheaper, but blind to short pins (on)");
}

void WatchFlags::AddDiagnosisFlags(Command& command) {
  command.Option("--stall", stall, "Starvation counts once it lasts this long (200ms)");
  command.Option("--app", apps, "One of the application's own packages; may be repeated");
}

absl::StatusOr<std::string> WatchFlags::ToOptions(std::string_view request) const {
  std::vector<std::pair<std::string_view, std::string>> settings = {
      {"format", format == "json" ? "jsonl" : format},
      {"duration", duration},
      {"threshold", threshold},
      {"live", live},
      {"maxsize", maxsize},
      {"mounts", mounts},
      {"stall", stall}};
  std::erase_if(settings, [](const auto& setting) { return setting.second.empty(); });
  for (const std::string& file : files) settings.emplace_back("file", AbsolutePattern(file));
  for (const std::string& app : apps) settings.emplace_back("app", app);

  std::string options = absl::StrCat("request=", request);
  for (const auto& [name, value] : settings) {
    if (absl::StrContains(value, ',')) {
      return absl::InvalidArgumentError(
          absl::StrCat("--", name, " takes one value, with no comma"));
    }
    absl::StrAppend(&options, ",", name, "=", value);
  }
  if (const absl::StatusOr<Options> parsed = ParseOptions(options); !parsed.ok()) {
    return parsed.status();
  }
  return options;
}

}  // namespace pinwatch
