#include "cli/input/output.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "agent/record/words.h"

namespace pinwatch {
namespace {

bool IsStandardOutput(const std::string& path) { return path.empty() || path == "-"; }

std::string_view Variable(const char* name) { return absl::NullSafeStringView(std::getenv(name)); }

}  // namespace

absl::Status WriteOutput(const std::string& path, std::string_view text,
                         absl::Span<const std::string> inputs) {
  const bool standard = IsStandardOutput(path);
  const auto failure = [&](std::string_view cause) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot write ", standard ? "standard output" : Printable(path), ": ", cause));
  };
  for (const std::string& input : inputs) {
    std::error_code absent;
    if (std::filesystem::equivalent(path, input, absent)) return failure("it is one of the inputs");
  }
  std::FILE* file = standard ? stdout : std::fopen(path.c_str(), "we");
  if (file == nullptr) return failure(std::strerror(errno));
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  const bool flushed = (standard ? std::fflush(file) : std::fclose(file)) == 0;
  return written && flushed ? absl::OkStatus() : failure(std::strerror(errno));
}

std::string FormatFor(const std::string& format, const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  return format == "auto" && !extension.empty() ? extension.substr(1) : format;
}

absl::Status MakeRoomFor(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path() / ".";
  std::error_code shown_below;
  std::filesystem::create_directories(folder, shown_below);
  if (IsStandardOutput(path) || access(path.c_str(), W_OK) == 0 ||
      access(folder.c_str(), W_OK) == 0) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("cannot write ", Printable(path), ": ", std::strerror(errno)));
}

bool WantsColour(const std::string& path) {
  return IsStandardOutput(path) && isatty(STDOUT_FILENO) && Variable("NO_COLOR").empty() &&
         Variable("TERM") != "dumb";
}

}  // namespace pinwatch
