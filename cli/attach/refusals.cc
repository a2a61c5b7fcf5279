#include "cli/attach/refusals.h"

#include "absl/strings/str_cat.h"
#include "agent/record/words.h"

namespace pinwatch {
namespace {

constexpr std::string_view kOrAtStart =
    ", or with -agentpath:libpinwatch.so, which needs no attach";

template <typename... Parts>
absl::Status Refuse(const Parts&... parts) {
  return absl::FailedPreconditionError(absl::StrCat(parts...));
}

// The last setting of a -XX flag stands.
std::optional<bool> Setting(const ProcessFacts& target, std::string_view flag) {
  std::optional<bool> setting;
  for (const std::string& word : target.flags) {
    if (word == absl::StrCat("-XX:+", flag)) setting = true;
    if (word == absl::StrCat("-XX:-", flag)) setting = false;
    if (word == "-Xrs" && flag == "ReduceSignalUsage") setting = true;
  }
  return setting;
}

absl::Status CheckOwner(const ProcessFacts& target, Credentials self) {
  const bool same_user = self.uid == target.uid && self.gid == target.gid;
  if (self.uid != 0 && !same_user) {
    const std::string user = Printable(UserName(target.uid));
    return Refuse("process ", target.pid, " belongs to another user or group (user ", user,
                  ", group #", target.gid, "); run pinwatch as they do: sudo -u '", user, "' -g '#",
                  target.gid, "' pinwatch ...");
  }
  if (!target.readable) {
    return Refuse("the system does not let this user read /proc/", target.pid,
                  "/maps; run pinwatch as the process's own user, ",
                  Printable(UserName(target.uid)), ", or with the capability SYS_PTRACE");
  }
  return absl::OkStatus();
}

absl::Status CheckIsHotSpot(const ProcessFacts& target) {
  if (target.hotspot) return absl::OkStatus();
  if (target.openj9) {
    return Refuse("process ", target.pid, " is an OpenJ9 JVM; pinwatch needs HotSpot (OpenJDK)");
  }
  const std::string cause = absl::StrCat("process ", target.pid, " (", Printable(target.name),
                                         ") is not a JVM; leave the PID out to list the JVMs");
  return target.name == "java" ? absl::UnavailableError(cause) : Refuse(cause);
}

}  // namespace

absl::Status CheckMayConnect(const ProcessFacts& target, Credentials self) {
  if (target.state == 'Z' || target.state == 'X') {
    return Refuse("process ", target.pid, " has ended; leave the PID out to list the JVMs");
  }
  if (target.pid != target.leader) {
    return Refuse(target.pid, " is a thread of process ", target.leader, "; give that PID");
  }
  if (absl::Status owner = CheckOwner(target, self); !owner.ok()) return owner;
  if (absl::Status hotspot = CheckIsHotSpot(target); !hotspot.ok()) return hotspot;
  if (target.state == 'T' || target.state == 't') {
    return Refuse("JVM ", target.pid, " is stopped and cannot answer; resume it first: kill -CONT ",
                  target.pid);
  }
  if (Setting(target, "DisableAttachMechanism") == true) {
    return Refuse("JVM ", target.pid,
                  " runs with -XX:+DisableAttachMechanism; start it without that flag", kOrAtStart);
  }
  if (Setting(target, "EnableDynamicAgentLoading") == false) return DynamicAgentsDisabled(target);
  return absl::OkStatus();
}

absl::Status CheckMaySignal(const ProcessFacts& target) {
  if (target.catches_quit && target.dispatches_signals) return absl::OkStatus();
  if (Setting(target, "ReduceSignalUsage") == true) {
    return Refuse(
        "JVM ", target.pid,
        " runs with -Xrs, so the signal that begins an attach could kill it; add "
        "--no-signal to use the socket that it opened at start, or start it without -Xrs");
  }
  return absl::UnavailableError(absl::StrCat(
      "JVM ", target.pid,
      " does not handle SIGQUIT, so the signal that begins an attach could kill it; if it is still "
      "starting, try again, and if it runs with -Xrs, add --no-signal"));
}

absl::Status DynamicAgentsDisabled(const ProcessFacts& target) {
  return Refuse("JVM ", target.pid,
                " has dynamic agents disabled; start it with -XX:+EnableDynamicAgentLoading",
                target.agents.empty()
                    ? kOrAtStart
                    : ", or read the log of the agent that it has, which explains hangs too");
}

}  // namespace pinwatch
