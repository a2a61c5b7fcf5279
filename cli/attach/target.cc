#include "cli/attach/target.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <csignal>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/attach/refusals.h"

namespace pinwatch {
namespace {

constexpr absl::Duration kStartupPatience = absl::Seconds(3);
constexpr long kPidfdSendSignal = 424;  // On every architecture; old headers lack the name.

absl::StatusOr<ProcessFacts> Vet(const Descriptor& process, bool may_signal) {
  absl::StatusOr<ProcessFacts> facts = ReadProcessFacts(process);
  if (!facts.ok()) return facts;
  absl::Status verdict = CheckMayConnect(*facts, {geteuid(), getegid()});
  if (may_signal) verdict.Update(CheckMaySignal(*facts));
  if (!verdict.ok()) return verdict;
  return facts;
}

}  // namespace

absl::StatusOr<Target> Target::Open(int64_t pid, bool may_signal) {
  absl::StatusOr<Descriptor> process = OpenProcess(pid);
  if (!process.ok()) return process.status();
  const absl::Time deadline = absl::Now() + kStartupPatience;
  absl::StatusOr<ProcessFacts> facts = Vet(*process, may_signal);
  while (absl::IsUnavailable(facts.status()) && absl::Now() < deadline) {
    absl::SleepFor(absl::Milliseconds(50));
    facts = Vet(*process, may_signal);
  }
  if (!facts.ok()) return facts.status();

  Target target;
  target.process_ = *std::move(process);
  target.facts_ = *std::move(facts);
  target.may_signal_ = may_signal;
  // HotSpot keeps its attach socket in /tmp, whatever java.io.tmpdir says.
  target.tmp_ =
      Descriptor(openat(target.process_.get(), "root/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!target.tmp_ || faccessat(target.tmp_.get(), ".", W_OK, AT_EACCESS) != 0) {
    return SystemError(absl::StrCat("an attach needs a writable /tmp in JVM ", pid,
                                    "'s file system; mount one there, or use -agentpath. /tmp"));
  }
  return target;
}

bool Target::Alive() const {
  // A process that has ended has no root, even before its parent reaps it.
  return faccessat(process_.get(), "root", F_OK, AT_EACCESS) == 0;
}

std::string Target::Outside(const std::string& path) const {
  return absl::StrCat("/proc/", facts_.pid, "/root", path);
}

bool Target::Shares(const std::string& path) const {
  std::error_code error;
  return std::filesystem::equivalent(path, Outside(path), error);
}

absl::StatusOr<Descriptor> Target::CreateFile(const Descriptor& folder,
                                              const std::string& name) const {
  Descriptor file(
      openat(folder.get(), name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file || (geteuid() != facts_.uid && fchown(file.get(), facts_.uid, facts_.gid) != 0)) {
    return SystemError(absl::StrCat("cannot create ", name, " under ", Outside("/tmp")));
  }
  return file;
}

absl::Status Target::SendQuit() const {
  // Looks again, because the process may have become another program since it was opened.
  if (absl::StatusOr<ProcessFacts> now = Vet(process_, true); !now.ok()) return now.status();
  // Through the descriptor, the signal cannot reach a successor to the pid. Kernels before 5.1 and
  // some sandboxes lack the call.
  if (syscall(kPidfdSendSignal, process_.get(), SIGQUIT, nullptr, 0) == 0 ||
      (errno != ESRCH && kill(facts_.pid, SIGQUIT) == 0)) {
    return absl::OkStatus();
  }
  return SystemError(absl::StrCat("cannot signal JVM ", facts_.pid));
}

}  // namespace pinwatch
