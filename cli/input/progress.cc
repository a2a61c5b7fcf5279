#include "cli/input/progress.h"

#include <sys/stat.h>
#include <unistd.h>

#include <iostream>

#include "absl/strings/str_cat.h"

namespace pinwatch {
namespace {

constexpr char kEraseLine[] = "\r\x1b[K";

}  // namespace

Progress::~Progress() {
  if (shown_) std::cerr << kEraseLine;
}

void Progress::Show() {
  next_ = bytes_ + kStep;
  if (!isatty(STDERR_FILENO)) return;
  std::string line = absl::StrCat(kEraseLine, "reading ", name_, ": ", bytes_ >> 20, " MiB");
  // The share comes from the file's position, which is right for a compressed file too.
  if (struct stat file{}; fstat(descriptor_, &file) == 0 && file.st_size > 0) {
    absl::StrAppend(&line, " (", 100 * lseek(descriptor_, 0, SEEK_CUR) / file.st_size, "%)");
  }
  std::cerr << line;
  shown_ = true;
}

}  // namespace pinwatch
