#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace pinwatch {

// A file that is appended to, or standard error. For one thread; its calls may block.
class LogFile {
 public:
  static constexpr int kOldFiles = 5;

  static LogFile StandardError() { return {}; }
  static absl::StatusOr<LogFile> Open(std::string path, int64_t max_size);

  LogFile(LogFile&& other) noexcept;
  LogFile& operator=(LogFile&&) = delete;
  ~LogFile();

  // Empty for standard error.
  const std::string& path() const { return path_; }

  // Rotates first if need be, and follows a file that was deleted or rotated from outside. `header`
  // goes before the first text in each file.
  absl::Status Append(std::string_view header, std::string_view text);

 private:
  LogFile() = default;

  absl::Status Reopen();
  absl::Status MakeRoom(size_t bytes);
  absl::Status Write(std::string_view text);

  std::string path_;
  int64_t max_size_ = 0;
  int descriptor_ = -1;
  bool has_header_ = false;
  bool has_text_ = false;
  bool mid_line_ = false;  // After a write that failed half way, ours or a killed JVM's.
};

// One line, written at once. Only where the JVM starts or is attached to, as it may block.
void Complain(std::string_view message);

}  // namespace pinwatch
