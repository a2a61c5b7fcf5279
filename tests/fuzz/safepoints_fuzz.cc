// Whatever the log says, the operations account for every safepoint, no duration is negative,
// percentiles are in order, and the text has no control characters.
#include <cstdlib>

#include "absl/strings/str_split.h"
#include "cli/safepoints/render.h"

namespace pinwatch::safepoints {
namespace {

void Require(bool holds) {
  if (!holds) std::abort();
}

void CheckSafepoint(const Safepoint& safepoint) {
  Require(std::min({safepoint.start_ns, safepoint.reaching_ns, safepoint.at_ns,
                    safepoint.leaving_ns, safepoint.total_ns}) >= 0);
  for (const ThreadDelay& thread : safepoint.story.threads) {
    Require(thread.to_block.value_or(0) >= 0 && thread.to_resume.value_or(0) >= 0);
  }
}

void Check(std::string_view log) {
  Digester digester(3);
  Timeline timeline;
  const auto take = [&](const Safepoint& safepoint) {
    CheckSafepoint(safepoint);
    digester.Add(safepoint);
    AddToTimeline(safepoint, timeline);
  };
  Reader reader(take);
  int64_t number = 0;
  for (std::string_view text : absl::StrSplit(log, '\n')) reader.Add("log", {text, ++number});
  reader.EndFile();
  const Digest digest = std::move(digester).Finish(reader.coverage());

  int64_t count = 0;
  for (const Operation& operation : digest.operations) {
    count += operation.total.count();
    Require(operation.total.Percentile(50) <= operation.total.Percentile(99));
    Require(operation.total.Percentile(99) <= operation.total.longest());
  }
  Require(count == digest.coverage.count && digest.total_ns <= digest.coverage.run_ns);
  for (const unsigned char byte : RenderText(digest)) Require(byte >= ' ' || byte == '\n');
  Require(RenderJson(digest).ends_with("}\n") && !RenderHtml(digest, timeline).empty());
}

}  // namespace
}  // namespace pinwatch::safepoints

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  pinwatch::safepoints::Check({reinterpret_cast<const char*>(data), size});
  return 0;
}
