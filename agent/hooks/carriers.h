// The platform threads that have carried a virtual thread.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "agent/hooks/slot.h"
#include "agent/jvm/env.h"
#include "agent/jvm/hotspot.h"

namespace pinwatch {

class CarrierThread {
 public:
  CarrierThread(Carrier identity, GlobalRef thread, const void* java_thread,
                std::shared_ptr<Slot> slot)
      : identity_(std::move(identity)),
        thread_(std::move(thread)),
        slot_(std::move(slot)),
        java_thread_(java_thread) {}

  const Carrier& identity() const { return identity_; }
  jthread thread() const { return thread_.get(); }
  Slot& slot() const { return *slot_; }

  // Nothing once the thread has ended.
  std::optional<hotspot::ThreadState> State() const ABSL_LOCKS_EXCLUDED(mutex_);
  bool ended() const ABSL_LOCKS_EXCLUDED(mutex_);
  void End() ABSL_LOCKS_EXCLUDED(mutex_);

 private:
  const Carrier identity_;
  const GlobalRef thread_;
  const std::shared_ptr<Slot> slot_;
  mutable absl::Mutex mutex_;  // Keeps HotSpot from freeing the thread while its state is read.
  const void* java_thread_ ABSL_GUARDED_BY(mutex_);
};

// Thread-safe. No lock is held across a call into the JVM. Has to outlive its carriers.
class Carriers {
 public:
  static constexpr size_t kMaxCarriers = 2048;

  // Gives the carrier that is already known for `java_thread`, if there is one. Null, and counted,
  // if the table is full. The thread must not be able to end meanwhile.
  std::shared_ptr<CarrierThread> Add(Carrier identity, GlobalRef thread, const void* java_thread)
      ABSL_LOCKS_EXCLUDED(mutex_);
  void Remove(const void* java_thread) ABSL_LOCKS_EXCLUDED(mutex_);

  std::vector<std::shared_ptr<CarrierThread>> Live() const ABSL_LOCKS_EXCLUDED(mutex_);

  // In use or not. Slots are never freed or cleared, so their counters only grow.
  std::vector<Slot*> AllSlots() const ABSL_LOCKS_EXCLUDED(mutex_);

  int64_t refused() const { return refused_; }

 private:
  Slot* TakeSlot() ABSL_LOCKS_EXCLUDED(mutex_);
  void GiveBack(Slot* slot) ABSL_LOCKS_EXCLUDED(mutex_);

  mutable absl::Mutex mutex_;
  std::vector<std::pair<const void*, std::shared_ptr<CarrierThread>>> live_ ABSL_GUARDED_BY(mutex_);
  std::vector<Slot*> all_slots_ ABSL_GUARDED_BY(mutex_);
  std::vector<Slot*> free_slots_ ABSL_GUARDED_BY(mutex_);
  std::atomic<int64_t> refused_ = 0;
};

}  // namespace pinwatch
