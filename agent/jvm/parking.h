// What a parked thread waits for.
#pragma once

#include <optional>

#include "agent/jvm/env.h"
#include "agent/record/record.h"

namespace pinwatch {

// A lock or other synchroniser of java.util.concurrent. Only fields are read, so hooks may ask.
struct ParkedOn {
  jobject synchroniser = nullptr;
  jthread owner = nullptr;
  jthread first_waiter = nullptr;

  static std::optional<ParkedOn> Of(Env env, jthread thread);
  Lock Describe(Env env) const;
};

// A socket that the thread has registered with one of the JDK's pollers.
struct PolledSocket {
  int descriptor = -1;
  GlobalRef poller;  // The poller's thread; JDK 21 does not keep it.

  static std::optional<PolledSocket> Of(Env env, jthread thread);
};

}  // namespace pinwatch
