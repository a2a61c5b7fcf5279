#include "cli/attach/descriptor.h"

#include <algorithm>
#include <array>
#include <cerrno>

namespace pinwatch {

std::string Descriptor::ReadRest(size_t limit) const {
  std::string contents;
  std::array<char, size_t{1} << 16> block;
  while (contents.size() < limit) {
    const ssize_t size = read(fd_, block.data(), std::min(block.size(), limit - contents.size()));
    if (size <= 0) break;
    contents.append(block.data(), size);
  }
  return contents;
}

absl::Status SystemError(std::string_view what) { return absl::ErrnoToStatus(errno, what); }

}  // namespace pinwatch
