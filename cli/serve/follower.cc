#include "cli/serve/follower.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "cli/input/log_files.h"

namespace pinwatch {

struct Follower::File {
  File(LineReader opened, const std::string& path, RecordSink sink, LineCounts& lines)
      : reader(std::move(opened)), parser(InputName(path), Needs(), std::move(sink), lines) {}

  // A file that was refused stays refused.
  void Drain() {
    head = ReadHead();
    while (status.ok()) {
      const absl::StatusOr<std::optional<Line>> line = reader.Next();
      if (line.ok() && !line->has_value()) return;
      status = line.ok() ? parser.Add(**line) : line.status();
      has_lines = true;
    }
  }

  // Enough to hold the name of the first record's run.
  std::string ReadHead() const {
    std::string bytes(512, '\0');
    bytes.resize(std::max<ssize_t>(pread(reader.descriptor(), bytes.data(), bytes.size(), 0), 0));
    return bytes;
  }

  // It may have grown back since.
  bool WasTruncated() const {
    if (!ReadHead().starts_with(head)) return true;
    const off_t read = lseek(reader.descriptor(), 0, SEEK_CUR);
    struct stat file{};
    return fstat(reader.descriptor(), &file) == 0 && file.st_size < read;
  }

  LineReader reader;
  LogParser parser;
  absl::Status status;
  std::string head;
  bool has_lines = false;
};

Follower::Follower(std::vector<std::string> patterns, Sink sink)
    : patterns_(std::move(patterns)), sink_(std::move(sink)) {
  for (std::string& pattern : patterns_) {
    std::error_code absent;
    if (std::filesystem::exists(pattern, absent)) pattern = EscapeGlob(pattern);
  }
}

Follower::~Follower() = default;

absl::Status Follower::Poll() {
  // What the open files have gained is older than anything in a new one.
  std::map<Inode, std::unique_ptr<File>> before = std::exchange(files_, {});
  for (const auto& [inode, file] : before) {
    if (!file->WasTruncated()) file->Drain();
  }
  absl::Status first_problem;
  failed_files_ = 0;
  for (size_t pattern = 0; pattern < patterns_.size(); ++pattern) {
    for (const std::string& path : GlobWithRotated(patterns_[pattern])) {
      const absl::Status status = Read(pattern, path, before);
      failed_files_ += status.ok() ? 0 : 1;
      first_problem.Update(status);
    }
  }
  return first_problem;
}

absl::Status Follower::Read(size_t pattern, const std::string& path,
                            std::map<Inode, std::unique_ptr<File>>& before) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) return absl::OkStatus();  // Rotated away just now.
  if (!S_ISREG(facts.st_mode)) {
    return absl::InvalidArgumentError(
        absl::StrCat(InputName(path), " is no regular file, so it cannot be followed"));
  }
  Inode inode(facts.st_dev, facts.st_ino);
  if (files_.contains(inode)) return absl::OkStatus();
  auto known = before.extract(inode);
  std::unique_ptr<File> file = known ? std::move(known.mapped()) : nullptr;
  if (file == nullptr || file->WasTruncated()) {
    if (file == nullptr && files_.size() + before.size() >= kMaxFiles) {
      return absl::ResourceExhaustedError(
          absl::StrCat("no more than ", kMaxFiles, " files can be followed"));
    }
    absl::StatusOr<LineReader> reader = LineReader::Open(path);
    if (!reader.ok()) return reader.status();
    fstat(reader->descriptor(), &facts);  // The name may have passed to a new file meanwhile.
    inode = {facts.st_dev, facts.st_ino};
    const auto sink = [this, pattern](std::string_view run, const Record& record) {
      sink_(pattern, run, record);
      return absl::OkStatus();
    };
    file = std::make_unique<File>(*std::move(reader), path, sink, lines_);
  }
  file->Drain();
  return (files_[inode] = std::move(file))->status;
}

absl::Status Follower::CheckHasLog() const {
  absl::Status problem;
  for (const auto& [inode, file] : files_) {
    if (!file->has_lines) continue;
    absl::Status is_log = file->parser.CheckIsLog();
    if (is_log.ok()) return is_log;
    problem.Update(is_log);
  }
  return problem;
}

}  // namespace pinwatch
