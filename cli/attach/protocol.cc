#include "cli/attach/protocol.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "agent/record/words.h"
#include "cli/attach/interruption.h"

namespace pinwatch {
namespace {

constexpr size_t kMaxArgument = 1024;  // HotSpot's limit.
constexpr size_t kMaxReply = size_t{1} << 16;
constexpr int kPollMillis = 5;
constexpr absl::Duration kListenerPatience = absl::Seconds(10);

absl::Status CheckStillWorthWaiting(const Target& target) {
  if (Interruption::Take()) return absl::CancelledError("interrupted");
  if (target.Alive()) return absl::OkStatus();
  return absl::AbortedError(absl::StrCat("JVM ", target.facts().pid, " ended before it answered"));
}

// Unavailable while the JVM does not listen.
absl::StatusOr<Descriptor> TryConnect(const Target& target) {
  const ProcessFacts& jvm = target.facts();
  const std::string name = absl::StrCat("/.java_pid", jvm.inner_pid);
  sockaddr_un address{.sun_family = AF_UNIX};
  (target.tmp().Path() + name).copy(address.sun_path, sizeof address.sun_path - 1);
  Descriptor channel(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (connect(channel.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    if (errno == ENOENT || errno == ECONNREFUSED) return absl::UnavailableError("not listening");
    return absl::FailedPreconditionError(
        SystemError("cannot connect to " + target.Outside("/tmp" + name)).message());
  }
  // Containers that share /tmp can have the same pid, and anyone may create files there. Sandboxes
  // that keep no peer credentials give the caller's own.
  ucred peer{};
  socklen_t size = sizeof peer;
  getsockopt(channel.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
  if (peer.pid != jvm.pid && peer.pid != getpid()) {
    return absl::FailedPreconditionError(
        absl::StrCat(target.Outside("/tmp" + name), " is not JVM ", jvm.pid,
                     "'s socket but another process's; give each container a /tmp of its own"));
  }
  return channel;
}

// A JVM starts to listen when it gets SIGQUIT and finds the trigger file. One that listens already
// prints a thread dump to its standard output instead, so only the holder of the lock signals.
absl::StatusOr<Descriptor> Connect(const Target& target, absl::Duration timeout) {
  const pid_t pid = target.facts().pid;
  const std::string trigger = absl::StrCat(".attach_pid", target.facts().inner_pid);
  const absl::Duration patience = std::min(timeout, kListenerPatience);
  const absl::Time deadline = absl::Now() + patience;
  bool signalled = false;
  const absl::Cleanup tidy = [&] {
    if (signalled) unlinkat(target.tmp().get(), trigger.c_str(), 0);
    flock(target.process().get(), LOCK_UN);
  };
  do {
    const bool our_turn =
        flock(target.process().get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
    absl::StatusOr<Descriptor> channel = TryConnect(target);
    if (!absl::IsUnavailable(channel.status())) return channel;
    if (!target.may_signal()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "JVM ", pid, " has no attach socket open, and only a signal could make it open one"));
    }
    if (our_turn && !std::exchange(signalled, true)) {
      unlinkat(target.tmp().get(), trigger.c_str(), 0);  // Left by a tool that was killed.
      absl::Status sent = target.CreateFile(target.tmp(), trigger).status();
      if (sent.ok()) sent = target.SendQuit();
      if (!sent.ok()) return sent;
    }
    if (absl::Status status = CheckStillWorthWaiting(target); !status.ok()) return status;
    absl::SleepFor(absl::Milliseconds(kPollMillis));
  } while (absl::Now() < deadline);
  return absl::DeadlineExceededError(
      absl::StrCat("JVM ", pid, " did not open its attach socket within ",
                   FormatDuration(absl::ToInt64Nanoseconds(patience)),
                   "; if it is paused or short of CPU, try again, and if attach is disabled in it, "
                   "start it with "
                   "-agentpath"));
}

absl::StatusOr<std::string> ReadReply(const Target& target, const Descriptor& channel,
                                      absl::Duration timeout) {
  const absl::Time deadline = absl::Now() + timeout;
  std::string reply;
  while (absl::Now() < deadline) {
    pollfd wanted{.fd = channel.get(), .events = POLLIN};
    if (poll(&wanted, 1, 10 * kPollMillis) > 0) {
      const std::string more = channel.ReadRest(kMaxReply - reply.size());
      if (more.empty() && !reply.empty()) return reply;
      if (more.empty()) {
        return absl::AbortedError(absl::StrCat("JVM ", target.facts().pid,
                                               " hung up without an answer; it may be ending"));
      }
      reply += more;
    } else if (absl::Status status = CheckStillWorthWaiting(target); !status.ok()) {
      return status;
    }
  }
  return absl::DeadlineExceededError(absl::StrCat(
      "JVM ", target.facts().pid, " did not answer within ",
      FormatDuration(absl::ToInt64Nanoseconds(timeout)),
      "; it may be in a long pause, or busy with another tool. --timeout gives it longer"));
}

}  // namespace

absl::StatusOr<LoadReply> LoadAgent(const Target& target, const std::string& library,
                                    const std::string& options, absl::Duration timeout) {
  if (std::max(library.size(), options.size()) > kMaxArgument) {
    return absl::InvalidArgumentError(
        absl::StrCat("a JVM takes at most ", kMaxArgument,
                     " bytes of options or of library path on attach; use shorter paths"));
  }
  const absl::StatusOr<Descriptor> channel = Connect(target, timeout);
  if (!channel.ok()) return channel.status();
  // The protocol's version, the operation and its arguments; "true" says that the path is absolute.
  std::string request;
  for (std::string_view field :
       std::initializer_list<std::string_view>{"1", "load", library, "true", options}) {
    request.append(field).push_back('\0');
  }
  if (send(channel->get(), request.data(), request.size(), MSG_NOSIGNAL) != std::ssize(request)) {
    return SystemError(absl::StrCat("JVM ", target.facts().pid, " did not take the request"));
  }
  const absl::StatusOr<std::string> reply = ReadReply(target, *channel, timeout);
  if (!reply.ok()) return reply.status();
  return ParseLoadReply(*reply);
}

LoadReply ParseLoadReply(std::string_view reply) {
  std::vector<std::string_view> lines = absl::StrSplit(reply, '\n', absl::SkipWhitespace());
  // The first line is the operation's status, which later JDKs leave at 0 even when the load fails.
  if (lines.size() > 1) lines.erase(lines.begin());
  for (std::string_view line : lines) {
    int result = 0;
    if (absl::ConsumePrefix(&line, "return code: ") && absl::SimpleAtoi(line, &result)) {
      return {.agent_result = result};
    }
  }
  return {.message = absl::StrJoin(lines, " ")};
}

}  // namespace pinwatch
