#pragma once

#include <array>
#include <cstdint>

#include "absl/container/flat_hash_map.h"

namespace pinwatch {

// A small number for each record id of each run; 0 until it is set. Ids are handed out in sequence,
// so neighbours share an entry, and a million ids take a few megabytes.
class IdTable {
 public:
  uint16_t Get(int run, int64_t id) const {
    const auto page = pages_.find(PageOf(run, id));
    return page == pages_.end() ? 0 : page->second[id & (kPageSize - 1)];
  }

  void Set(int run, int64_t id, uint16_t value) {
    pages_[PageOf(run, id)][id & (kPageSize - 1)] = value;
  }

  // Calls visit(run, id) for each id that is set.
  void ForEach(auto visit) const {
    for (const auto& [key, values] : pages_) {
      for (int64_t i = 0; i < kPageSize; ++i) {
        if (values[i] != 0) visit(key.first, key.second + i);
      }
    }
  }

  // An upper bound on the ids that are set, in step with the memory taken.
  int64_t extent() const { return std::ssize(pages_) * kPageSize; }

 private:
  static constexpr int64_t kPageSize = 8;

  static std::pair<int, int64_t> PageOf(int run, int64_t id) { return {run, id & -kPageSize}; }

  absl::flat_hash_map<std::pair<int, int64_t>, std::array<uint16_t, kPageSize>> pages_;
};

}  // namespace pinwatch
