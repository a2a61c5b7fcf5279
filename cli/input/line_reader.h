// Lines from a log as people keep it: plain or gzipped, with either line end and byte order marks.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

struct gzFile_s;

namespace pinwatch {

inline constexpr size_t kMaxLineBytes = size_t{16} << 20;

// This many bytes past the end of a Line's text may be read, as vectorised parsers do.
inline constexpr size_t kLinePadding = 64;

struct Line {
  std::string_view text;  // Without its line end. Valid until the next line is read.
  int64_t number = 0;     // From 1.
  bool torn = false;      // The input ended before the line did.
};

class LineReader {
 public:
  // "-" is standard input.
  static absl::StatusOr<LineReader> Open(const std::string& path);

  // The next line that has its line end. After nullopt, a file that grows may be asked again.
  absl::StatusOr<std::optional<Line>> Next();

  // Once Next() has run out: what follows the last line end, if anything does.
  std::optional<Line> Rest() const;

  int descriptor() const { return descriptor_; }

 private:
  struct Closer {
    void operator()(gzFile_s* file) const;
  };

  LineReader(std::string name, int descriptor);
  absl::StatusOr<bool> Fill();

  std::string name_;
  int descriptor_;
  std::unique_ptr<gzFile_s, Closer> file_;
  std::vector<char> buffer_;
  size_t begin_ = 0;  // [begin_, end_) has been read but not handed out.
  size_t end_ = 0;
  int64_t lines_ = 0;
};

// Hands every line of `path` to `take`, a torn last one too, and stops at the first error. A long
// read shows its progress where standard error is a terminal.
absl::Status ReadLines(const std::string& path, absl::FunctionRef<absl::Status(const Line&)> take);

// How messages name an input: printable, and "standard input" for "-".
std::string InputName(const std::string& path);

}  // namespace pinwatch
