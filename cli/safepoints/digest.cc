#include "cli/safepoints/digest.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "agent/record/words.h"

namespace pinwatch::safepoints {
namespace {

constexpr int64_t kMaxImpossibleShown = 10;

}  // namespace

void Digester::KeepIfAmongWorst(const Safepoint& safepoint) {
  std::vector<Safepoint>& heap = digest_.worst;
  if (heap.size() == worst_limit_) {
    if (heap.empty() || safepoint.total_ns <= heap.front().total_ns) return;
    std::ranges::pop_heap(heap, std::greater(), &Safepoint::total_ns);
    heap.pop_back();
  }
  heap.push_back(safepoint);
  std::ranges::push_heap(heap, std::greater(), &Safepoint::total_ns);
}

Operation& Digester::OperationNamed(std::string_view name) {
  if (operation_index_.size() >= kMaxOperations && !operation_index_.contains(name)) {
    name = kOtherOperations;
  }
  const auto [entry, added] = operation_index_.try_emplace(name, digest_.operations.size());
  if (added) digest_.operations.push_back({.name = std::string(name)});
  return digest_.operations[entry->second];
}

void Digester::Add(const Safepoint& safepoint) {
  digest_.total_ns = CappedSum(digest_.total_ns, safepoint.total_ns);
  Operation& operation = OperationNamed(safepoint.operation);
  operation.total.Add(safepoint.total_ns);
  operation.reaching.Add(safepoint.reaching_ns);
  operation.at.Add(safepoint.at_ns);
  operation.leaving.Add(safepoint.leaving_ns);
  KeepIfAmongWorst(safepoint);
  if (!safepoint.impossible.empty() && ++digest_.impossible_count <= kMaxImpossibleShown) {
    digest_.warnings.push_back(absl::StrCat("Impossible time in ",
                                            InputName(std::string(safepoint.file)), ", ",
                                            safepoint.impossible.front(), "."));
  }
}

Digest Digester::Finish(const Coverage& coverage) && {
  digest_.coverage = coverage;
  std::ranges::sort(digest_.operations, {}, [](const Operation& operation) {
    return std::pair(-operation.total.total(), std::string_view(operation.name));
  });
  std::ranges::sort(digest_.worst, {}, [](const Safepoint& safepoint) {
    return std::pair(-safepoint.total_ns, safepoint.start_ns);
  });

  const auto warn = [this](int64_t count, std::string_view noun, std::string_view rest) {
    if (count > 0) digest_.warnings.push_back(absl::StrCat(Plural(count, noun), " ", rest));
  };
  warn(digest_.impossible_count - kMaxImpossibleShown, "more safepoint", "with impossible times.");
  warn(
      coverage.unfinished, "safepoint",
      "without an end, not counted. The one at the JVM's exit has none, and rotation splits some.");
  warn(coverage.unreadable, "safepoint line", "cut off or garbled, not counted.");
  warn(coverage.async_dropped, "line", "dropped by the JVM: raise -XX:AsyncLogBufferSize.");
  if (coverage.coarse_stories) {
    digest_.warnings.emplace_back(
        "The lines have no clock in nanoseconds, so threads' delays are rough or missing: "
        "log with the decorators uptimenanos,tid.");
  }
  return std::move(digest_);
}

const ThreadDelay* SlowestToBlock(const Story& story) {
  if (story.threads.empty()) return nullptr;
  const ThreadDelay& first = story.threads.front();
  return first.to_block || !first.to_resume ? &first : nullptr;
}

const ThreadDelay* SlowestToResume(const Story& story) {
  const auto slowest = std::ranges::max_element(story.threads, {}, &ThreadDelay::to_resume);
  return slowest != story.threads.end() && slowest->to_resume ? &*slowest : nullptr;
}

}  // namespace pinwatch::safepoints
