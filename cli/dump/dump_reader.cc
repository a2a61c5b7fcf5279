#include <simdjson.h>

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "cli/dump/thread_dump.h"
#include "cli/input/line_reader.h"

namespace pinwatch {
namespace {

using simdjson::dom::element;
using Member = simdjson::simdjson_result<element>;

// The readers throw simdjson_error where a required member is missing or of the wrong type.

template <typename T>
T Or(Member member, T fallback) {
  T value;
  return member.get(value) == simdjson::SUCCESS ? value : fallback;
}

std::string Text(Member member) { return std::string(Or<std::string_view>(member, "")); }

ThreadRef ThreadOf(element json) {
  return {json["id"].get_int64(), Text(json["name"]), Or(json["virtual"], false)};
}

std::optional<ThreadRef> OptionalThread(Member member) {
  return member.is_object() ? std::optional(ThreadOf(member.value())) : std::nullopt;
}

Frame FrameOf(element json) {
  return {Text(json["class"]),       Text(json["method"]),
          Text(json["file"]),        static_cast<int>(Or<int64_t>(json["line"], -1)),
          Or(json["native"], false), static_cast<int>(Or<int64_t>(json["omitted_above"], 0))};
}

WaitEdge EdgeOf(element json) {
  WaitEdge edge{.thread = ThreadOf(json["thread"]),
                .resource = Text(json["resource"]),
                .holder = OptionalThread(json["holder"]),
                .timed = Or(json["timed"], false)};
  const auto* kind = std::ranges::find(kResourceKindNames, Text(json["kind"]));
  if (kind != kResourceKindNames.end()) {
    edge.kind = static_cast<ResourceKind>(kind - kResourceKindNames.begin());
  }
  return edge;
}

class DumpBuilder {
 public:
  absl::Status Take(const Line& line) {
    if (line.torn) return absl::OkStatus();
    try {
      Add(parser_.parse(line.text.data(), line.text.size()));
      return absl::OkStatus();
    } catch (const std::exception& error) {
      return absl::DataLossError(
          absl::StrCat("line ", line.number, " of the agent's dump is damaged: ", error.what()));
    }
  }

  ThreadDump Finish() && {
    while (!group_of_stack_.empty()) {
      auto entry = group_of_stack_.extract(group_of_stack_.begin());
      dump_.groups[entry.mapped()].stack = std::move(entry.key());
    }
    std::erase_if(dump_.groups, [](const StackGroup& group) { return group.threads.empty(); });
    Rank();
    return std::move(dump_);
  }

 private:
  void Add(element json) {
    const std::string_view type = json["type"];
    if (type == "thread") {
      AddThread(json);
    } else if (type == "stack") {
      AddStack(json);
    } else if (type == "deadlock") {
      Deadlock& deadlock = dump_.deadlocks.emplace_back(Deadlock{Text(json["explanation"])});
      for (element edge : json["waits_for"]) deadlock.waits_for.push_back(EdgeOf(edge));
    } else if (type == "dump") {
      dump_.pid = json["pid"];
      dump_.jdk = Text(json["jdk"]);
      dump_.time = Text(json["time"]);
      for (std::string_view item : json["unavailable"]) dump_.unavailable.emplace_back(item);
    } else if (type == "end") {
      dump_.complete = json["threads"].get_int64().value() == dump_.threads;
    }
  }

  void AddStack(element json) {
    Stack stack;
    for (element frame : json["frames"]) stack.push_back(FrameOf(frame));
    const auto [entry, is_new] = group_of_stack_.emplace(std::move(stack), dump_.groups.size());
    if (is_new) dump_.groups.emplace_back();
    group_of_id_[json["id"].get_int64().value()] = entry->second;
  }

  void AddThread(element json) {
    DumpedThread thread{.thread = ThreadOf(json),
                        .state = Text(json["state"]),
                        .carrier = OptionalThread(json["carrier"])};
    if (const Member lock = json["lock"]; lock.is_object()) {
      thread.lock = Lock{Text(lock["class"]), OptionalThread(lock["owner"])};
    }
    const auto group = group_of_id_.find(json["stack"].get_int64().value());
    if (group == group_of_id_.end()) throw std::out_of_range("it names an unknown stack");
    dump_.groups[group->second].threads.push_back(std::move(thread));
    ++dump_.threads;
  }

  void Rank() {
    absl::flat_hash_set<int64_t> deadlocked;
    for (const Deadlock& deadlock : dump_.deadlocks) {
      for (const WaitEdge& edge : deadlock.waits_for) deadlocked.insert(edge.thread.id);
    }
    // The greater comes first; so of two that are otherwise equal, the one with the lower id.
    const auto rank = [&](const DumpedThread& t, size_t group_size) {
      return std::tuple(deadlocked.contains(t.thread.id), t.carrier.has_value(), group_size,
                        ~t.thread.id);
    };
    for (StackGroup& group : dump_.groups) {
      std::ranges::sort(group.threads, std::greater(),
                        [&](const DumpedThread& t) { return rank(t, 0); });
    }
    std::ranges::sort(dump_.groups, std::greater(), [&](const StackGroup& group) {
      return rank(group.threads.front(), group.threads.size());
    });
  }

  simdjson::dom::parser parser_;
  ThreadDump dump_;
  absl::flat_hash_map<Stack, size_t> group_of_stack_;
  absl::flat_hash_map<int64_t, size_t> group_of_id_;
};

}  // namespace

absl::StatusOr<ThreadDump> ReadThreadDump(const std::string& path) {
  DumpBuilder builder;
  absl::Status read = ReadLines(path, [&](const Line& line) { return builder.Take(line); });
  if (!read.ok()) return read;
  return std::move(builder).Finish();
}

}  // namespace pinwatch
