// Stretches that a hook has timed, on their way to the watchdog.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "agent/hooks/slot.h"
#include "agent/jvm/stacks.h"

namespace pinwatch {

class CarrierThread;

struct TimeSpent {
  Nanos wall = 0;
  Nanos cpu = 0;
  Nanos paused = 0;   // Of `wall`: the collector had the JVM stopped.
  Nanos excused = 0;  // Of `wall`: there only because of a pause, or of waiting for a core.

  Nanos own() const { return wall - excused; }
  TimeSpent& operator+=(const TimeSpent& more) {
    return *this = {wall + more.wall, cpu + more.cpu, paused + more.paused, excused + more.excused};
  }
  friend TimeSpent operator+(TimeSpent a, const TimeSpent& b) { return a += b; }
};

struct Stretch {
  std::shared_ptr<CarrierThread> carrier;
  uint64_t hold = 0;
  uint64_t span = 0;
  Blocking blocking = Blocking::kPark;
  Nanos start = 0;
  Nanos end = 0;
  TimeSpent time;  // Of a native call: without the stretches nested in it.
  int native = -1;
  bool blocked_in_callback = false;
  ThreadRef thread;
  RawStack stack;
  bool sample = false;
  // It has no stack; the carrier's last sample of this blocking stands in.
  bool like_sample = false;
  std::optional<Lock> lock;
};

class StretchQueue {
 public:
  static constexpr size_t kMaxBytes = 6 << 20;

  // Drops and counts what does not fit.
  void Push(Stretch stretch) ABSL_LOCKS_EXCLUDED(mutex_) {
    const size_t bytes = 2 * sizeof stretch + stretch.stack.size() * sizeof(jvmtiFrameInfo) +
                         stretch.thread.name.size();
    const absl::MutexLock lock(&mutex_);
    if (!stretches_.empty() && bytes_ + bytes > kMaxBytes) return CountDrop();
    stretches_.push_back(std::move(stretch));
    bytes_ += bytes;
  }

  std::vector<Stretch> TakeAll() ABSL_LOCKS_EXCLUDED(mutex_) {
    const absl::MutexLock lock(&mutex_);
    bytes_ = 0;
    return std::exchange(stretches_, {});
  }

  void CountDrop() { dropped_.fetch_add(1, std::memory_order_relaxed); }
  int64_t dropped() const { return dropped_.load(std::memory_order_relaxed); }

 private:
  absl::Mutex mutex_;
  std::vector<Stretch> stretches_ ABSL_GUARDED_BY(mutex_);
  size_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::atomic<int64_t> dropped_ = 0;
};

}  // namespace pinwatch
