#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <string_view>

#include "absl/time/clock.h"
#include "agent/log/log_file.h"
#include "agent/options/options.h"

namespace pinwatch {

// Where the answer to an attach goes: the file that the asker made, or else standard error.
class Answer {
 public:
  explicit Answer(const Options& options) {
    const std::string path = ExpandPath(options.answer, getpid(), absl::Now());
    const int descriptor = path.empty()
                               ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)
                               : open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor >= 0) file_.reset(fdopen(descriptor, "w"));
    private_ = !path.empty() && file_ != nullptr;
  }

  std::FILE* file() const { return file_.get(); }  // Null if it could not be opened.

  void Refuse(std::string_view cause) const {
    if (private_) {
      std::fprintf(file(), "%.*s\n", static_cast<int>(cause.size()), cause.data());
    } else {
      Complain(cause);
    }
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  bool private_ = false;
};

}  // namespace pinwatch
