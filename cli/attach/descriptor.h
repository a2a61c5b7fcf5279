#pragma once

#include <unistd.h>

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"

namespace pinwatch {

// Owns a file descriptor, or the -1 of a call that failed.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() {
    if (fd_ >= 0) close(fd_);
  }

  explicit operator bool() const { return fd_ >= 0; }
  int get() const { return fd_; }

  // A name for this very file, which holds even after the file is renamed or removed.
  std::string Path() const { return "/proc/self/fd/" + std::to_string(fd_); }

  // What follows the file's offset, up to `limit` bytes.
  std::string ReadRest(size_t limit = size_t{64} << 20) const;

 private:
  int fd_;
};

// An error that reads "what: " and the meaning of errno.
absl::Status SystemError(std::string_view what);

}  // namespace pinwatch
