// A baseline is refused with a message, or else writing it and reading it back changes nothing.
// And whatever a method is called, the entry that is written for its site accepts that site.
#include "cli/check/baseline.h"
#include "tests/fuzz/memory_file.h"

namespace pinwatch {
namespace {

Baseline WrittenAndRead(const Baseline& baseline) {
  return ReadBaseline(MemoryFile(FormatBaseline(baseline)).path()).value();
}

bool Holds(std::string_view input) {
  const Frame frame = {.class_name = std::string(input.substr(0, input.size() / 2)),
                       .method = std::string(input.substr(input.size() / 2))};
  const BaselineEntry site = BaselineEntry::For({Reason::kMonitor, frame, frame});
  if (!WrittenAndRead({site}).at(0).Covers(site)) return false;

  const absl::StatusOr<Baseline> baseline = ReadBaseline(MemoryFile(input).path());
  if (!baseline.ok()) return !baseline.status().message().empty();
  return FormatBaseline(WrittenAndRead(*baseline)) == FormatBaseline(*baseline);
}

}  // namespace
}  // namespace pinwatch

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (!pinwatch::Holds({reinterpret_cast<const char*>(data), size})) std::abort();
  return 0;
}
