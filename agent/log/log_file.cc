#include "agent/log/log_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "absl/strings/str_cat.h"
#include "agent/record/words.h"

namespace pinwatch {
namespace {

absl::Status LastError() { return absl::UnavailableError(std::generic_category().message(errno)); }

bool EndsMidLine(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  char last = '\n';
  const bool torn = pread(file, &last, 1, status.st_size - 1) == 1 && last != '\n';
  close(file);
  return torn;
}

}  // namespace

absl::StatusOr<LogFile> LogFile::Open(std::string path, int64_t max_size) {
  LogFile file;
  file.path_ = std::move(path);
  file.max_size_ = max_size;
  if (absl::Status status = file.Reopen(); !status.ok()) return status;
  return file;
}

LogFile::LogFile(LogFile&& other) noexcept
    : path_(std::move(other.path_)),
      max_size_(other.max_size_),
      descriptor_(std::exchange(other.descriptor_, -1)),
      has_header_(other.has_header_),
      has_text_(other.has_text_),
      mid_line_(other.mid_line_) {}

LogFile::~LogFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::Status LogFile::Reopen() {
  // Without O_NONBLOCK, opening a pipe would wait for a reader. Stacks and file names are private.
  const int opened =
      open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY,
           S_IRUSR | S_IWUSR);
  if (opened < 0) return LastError();
  if (descriptor_ >= 0) close(descriptor_);
  descriptor_ = opened;
  has_header_ = has_text_ = false;
  mid_line_ = EndsMidLine(path_);
  return absl::OkStatus();
}

absl::Status LogFile::MakeRoom(size_t bytes) {
  struct stat open_file{};
  struct stat named{};
  if (path_.empty() || fstat(descriptor_, &open_file) != 0 || !S_ISREG(open_file.st_mode)) {
    return absl::OkStatus();
  }
  if (stat(path_.c_str(), &named) != 0 || named.st_ino != open_file.st_ino ||
      named.st_dev != open_file.st_dev) {
    if (absl::Status status = Reopen(); !status.ok() || fstat(descriptor_, &open_file) != 0)
      return status;
  }
  if (open_file.st_size == 0) has_header_ = has_text_ = mid_line_ = false;
  // A link, such as /dev/stderr, is not ours to rename even if it leads to a regular file.
  const bool only_header = has_header_ && !has_text_;
  if (open_file.st_size == 0 || only_header ||
      open_file.st_size + static_cast<int64_t>(bytes) <= max_size_ ||
      lstat(path_.c_str(), &named) != 0 || !S_ISREG(named.st_mode)) {
    return absl::OkStatus();
  }
  for (int age = kOldFiles; age > 1; --age) {
    std::rename(absl::StrCat(path_, ".", age - 1).c_str(), absl::StrCat(path_, ".", age).c_str());
  }
  if (std::rename(path_.c_str(), absl::StrCat(path_, ".1").c_str()) != 0) return LastError();
  return Reopen();
}

absl::Status LogFile::Write(std::string_view text) {
  const int descriptor = path_.empty() ? STDERR_FILENO : descriptor_;
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written > 0) {
      mid_line_ = text[written - 1] != '\n';
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return LastError();
    }
  }
  return absl::OkStatus();
}

absl::Status LogFile::Append(std::string_view header, std::string_view text) {
  absl::Status status = MakeRoom(text.size());
  if (status.ok() && mid_line_) status = Write("\n");
  if (status.ok() && !has_header_) {
    status = Write(header);
    has_header_ = status.ok();
  }
  has_text_ |= !text.empty();
  return status.ok() ? Write(text) : status;
}

void Complain(std::string_view message) {
  LogFile::StandardError()
      .Append("", absl::StrCat("[pinwatch] ", Printable(message), "\n"))
      .IgnoreError();
}

}  // namespace pinwatch
