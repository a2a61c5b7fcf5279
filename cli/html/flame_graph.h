// Time by call path, kept to a bounded size however many paths are added.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "agent/record/record.h"

namespace pinwatch {

class FlameGraph {
 public:
  // Past this, the new part of a path becomes one frame, "[more stacks]".
  static constexpr size_t kMaxNodes = 300'000;
  // A page holds the widest frames only.
  static constexpr size_t kMaxDrawnNodes = 20'000;

  FlameGraph() : names_{"all"}, nodes_{Node{}} {}

  // `path` begins at the bottom of the stack.
  void Add(absl::Span<const std::string> path, Nanos time);

  bool empty() const { return nodes_.size() == 1; }

  // One line for each path, as flame graph tools read it: "main;load;step 1500".
  std::string ToCollapsed() const;

  // What assets/flame.js draws.
  std::string ToJsonText() const;

 private:
  struct Node {
    int parent = -1;  // Always before its children.
    int name = 0;
    double total_ns = 0;
    double own_ns = 0;
  };

  int Child(int parent, std::string_view name);

  std::vector<std::string> names_;
  std::vector<Node> nodes_;
  absl::flat_hash_map<std::string, int> name_indices_;
  absl::flat_hash_map<std::pair<int, int>, int> children_;  // By parent and name.
};

}  // namespace pinwatch
