#include "agent/jvm/os.h"

#include <dirent.h>
#include <fcntl.h>
#include <netdb.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <ctime>
#include <memory>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace pinwatch::os {
namespace {

Nanos ReadClock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

// The start of a file under /proc/self/task/TID.
std::string ReadTaskFile(int tid, std::string_view name) {
  const int file =
      open(absl::StrCat("/proc/self/task/", tid, "/", name).c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return "";
  std::string text(128, '\0');
  text.resize(std::max<ssize_t>(read(file, text.data(), text.size()), 0));
  close(file);
  return text;
}

struct SystemCall {
  long number;
  std::string_view name;
  bool on_descriptor;
};
constexpr SystemCall kSystemCalls[] = {
    {SYS_read, "read", true},
    {SYS_write, "write", true},
    {SYS_readv, "readv", true},
    {SYS_writev, "writev", true},
    {SYS_pread64, "pread", true},
    {SYS_pwrite64, "pwrite", true},
    {SYS_fsync, "fsync", true},
    {SYS_fdatasync, "fdatasync", true},
    {SYS_fcntl, "fcntl", true},
    {SYS_flock, "flock", true},
    {SYS_ioctl, "ioctl", true},
    {SYS_sendfile, "sendfile", true},
    {SYS_getdents64, "getdents", true},
    {SYS_connect, "connect", true},
    {SYS_accept, "accept", true},
    {SYS_accept4, "accept", true},
    {SYS_recvfrom, "recvfrom", true},
    {SYS_recvmsg, "recvmsg", true},
    {SYS_sendto, "sendto", true},
    {SYS_sendmsg, "sendmsg", true},
    {SYS_openat, "open", false},
    {SYS_msync, "msync", false},
    {SYS_futex, "futex", false},
    {SYS_nanosleep, "nanosleep", false},
    {SYS_clock_nanosleep, "nanosleep", false},
    {SYS_ppoll, "poll", false},
    {SYS_pselect6, "select", false},
    {SYS_epoll_pwait, "epoll_wait", false},
    {SYS_wait4, "wait", false},
    {SYS_waitid, "wait", false},
#ifdef SYS_poll
    {SYS_poll, "poll", false},
    {SYS_select, "select", false},
    {SYS_epoll_wait, "epoll_wait", false},
#endif
};

// Starts of thread names, which the kernel cuts to 15 bytes. The JVM's own counters
// (sun.threads.cpu_time) would not do: JDK 21, ZGC and Shenandoah have none.
constexpr std::string_view kCollectorThreads[] = {
    "GC Thread#", "G1 ",          "Shenandoah ", "StringDedup", "ZDirector", "ZDriver",
    "ZStat",      "ZUncommitter", "ZUnmapper",   "ZWorker",     "XDirector", "XDriver",
    "XStat",      "XUncommitter", "XUnmapper",   "XWorker"};

}  // namespace

Nanos Now() { return ReadClock(CLOCK_MONOTONIC); }
Nanos ProcessCpu() { return ReadClock(CLOCK_PROCESS_CPUTIME_ID); }
Nanos OwnCpu() { return ReadClock(CLOCK_THREAD_CPUTIME_ID); }

Nanos ThreadCpu(int tid) {
  // The kernel's encoding of a thread's CPU clock, which pthread_getcpuclockid also makes.
  constexpr unsigned kThreadScheduledTime = 6;
  return ReadClock(static_cast<clockid_t>(~static_cast<unsigned>(tid) << 3 | kThreadScheduledTime));
}

int64_t OwnSleepCount() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

bool HasProc() { return access("/proc/self/task", R_OK) == 0; }

std::optional<bool> IsAsleep(int tid) {
  const std::string stat = ReadTaskFile(tid, "stat");
  const size_t name_end = stat.rfind(") ");
  if (name_end == std::string::npos) return std::nullopt;
  return stat[name_end + 2] == 'S' || stat[name_end + 2] == 'D';
}

void AddSystemCall(int tid, Detail& detail) {
  const std::vector<std::string> words = absl::StrSplit(ReadTaskFile(tid, "syscall"), ' ');
  long number = 0;
  if (words.size() < 2 || !absl::SimpleAtoi(words[0], &number) || number < 0) return;
  const auto* call = std::ranges::find(kSystemCalls, number, &SystemCall::number);
  const bool known = call != std::end(kSystemCalls);
  detail.syscall = known ? std::string(call->name) : words[0];
  int descriptor = 0;
  if (known && call->on_descriptor && absl::SimpleHexAtoi(words[1], &descriptor)) {
    AddDescriptor(descriptor, detail);
  }
}

void AddDescriptor(int descriptor, Detail& detail) {
  sockaddr_storage peer{};
  socklen_t size = sizeof peer;
  auto* address = reinterpret_cast<sockaddr*>(&peer);
  char host[NI_MAXHOST];
  char port[NI_MAXSERV];
  if (getpeername(descriptor, address, &size) == 0 && peer.ss_family != AF_UNIX &&
      getnameinfo(address, size, host, sizeof host, port, sizeof port,
                  NI_NUMERICHOST | NI_NUMERICSERV) == 0) {
    const std::string_view name = absl::StripPrefix(host, "::ffff:");
    const bool bracket = name.find(':') != std::string_view::npos;
    detail.socket = absl::StrCat(bracket ? "[" : "", name, bracket ? "]:" : ":", port);
    return;
  }
  std::string path(PATH_MAX, '\0');
  path.resize(std::max<ssize_t>(
      readlink(absl::StrCat("/proc/self/fd/", descriptor).c_str(), path.data(), path.size()), 0));
  (path.starts_with("socket:") ? detail.socket : detail.file) = path;
}

Nanos CollectorThreadsCpu() {
  const std::unique_ptr<DIR, int (*)(DIR*)> tasks(opendir("/proc/self/task"), closedir);
  Nanos total = 0;
  while (const dirent* task = tasks ? readdir(tasks.get()) : nullptr) {
    int tid = 0;
    if (!absl::SimpleAtoi(task->d_name, &tid)) continue;
    const std::string name = ReadTaskFile(tid, "comm");
    const auto names_it = [&](std::string_view start) { return name.starts_with(start); };
    if (std::ranges::any_of(kCollectorThreads, names_it)) total += ThreadCpu(tid);
  }
  return total;
}

}  // namespace pinwatch::os
