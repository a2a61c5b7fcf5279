#include "cli/launch/watched_launch.h"

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "agent/options/options.h"
#include "agent/record/words.h"
#include "cli/agent_library.h"
#include "cli/input/log_files.h"

namespace pinwatch {
namespace {

namespace fs = std::filesystem;

// Whether a path can stand in the JVM's and JFR's options, which have no common way to quote.
bool IsPlain(const std::string& path) { return path.starts_with('/') && EscapePath(path) == path; }

// Made absolute, since the JVMs of a build run in many folders.
std::string FileOption(const std::string& file) {
  std::error_code error;
  const std::string folder = file.starts_with('/') ? "" : fs::current_path(error).string() + "/";
  return absl::StrCat("file=", EscapePath(folder),
                      absl::StrReplaceAll(EscapePath(file), {{"%25p", "%p"}, {"%25t", "%t"}}));
}

std::vector<std::string> NotEmpty(std::vector<std::string> files) {
  std::erase_if(files, [](const std::string& file) {
    std::error_code error;
    return !fs::is_regular_file(file, error) || fs::is_empty(file, error);
  });
  return files;
}

}  // namespace

absl::StatusOr<std::unique_ptr<WatchedLaunch>> WatchedLaunch::Prepare(
    const LaunchSettings& settings) {
  const char* preferred = std::getenv("TMPDIR");
  const std::string parent = preferred != nullptr && IsPlain(preferred) ? preferred : "/tmp";
  std::string folder = parent + "/pinwatch-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    return absl::InternalError(
        absl::StrCat("cannot make a folder in ", parent, ": ", std::strerror(errno)));
  }
  std::unique_ptr<WatchedLaunch> launch(new WatchedLaunch(folder));
  if (absl::Status configured = launch->Configure(settings); !configured.ok()) return configured;
  return launch;
}

WatchedLaunch::~WatchedLaunch() {
  std::error_code error;
  fs::remove_all(folder_, error);
}

absl::Status WatchedLaunch::Configure(const LaunchSettings& settings) {
  std::vector<std::string> files = settings.files;
  const auto is_jsonl = [](const std::string& file) { return file.ends_with(".jsonl"); };
  if (std::ranges::none_of(files, is_jsonl)) {
    if (files.size() == Options::kMaxFiles) {
      return absl::InvalidArgumentError("one --file has to end in .jsonl, for the report to read");
    }
    files.push_back(folder_ + "/%p.jsonl");
  }
  log_pattern_ = absl::StrReplaceAll(EscapeGlob(*std::ranges::find_if(files, is_jsonl)),
                                     {{"%p", "[0-9]*"}, {"%t", "[0-9]*-[0-9]*"}});

  std::vector<std::string> parts = settings.agent_options;
  for (const std::string& file : files) parts.push_back(FileOption(file));
  const std::string agent_options = absl::StrJoin(parts, ",");
  const absl::StatusOr<Options> parsed = ParseOptions(agent_options);
  if (!parsed.ok()) return parsed.status();
  for (const std::string& part : settings.agent_options) {
    if (part.find_first_of(" \t\n\"',") == part.npos) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("--", Printable(part), " cannot hold a space, a quote or a comma"));
  }

  absl::StatusOr<fs::path> library = FindAgentLibrary();
  if (!library.ok()) return library.status();
  if (!IsPlain(*library)) {
    const fs::path link = fs::path(folder_) / library->filename();
    std::error_code error;
    fs::create_symlink(*library, link, error);
    if (error)
      return absl::InternalError(
          absl::StrCat("cannot make ", link.string(), ": ", error.message()));
    *library = link;
  }
  jvm_options_ = absl::StrCat("-agentpath:", library->string(), "=", agent_options);
  if (settings.jfr) {
    absl::StrAppend(&jvm_options_,
                    " -Xlog:jfr+startup=off -XX:StartFlightRecording=filename=", folder_,
                    "/%p.jfr,+jdk.VirtualThreadPinned#threshold=", parsed->threshold_ns, "ns");
  }
  return absl::OkStatus();
}

std::vector<std::string> WatchedLaunch::Logs() const {
  return NotEmpty(GlobWithRotated(log_pattern_));
}

std::vector<std::string> WatchedLaunch::Recordings() const {
  return NotEmpty(Glob(folder_ + "/*.jfr"));
}

}  // namespace pinwatch
