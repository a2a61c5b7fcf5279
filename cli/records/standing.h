#pragma once

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "cli/records/id_table.h"

namespace pinwatch {

// Of the records that share a run and an id, hands on the one that stands, once. Files may come in
// any order or twice, so an ended record beats an ongoing one, and a longer ongoing one a shorter.
// An ended record replaces another only while that still waits in a short queue.
template <typename T>
class Standing {
 public:
  using Take = std::function<void(int run, const T& record)>;

  explicit Standing(Take take) : take_(std::move(take)) {}

  // May swap `record` for an older one, whose storage the caller can use again.
  void Offer(int run, T& record) {
    const Key key(run, record.id);
    if (settled_.Get(run, record.id) != 0) {
      for (size_t i = 0; i < waiting_ && !record.ongoing; ++i) {
        if (keys_[i] == key) return std::swap(queue_[i], record);
      }
    } else if (record.ongoing && (ongoing_.size() < kMaxOngoing || ongoing_.contains(key))) {
      T& kept = ongoing_[key];
      if (record.duration_ns >= kept.duration_ns) kept = record;
    } else {
      ongoing_.erase(key);
      settled_.Set(run, record.id, 1);
      if (waiting_ == kQueueSize) FlushEnded();
      keys_[waiting_] = key;
      std::swap(queue_[waiting_++], record);
    }
  }

  void FlushEnded() {
    for (size_t i = 0; i < waiting_; ++i) take_(keys_[i].first, queue_[i]);
    waiting_ = 0;
  }

  // At the end of the input: hands on what never ended, too.
  void Finish() {
    FlushEnded();
    for (const auto& [key, record] : ongoing_) take_(key.first, record);
  }

  int64_t extent() const { return settled_.extent(); }

 private:
  using Key = std::pair<int, int64_t>;

  static constexpr size_t kQueueSize = 64;
  static constexpr size_t kMaxOngoing = 4096;  // Past this, the first record of an episode stands.

  Take take_;
  IdTable settled_;
  std::map<Key, T> ongoing_;
  std::vector<Key> keys_ = std::vector<Key>(kQueueSize);
  std::vector<T> queue_ = std::vector<T>(kQueueSize);
  size_t waiting_ = 0;
};

}  // namespace pinwatch
