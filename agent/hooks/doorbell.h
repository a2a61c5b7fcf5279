#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <ctime>

#include "agent/record/record.h"

namespace pinwatch {

// Wakes the watchdog. It takes no lock, so a hook may ring it.
class Doorbell {
 public:
  void Ring() {
    rung_.store(1, std::memory_order_release);
    syscall(SYS_futex, &rung_, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0);
  }

  // May return early for no reason.
  void Wait(Nanos timeout) {
    const timespec time{timeout / kSecond, timeout % kSecond};
    syscall(SYS_futex, &rung_, FUTEX_WAIT_PRIVATE, 0, &time, nullptr, 0);
    rung_.exchange(0, std::memory_order_acquire);
  }

  // While armed, the next mount rings. There is no fence, so arm a tick before relying on it.
  void Arm() { armed_.store(true, std::memory_order_relaxed); }
  bool armed() const { return armed_.load(std::memory_order_relaxed); }
  void RingIfArmed() {
    if (armed() && armed_.exchange(false, std::memory_order_relaxed)) Ring();
  }

 private:
  std::atomic<int> rung_ = 0;
  std::atomic<bool> armed_ = false;
};

}  // namespace pinwatch
