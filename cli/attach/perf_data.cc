#include "cli/attach/perf_data.h"

#include <cstdint>
#include <cstring>

namespace pinwatch {
namespace {

constexpr std::string_view kMagic = "\xca\xfe\xc0\xc0";
// Where the 32-bit offsets and sizes stand, in the file's header and in each entry.
constexpr size_t kFirstEntryField = 24;
constexpr size_t kEntrySizeField = 0;
constexpr size_t kNameField = 4;
constexpr size_t kValueField = 16;

std::string_view From(std::string_view bytes, size_t offset) {
  return offset < bytes.size() ? bytes.substr(offset) : std::string_view();
}

// Zero beyond the end. The JVM runs on this machine, so the byte order is ours.
uint32_t Field(std::string_view bytes, size_t offset) {
  uint32_t value = 0;
  if (offset + sizeof value <= bytes.size()) std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

std::string_view Text(std::string_view entry, size_t field) {
  const std::string_view text = From(entry, Field(entry, field));
  return text.substr(0, text.find('\0'));
}

}  // namespace

std::optional<std::string> FindPerfString(std::string_view file, std::string_view name) {
  if (!file.starts_with(kMagic)) return std::nullopt;
  std::string_view rest = From(file, Field(file, kFirstEntryField));
  while (const uint32_t size = Field(rest, kEntrySizeField)) {
    const std::string_view entry = rest.substr(0, size);
    if (Text(entry, kNameField) == name) return std::string(Text(entry, kValueField));
    rest = From(rest, size);
  }
  return std::nullopt;
}

}  // namespace pinwatch
