// FFM downcalls made with Linker.Option.critical, in which the thread still reads as running Java.
#pragma once

#include "agent/watch/lane.h"

namespace pinwatch {

// Such a thread gives its stack only once the call has returned, so the wait for the stack is the
// call's time. Asking interrupts threads that only compute, so it is done only in a JVM that has
// linked such a call.
class CriticalCalls {
 public:
  CriticalCalls(Findings& findings, Nanos tick) : findings_(findings), tick_(tick) {}

  // For a lane that has read as running Java for `seen`, up to its last sample. True if that time,
  // and the wait, have been added to a pin.
  bool Probe(Env env, Lane& lane, TimeSpent seen);

 private:
  bool InUse(Env env, Nanos now);

  Findings& findings_;
  const Nanos tick_;
  bool in_use_ = false;
  Nanos next_check_ = 0;
};

}  // namespace pinwatch
