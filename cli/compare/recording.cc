#include "cli/compare/recording.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "agent/record/words.h"

namespace pinwatch {
namespace {

constexpr char kPinnedEvent[] = "jdk.VirtualThreadPinned";

std::string FindJfr(std::vector<std::string> java_homes) {
  if (const char* home = std::getenv("JAVA_HOME")) java_homes.emplace_back(home);
  for (const std::string& home : java_homes) {
    std::string tool = home + "/bin/jfr";
    if (home.starts_with('/') && access(tool.c_str(), X_OK) == 0) return tool;
  }
  return "jfr";
}

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Options meant for the user's application, such as an agent, are kept from the tool.
std::vector<std::string> ToolEnvironment() {
  std::vector<std::string> variables = {
      "JAVA_TOOL_OPTIONS=-Dstdout.encoding=UTF-8 -Dfile.encoding=UTF-8 -XX:+UseSerialGC"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("JAVA_TOOL_OPTIONS=")) {
      variables.emplace_back(*variable);
    }
  }
  return variables;
}

// The tool's first complaint, after the JVM's note on its options.
std::string Complaint(int errors) {
  std::string text(4096, '\0');
  text.resize(std::max<ssize_t>(pread(errors, text.data(), text.size(), 0), 0));
  if (text.starts_with("Picked up")) text.erase(0, text.find('\n') + 1);
  return Printable(text.substr(0, text.find('\n')));
}

// Runs the tool with `recording` as its last argument, and hands its output to `read`.
absl::Status RunJfr(std::vector<std::string> argv, const std::string& recording,
                    absl::FunctionRef<void(std::FILE*)> read) {
  argv.push_back(std::filesystem::absolute(recording));
  std::FILE* error_file = std::tmpfile();
  if (error_file == nullptr)
    return absl::InternalError(
        absl::StrCat("cannot make a temporary file: ", std::strerror(errno)));
  const absl::Cleanup close_errors = [error_file] { std::fclose(error_file); };
  const int errors = fileno(error_file);
  int output[2];
  if (pipe2(output, O_CLOEXEC) != 0) return absl::InternalError(std::strerror(errno));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  std::vector<std::string> environment = ToolEnvironment();
  pid_t child = 0;
  const int failure = posix_spawnp(&child, argv[0].c_str(), &actions, nullptr,
                                   Pointers(argv).data(), Pointers(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  close(output[1]);
  std::FILE* stream = fdopen(output[0], "r");
  if (failure == 0) read(stream);
  std::fclose(stream);
  if (failure != 0) {
    return absl::NotFoundError(
        absl::StrCat("cannot run the JDK's jfr tool: ", std::strerror(failure),
                     "; set JAVA_HOME to a JDK, or pass the output of `jfr print --json` instead"));
  }
  int status = 0;
  if (waitpid(child, &status, 0) == child && status == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("jfr cannot read ", Printable(recording), ": ", Complaint(errors)));
}

// `jfr metadata --ids` prints "// id: N" above the event.
std::optional<int64_t> PinnedEventId(const std::string& jfr, const std::string& path) {
  std::optional<int64_t> id;
  const auto scan = [&](std::FILE* output) {
    for (char line[256]; std::fgets(line, sizeof line, output) != nullptr;) {
      if (long long number = 0; !id && std::sscanf(line, "// id: %lld", &number) == 1) id = number;
    }
  };
  RunJfr({jfr, "metadata", "--ids", "--events", kPinnedEvent}, path, scan).IgnoreError();
  return id;
}

}  // namespace

absl::StatusOr<Recording> ReadRecording(const std::string& path,
                                        const std::vector<std::string>& java_homes) {
  const std::string name = path == "-" ? "standard input" : Printable(path);
  std::FILE* file = path == "-" ? fdopen(dup(STDIN_FILENO), "r") : std::fopen(path.c_str(), "re");
  if (file == nullptr) {
    return absl::NotFoundError(absl::StrCat("cannot read ", name, ": ", std::strerror(errno)));
  }
  const absl::Cleanup close_file = [file] { std::fclose(file); };
  // A recording begins with "FLR", which JSON cannot.
  if (std::ungetc(std::getc(file), file) != 'F' || path == "-") {
    return ParseRecording(name, file, std::nullopt);
  }
  const std::string jfr = FindJfr(java_homes);
  const std::optional<int64_t> id = PinnedEventId(jfr, path);
  absl::StatusOr<Recording> recording;
  const absl::Status ran = RunJfr(
      {jfr, "print", "--json", "--stack-depth", "16", "--events",
       absl::StrCat(kPinnedEvent, ",jdk.JVMInformation,jdk.ActiveSetting,jdk.PhysicalMemory")},
      path, [&](std::FILE* output) { recording = ParseRecording(name, output, id); });
  return ran.ok() ? recording : ran;
}

}  // namespace pinwatch
