// What `pinwatch safepoints` keeps of a log: totals by operation, and the worst safepoints whole.
#pragma once

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cli/safepoints/distribution.h"
#include "cli/safepoints/reader.h"
#include "cli/safepoints/safepoint.h"

namespace pinwatch::safepoints {

inline constexpr size_t kMaxOperations = 128;  // Further names are added up as kOtherOperations.
inline constexpr char kOtherOperations[] = "(other)";
inline constexpr size_t kMaxWorst = 1000;

struct Operation {
  std::string name;
  Distribution total, reaching, at, leaving;
};

struct Digest {
  Coverage coverage;
  Nanos total_ns = 0;
  std::vector<Operation> operations;  // By total time, the greatest first.
  std::vector<Safepoint> worst;       // The longest first.
  int64_t impossible_count = 0;       // Safepoints with impossible times.
  std::vector<std::string> warnings;  // What the figures leave out or cannot vouch for. Printable.
};

class Digester {
 public:
  explicit Digester(size_t worst) : worst_limit_(worst) {}

  void Add(const Safepoint& safepoint);
  Digest Finish(const Coverage& coverage) &&;

 private:
  Operation& OperationNamed(std::string_view name);
  void KeepIfAmongWorst(const Safepoint& safepoint);

  size_t worst_limit_;
  Digest digest_;  // Until Finish(), `worst` is a heap with the shortest on top.
  absl::flat_hash_map<std::string, size_t> operation_index_;
};

// Null if no thread's delay is known.
const ThreadDelay* SlowestToBlock(const Story& story);
const ThreadDelay* SlowestToResume(const Story& story);

}  // namespace pinwatch::safepoints
