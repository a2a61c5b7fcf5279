#include "cli/attach/process_facts.h"

#include <fcntl.h>
#include <pwd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "cli/attach/perf_data.h"

namespace pinwatch {
namespace {

using Words = std::vector<std::string>;
namespace fs = std::filesystem;

// The target controls some of these files, and could make one a pipe that never ends.
Descriptor Open(const Descriptor& process, const std::string& path) {
  return Descriptor(openat(process.get(), path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

std::string Read(const Descriptor& process, const std::string& path) {
  return Open(process, path).ReadRest();
}

Words SplitWords(std::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t\n\"'"), absl::SkipEmpty());
}

// NAME, `separator` and a value, once between each pair of `terminator`s.
std::map<std::string, std::string> Table(std::string_view text, char terminator, char separator) {
  std::map<std::string, std::string> table;
  for (std::string_view row : absl::StrSplit(text, terminator)) {
    const std::pair<std::string, std::string> cells =
        absl::StrSplit(row, absl::MaxSplits(separator, 1));
    table.insert(cells);
  }
  return table;
}

int64_t NumberAt(const Words& words, size_t index) {
  int64_t number = 0;
  return index < words.size() && absl::SimpleAtoi(words[index], &number) ? number : 0;
}

void ReadStatus(std::string_view text, ProcessFacts& facts) {
  constexpr size_t kEffectiveId = 1;
  std::map<std::string, std::string> status = Table(text, '\n', '\t');
  facts.name = status["Name:"];
  facts.state = status["State:"][0];
  facts.pid = NumberAt(SplitWords(status["Pid:"]), 0);
  facts.leader = NumberAt(SplitWords(status["Tgid:"]), 0);
  const Words pids = SplitWords(status["NSpid:"]);
  facts.inner_pid = pids.empty() ? facts.pid : NumberAt(pids, pids.size() - 1);
  facts.uid = NumberAt(SplitWords(status["Uid:"]), kEffectiveId);
  facts.gid = NumberAt(SplitWords(status["Gid:"]), kEffectiveId);
  uint64_t caught = 0;
  facts.catches_quit =
      absl::SimpleHexAtoi(status["SigCgt:"], &caught) && (caught >> (SIGQUIT - 1) & 1) != 0;
}

bool HasThread(const Descriptor& process, std::string_view name_start) {
  std::error_code error;
  for (fs::directory_iterator task(process.Path() + "/task", error), end; task != end;
       task.increment(error)) {
    if (Read(process, task->path() / "comm").starts_with(name_start)) return true;
  }
  return false;
}

// For a JVM that publishes no counters. Argument files are missed, and the program's own
// arguments are taken in; no safety check rests on this.
Words GuessFlags(const Descriptor& process, const Words& arguments) {
  std::map<std::string, std::string> environment = Table(Read(process, "environ"), '\0', '=');
  return SplitWords(absl::StrCat(environment["JAVA_TOOL_OPTIONS"], " ",
                                 environment["JDK_JAVA_OPTIONS"], " ",
                                 absl::StrJoin(arguments, " "), " ", environment["_JAVA_OPTIONS"]));
}

std::string ReadJdkVersion(const Descriptor& process, const fs::path& libjvm) {
  const fs::path home = libjvm.parent_path().parent_path().parent_path();  // Of lib/server.
  const Words version = SplitWords(
      Table(Read(process, "root" + (home / "release").string()), '\n', '=')["JAVA_VERSION"]);
  return version.empty() ? "" : version.front();
}

void ReadJvm(const Descriptor& process, std::string_view maps, ProcessFacts& facts) {
  std::string libjvm;
  std::string counters;
  for (std::string_view line : absl::StrSplit(maps, '\n')) {
    const std::string path(
        absl::StripSuffix(line.substr(std::min(line.find('/'), line.size())), " (deleted)"));
    if (path.ends_with("/libjvm.so")) libjvm = path;
    if (absl::StrContains(path, "/libj9vm")) facts.openj9 = true;
    if (absl::StrContains(path, "/hsperfdata_") &&
        path.ends_with(absl::StrCat("/", facts.inner_pid))) {
      counters = Read(process, "root" + path);
    }
    if (path.ends_with("/libpinwatch.so") && std::ranges::count(facts.agents, path) == 0) {
      facts.agents.push_back(path);
    }
  }
  facts.hotspot = !libjvm.empty() && !facts.openj9;
  if (!facts.hotspot) return;
  facts.dispatches_signals = HasThread(process, "Signal Dispatch");
  facts.jdk = ReadJdkVersion(process, libjvm);
  const Words arguments = absl::StrSplit(Read(process, "cmdline"), '\0', absl::SkipEmpty());
  facts.command =
      FindPerfString(counters, "sun.rt.javaCommand").value_or(absl::StrJoin(arguments, " "));
  const std::optional<std::string> flags = FindPerfString(counters, "java.rt.vmArgs");
  facts.flags = flags ? SplitWords(*flags) : GuessFlags(process, arguments);
}

}  // namespace

absl::StatusOr<Descriptor> OpenProcess(int64_t pid) {
  Descriptor process(open(absl::StrCat("/proc/", pid).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (process) return process;
  if (access("/proc/self", F_OK) != 0) {
    return absl::FailedPreconditionError("/proc is not mounted; mount it, or use -agentpath");
  }
  return absl::NotFoundError(
      absl::StrCat("there is no process ", pid, "; leave the PID out to list the JVMs"));
}

absl::StatusOr<ProcessFacts> ReadProcessFacts(const Descriptor& process) {
  const std::string status = Read(process, "status");
  if (status.empty()) return absl::NotFoundError("the process has ended");
  ProcessFacts facts;
  ReadStatus(status, facts);
  const Descriptor maps = Open(process, "maps");
  facts.readable = static_cast<bool>(maps);
  ReadJvm(process, maps.ReadRest(), facts);
  return facts;
}

std::vector<ProcessFacts> FindJvms() {
  std::vector<ProcessFacts> jvms;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc", error)) {
    pid_t pid = 0;
    if (!absl::SimpleAtoi(entry.path().filename().string(), &pid)) continue;
    const absl::StatusOr<Descriptor> process = OpenProcess(pid);
    if (!process.ok()) continue;
    absl::StatusOr<ProcessFacts> facts = ReadProcessFacts(*process);
    if (facts.ok() && (facts->readable ? facts->hotspot : facts->name == "java")) {
      jvms.push_back(*std::move(facts));
    }
  }
  std::ranges::sort(jvms, {}, &ProcessFacts::pid);
  return jvms;
}

std::string UserName(uid_t uid) {
  const passwd* user = getpwuid(uid);
  return user != nullptr ? user->pw_name : absl::StrCat("#", uid);
}

}  // namespace pinwatch
