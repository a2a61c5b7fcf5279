#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cli/records/log_parser.h"

namespace pinwatch {

// Reads logs as they grow, appear, rotate and get truncated. A file is known by its inode, so a
// rename changes nothing, and it is read to its end before it is let go.
class Follower {
 public:
  // Files past this many wait until others are gone.
  static constexpr size_t kMaxFiles = 512;

  // `pattern` is the index of the pattern that led to the record's file.
  using Sink = std::function<void(size_t pattern, std::string_view run, const Record& record)>;

  // Each pattern is a file's name or a shell pattern, and stands for the rotated files too.
  Follower(std::vector<std::string> patterns, Sink sink);
  ~Follower();

  // Reads what is new. Returns the first problem; the files that have none are read all the same.
  absl::Status Poll();

  // An error if files have content, but none of them is a log.
  absl::Status CheckHasLog() const;

  int64_t files() const { return std::ssize(files_); }
  int64_t failed_files() const { return failed_files_; }  // At the last poll.
  const LineCounts& lines() const { return lines_; }

 private:
  struct File;
  using Inode = std::pair<dev_t, ino_t>;

  absl::Status Read(size_t pattern, const std::string& path,
                    std::map<Inode, std::unique_ptr<File>>& before);

  std::vector<std::string> patterns_;
  Sink sink_;
  std::map<Inode, std::unique_ptr<File>> files_;
  LineCounts lines_;
  int64_t failed_files_ = 0;
};

}  // namespace pinwatch
