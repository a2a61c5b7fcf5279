// Invariant: an option string is either refused in one line, or means the same when printed back.
#include <cstdlib>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "agent/options/options.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace pinwatch;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (ExpandPath(EscapePath(text), 1, absl::UnixEpoch()) != text) std::abort();
  const absl::StatusOr<Options> options = ParseOptions(text);
  if (!options.ok()) {
    if (absl::StrContains(options.status().message(), '\n')) std::abort();
    return 0;
  }
  const auto settings = EffectiveSettings(*options);
  const absl::StatusOr<Options> again =
      ParseOptions(absl::StrJoin(settings, ",", absl::PairFormatter("=")));
  if (!again.ok() || EffectiveSettings(*again) != settings) std::abort();
  return 0;
}
