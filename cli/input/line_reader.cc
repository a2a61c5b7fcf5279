#include "cli/input/line_reader.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "agent/record/words.h"
#include "cli/input/progress.h"

namespace pinwatch {
namespace {

constexpr size_t kChunkBytes = size_t{256} << 10;

// Any line may begin with a byte order mark, since files get concatenated.
std::string_view Trim(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  while (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

absl::Status CannotRead(std::string_view name, std::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat("cannot read ", name, ": ", cause));
}

}  // namespace

void LineReader::Closer::operator()(gzFile_s* file) const { gzclose(file); }

LineReader::LineReader(std::string name, int descriptor)
    : name_(std::move(name)), descriptor_(descriptor), file_(gzdopen(descriptor, "rb")) {
  gzbuffer(file_.get(), kChunkBytes / 4);
}

absl::StatusOr<LineReader> LineReader::Open(const std::string& path) {
  const int descriptor = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return CannotRead(InputName(path), std::strerror(errno));
  return LineReader(InputName(path), descriptor);
}

absl::StatusOr<std::optional<Line>> LineReader::Next() {
  for (size_t searched = 0;;) {
    const std::string_view unread(buffer_.data() + begin_, end_ - begin_);
    const size_t length = std::min(unread.find('\n', searched), unread.size());
    if (length > kMaxLineBytes) {
      return CannotRead(name_, absl::StrCat("line ", lines_ + 1, " is longer than the limit of ",
                                            kMaxLineBytes >> 20, " MiB"));
    }
    if (length < unread.size()) {
      begin_ += length + 1;
      return Line{.text = Trim(unread.substr(0, length)), .number = ++lines_};
    }
    searched = length;
    const absl::StatusOr<bool> filled = Fill();
    if (!filled.ok()) return filled.status();
    if (!*filled) return std::nullopt;
  }
}

std::optional<Line> LineReader::Rest() const {
  if (begin_ == end_) return std::nullopt;
  return Line{Trim({buffer_.data() + begin_, end_ - begin_}), lines_ + 1, true};
}

absl::StatusOr<bool> LineReader::Fill() {
  if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  buffer_.resize(std::max(buffer_.size(), end_ + kChunkBytes + kLinePadding));
  gzclearerr(file_.get());  // Forgets an earlier end of file.
  const int count = gzread(file_.get(), buffer_.data() + end_, kChunkBytes);
  if (count < 0) {  // A gzip stream that is merely cut short is no error.
    const int cause = errno;
    int code = Z_OK;
    gzerror(file_.get(), &code);
    return CannotRead(name_, code == Z_ERRNO ? std::strerror(cause) : "its gzip data is damaged");
  }
  end_ += count;
  return count > 0;
}

absl::Status ReadLines(const std::string& path, absl::FunctionRef<absl::Status(const Line&)> take) {
  absl::StatusOr<LineReader> reader = LineReader::Open(path);
  if (!reader.ok()) return reader.status();
  Progress progress(InputName(path), reader->descriptor());
  while (true) {
    const absl::StatusOr<std::optional<Line>> line = reader->Next();
    if (!line.ok()) return line.status();
    if (!line->has_value()) break;
    if (absl::Status taken = take(**line); !taken.ok()) return taken;
    progress.Advance((*line)->text.size() + 1);
  }
  const std::optional<Line> rest = reader->Rest();
  return rest ? take(*rest) : absl::OkStatus();
}

std::string InputName(const std::string& path) {
  return path == "-" ? "standard input" : Printable(path);
}

}  // namespace pinwatch
