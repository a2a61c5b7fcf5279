#include "cli/attach/agent_link.h"

#include <fcntl.h>
#include <sys/sendfile.h>

#include <climits>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "agent/options/options.h"
#include "agent/record/words.h"
#include "cli/agent_library.h"
#include "cli/attach/private_folder.h"
#include "cli/attach/protocol.h"
#include "cli/attach/refusals.h"

namespace pinwatch {
namespace {

namespace fs = std::filesystem;

bool OpenToAllUsers(fs::path path) {
  std::error_code error;
  const auto allows = [&](fs::perms wanted) {
    return (fs::status(path, error).permissions() & wanted) == wanted;
  };
  if (!allows(fs::perms::others_read)) return false;
  while (path.has_relative_path()) {
    path = path.parent_path();
    if (!allows(fs::perms::others_exec)) return false;
  }
  return true;
}

absl::StatusOr<std::string> CopyInto(const PrivateFolder& folder, const fs::path& library) {
  absl::StatusOr<PrivateFolder::File> copy = folder.CreateFile(library.filename());
  if (!copy.ok()) return copy.status();
  const Descriptor source(open(library.c_str(), O_RDONLY | O_CLOEXEC));
  ssize_t sent = 0;
  do {
    sent = sendfile(copy->descriptor.get(), source.get(), nullptr, INT_MAX);
  } while (sent > 0);
  if (sent < 0) return SystemError("cannot copy the agent into the JVM's /tmp");
  return copy->path;
}

// The JVM's path to an agent that it can load.
absl::StatusOr<std::string> ProvideLibrary(const Target& target, const PrivateFolder& folder) {
  for (const std::string& loaded : target.facts().agents) {
    // The dynamic loader knows an earlier copy by its name, although the file is gone.
    if (loaded.starts_with(PrivateFolder::kPathPrefix) ||
        access(target.Outside(loaded).c_str(), F_OK) == 0) {
      return loaded;
    }
  }
  const absl::StatusOr<fs::path> library = FindAgentLibrary();
  if (!library.ok()) return library.status();
  if (target.Shares(*library) && (target.facts().uid == geteuid() || OpenToAllUsers(*library))) {
    return library->string();
  }
  return CopyInto(folder, *library);
}

absl::Status NotLoaded(const ProcessFacts& jvm, std::string_view message) {
  if (absl::StrContains(message, "EnableDynamicAgentLoading")) return DynamicAgentsDisabled(jvm);
  return absl::FailedPreconditionError(absl::StrCat(
      "JVM ", jvm.pid, " could not load the agent: ", Printable(message), "; copy ",
      FindAgentLibrary().value_or("libpinwatch.so").string(),
      " to a place in the JVM's file system that is not mounted noexec, and give that path with "
      "--agent"));
}

}  // namespace

void LinkSettings::AddTo(Command& command) {
  command.Option("PID", pid, "The JVM's process id; without it, the JVMs are listed");
  command.Option("--agent", agent, "The JVM's own path to libpinwatch.so, if it needs another");
  command.Duration("--timeout", timeout_ns, "How long to wait for the JVM's answer (60s)");
  command.Flag("--no-signal", no_signal, "Use only an attach socket that is open already (-Xrs)");
}

absl::StatusOr<Descriptor> AgentLink::Ask(const std::string& options) const {
  const pid_t pid = target_.facts().pid;
  const absl::StatusOr<std::unique_ptr<PrivateFolder>> folder = PrivateFolder::Create(target_);
  if (!folder.ok()) return folder.status();
  absl::StatusOr<PrivateFolder::File> answer = (*folder)->CreateFile("answer");
  if (!answer.ok()) return answer.status();
  const absl::StatusOr<std::string> library =
      settings_.agent.empty() ? ProvideLibrary(target_, **folder) : settings_.agent;
  if (!library.ok()) return library.status();

  const absl::StatusOr<LoadReply> reply =
      LoadAgent(target_, *library, absl::StrCat(options, ",answer=", EscapePath(answer->path)),
                absl::Nanoseconds(settings_.timeout_ns));
  if (!reply.ok()) return reply.status();
  if (reply->agent_result == 0) return std::move(answer->descriptor);
  const std::string cause = answer->descriptor.ReadRest(PIPE_BUF);
  if (!cause.empty()) {
    return absl::FailedPreconditionError(
        absl::StrCat("JVM ", pid, ": ", Printable(absl::StripAsciiWhitespace(cause))));
  }
  if (!reply->agent_result) return NotLoaded(target_.facts(), reply->message);
  return absl::UnknownError(absl::StrCat(
      "the agent in JVM ", pid, " failed with code ", *reply->agent_result,
      " and could not write why; see the JVM's standard error, and whether its /tmp is full"));
}

absl::StatusOr<Target> OpenTarget(const LinkSettings& settings) {
  int64_t pid = 0;
  if (!absl::SimpleAtoi(settings.pid, &pid) || pid <= 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "'", Printable(settings.pid), "' is not a process id; leave it out to list the JVMs"));
  }
  if (!settings.agent.empty() && !settings.agent.starts_with('/')) {
    return absl::InvalidArgumentError("--agent takes an absolute path, as the JVM sees it");
  }
  return Target::Open(pid, !settings.no_signal);
}

absl::StatusOr<Descriptor> AskAgent(const LinkSettings& settings, const std::string& options) {
  absl::StatusOr<Target> target = OpenTarget(settings);
  if (!target.ok()) return target.status();
  return AgentLink(*std::move(target), settings).Ask(options);
}

}  // namespace pinwatch
