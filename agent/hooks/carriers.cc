#include "agent/hooks/carriers.h"

#include <sys/mman.h>

#include <algorithm>

namespace pinwatch {

std::optional<hotspot::ThreadState> CarrierThread::State() const {
  const absl::MutexLock lock(&mutex_);
  if (java_thread_ == nullptr) return std::nullopt;
  return hotspot::StateOf(java_thread_);
}

bool CarrierThread::ended() const {
  const absl::MutexLock lock(&mutex_);
  return java_thread_ == nullptr;
}

void CarrierThread::End() {
  const absl::MutexLock lock(&mutex_);
  java_thread_ = nullptr;
}

Slot* Carriers::TakeSlot() {
  const absl::MutexLock lock(&mutex_);
  if (!free_slots_.empty()) {
    Slot* slot = free_slots_.back();
    free_slots_.pop_back();
    return slot;
  }
  if (all_slots_.size() == kMaxCarriers) return nullptr;
  // Mapped, so that the counters of natives that nobody calls take no memory.
  void* memory =
      mmap(nullptr, sizeof(Slot), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  InitialiseSlot(*static_cast<Slot*>(memory));
  return all_slots_.emplace_back(static_cast<Slot*>(memory));
}

void Carriers::GiveBack(Slot* slot) {
  const absl::MutexLock lock(&mutex_);
  if (slot != nullptr) free_slots_.push_back(slot);
}

std::shared_ptr<CarrierThread> Carriers::Add(Carrier identity, GlobalRef thread,
                                             const void* java_thread) {
  const std::shared_ptr<Slot> slot(TakeSlot(), [this](Slot* done) { GiveBack(done); });
  const absl::MutexLock lock(&mutex_);
  for (const auto& [known, carrier] : live_) {
    if (known == java_thread) return carrier;
  }
  if (slot == nullptr) {
    ++refused_;
    return nullptr;
  }
  auto carrier =
      std::make_shared<CarrierThread>(std::move(identity), std::move(thread), java_thread, slot);
  live_.emplace_back(java_thread, carrier);
  return carrier;
}

void Carriers::Remove(const void* java_thread) {
  std::shared_ptr<CarrierThread> removed;  // Outlives the lock: its destructor calls into the JVM.
  const absl::MutexLock lock(&mutex_);
  const auto found = std::ranges::find(live_, java_thread, &decltype(live_)::value_type::first);
  if (found == live_.end()) return;
  removed = std::move(found->second);
  live_.erase(found);
  removed->End();
}

std::vector<std::shared_ptr<CarrierThread>> Carriers::Live() const {
  const absl::MutexLock lock(&mutex_);
  std::vector<std::shared_ptr<CarrierThread>> live;
  live.reserve(live_.size());
  for (const auto& [java_thread, carrier] : live_) live.push_back(carrier);
  return live;
}

std::vector<Slot*> Carriers::AllSlots() const {
  const absl::MutexLock lock(&mutex_);
  return all_slots_;
}

}  // namespace pinwatch
