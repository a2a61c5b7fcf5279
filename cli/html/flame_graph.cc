#include "cli/html/flame_graph.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "agent/record/json.h"
#include "agent/record/words.h"

namespace pinwatch {

int FlameGraph::Child(int parent, std::string_view name) {
  constexpr std::string_view kOverflow = "[more stacks]";
  auto named = name_indices_.find(name);
  if (named != name_indices_.end()) {
    const auto child = children_.find(std::pair(parent, named->second));
    if (child != children_.end()) return child->second;
  }
  if (nodes_.size() >= kMaxNodes && name != kOverflow) {
    return names_[nodes_[parent].name] == kOverflow ? parent : Child(parent, kOverflow);
  }
  if (named == name_indices_.end()) {
    named = name_indices_.emplace(name, names_.size()).first;
    names_.emplace_back(name);
  }
  nodes_.push_back({.parent = parent, .name = named->second});
  return children_[{parent, named->second}] = static_cast<int>(nodes_.size()) - 1;
}

void FlameGraph::Add(absl::Span<const std::string> path, Nanos time) {
  int leaf = 0;
  for (const std::string& name : path) leaf = Child(leaf, name);
  nodes_[leaf].own_ns += static_cast<double>(time);
  for (int node = leaf; node >= 0; node = nodes_[node].parent) {
    nodes_[node].total_ns += static_cast<double>(time);
  }
}

std::string FlameGraph::ToCollapsed() const {
  std::vector<std::string> names;
  names.reserve(names_.size());
  for (const std::string& name : names_) {
    names.push_back(absl::StrReplaceAll(Printable(name), {{";", ":"}}));
  }
  std::vector<std::string> lines;
  for (const Node& leaf : nodes_) {
    if (leaf.own_ns <= 0) continue;
    std::vector<std::string_view> path;
    for (const Node* node = &leaf; node->parent >= 0; node = &nodes_[node->parent]) {
      path.push_back(names[node->name]);
    }
    lines.push_back(
        absl::StrFormat("%s %.0f\n", absl::StrJoin(path.rbegin(), path.rend(), ";"), leaf.own_ns));
  }
  std::ranges::sort(lines);
  return absl::StrJoin(lines, "");
}

std::string FlameGraph::ToJsonText() const {
  // No child is wider or older than its parent, so parents stay first.
  std::vector<int> drawn(nodes_.size());
  std::iota(drawn.begin(), drawn.end(), 0);
  std::ranges::sort(drawn, {}, [&](int node) { return std::pair(-nodes_[node].total_ns, node); });
  drawn.resize(std::min(drawn.size(), kMaxDrawnNodes));
  std::vector<int> places(nodes_.size());
  Json frames = Json::array();
  for (const int index : drawn) {
    const Node& node = nodes_[index];
    places[index] = static_cast<int>(frames.size());
    frames.push_back(
        {node.parent < 0 ? -1 : places[node.parent], Printable(names_[node.name]), node.total_ns});
  }
  return ToLine({{"frames", std::move(frames)}, {"omitted", nodes_.size() - drawn.size()}});
}

}  // namespace pinwatch
