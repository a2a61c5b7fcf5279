#pragma once

#include <atomic>

#include "agent/record/record.h"

namespace pinwatch {

// A clock that runs only while the collector has the JVM stopped. The VM thread writes; any reads.
class PauseClock {
 public:
  void Begin(Nanos now, Nanos vm_thread_cpu) {
    if (paused()) return;
    state_.store((Read(now) - now) * 2 + 1);
    cpu_at_begin_ = vm_thread_cpu;
  }

  void End(Nanos now, Nanos vm_thread_cpu) {
    if (!paused()) return;
    state_.store(Read(now) * 2);
    vm_thread_cpu_ += vm_thread_cpu - cpu_at_begin_;
  }

  // For when the events have been off, perhaps since the middle of a pause.
  void Resume(Nanos now) { state_.store(Read(now) * 2); }

  bool paused() const { return (state_.load() & 1) != 0; }

  Nanos Read(Nanos now) const {
    const Nanos state = state_.load();
    return (state >> 1) + ((state & 1) != 0 ? now : 0);
  }

  Nanos vm_thread_cpu() const { return vm_thread_cpu_; }

 private:
  // One word, so that no reader sees half a change: twice the total, or in a pause twice the total
  // less the pause's start, plus one.
  std::atomic<Nanos> state_ = 0;
  Nanos cpu_at_begin_ = 0;
  std::atomic<Nanos> vm_thread_cpu_ = 0;
};

}  // namespace pinwatch
