#pragma once

#include <atomic>

#include "agent/hooks/carriers.h"
#include "agent/hooks/doorbell.h"
#include "agent/hooks/natives.h"
#include "agent/hooks/pauses.h"
#include "agent/hooks/stretch.h"

namespace pinwatch {

// All that the hooks share with the watchdog.
struct Board {
  jvmtiEnv* ti = nullptr;
  bool monitors_pin = false;
  std::atomic<bool> watching = false;  // With the hooks.
  std::atomic<bool> jvm_exits = false;
  std::atomic<Nanos> brief = 0;       // A shorter stretch may go without a stack of its own.
  std::atomic<uint64_t> session = 0;  // Grows each time watching starts.

  Carriers carriers;
  Natives natives;
  StretchQueue stretches;
  PauseClock pauses;
  Doorbell doorbell;
};

}  // namespace pinwatch
