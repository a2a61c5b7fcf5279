#include "agent/diagnosis/advice.h"

namespace pinwatch {

std::string_view Advise(const Diagnosis& diagnosis, int jdk) {
  const Reason reason = diagnosis.site.reason;
  if (diagnosis.warmup &&
      (reason == Reason::kJdkIo || reason == Reason::kNativeCall || reason == Reason::kOther)) {
    return "This is one-off work for a class: run this code once at start-up on a platform thread, "
           "before virtual threads need it.";
  }
  switch (reason) {
    case Reason::kNativeFrame:
      if (diagnosis.operation == Operation::kSocket && jdk >= 24) {
        return "Move the socket I/O out of the callback, or make the native call on a platform "
               "thread (pinwatch-offload); until then -Djdk.pollerMode=1 keeps it from "
               "deadlocking.";
      }
      return "Do the blocking after the native call returns, or make the whole call on a bounded "
             "pool of platform threads (pinwatch-offload).";
    case Reason::kNativeCall:
      return "Make this native call on a bounded pool of platform threads (pinwatch-offload), so "
             "that the virtual thread waits without a carrier.";
    case Reason::kClassInit:
      if (diagnosis.operation == Operation::kClassInitWait) {
        return "Initialise the class at start-up with Class.forName, before virtual threads need "
               "it, or take the slow work out of its static initialiser.";
      }
      return "Take the blocking work out of the static initialiser, or initialise the class at "
             "start-up on a platform thread with Class.forName.";
    case Reason::kClassLoad:
      return "Load the class at start-up on a platform thread, and keep slow work and shared locks "
             "out of the class loader.";
    case Reason::kMonitor:
      if (diagnosis.operation == Operation::kWait) {
        return "Replace synchronized and wait() with a ReentrantLock and a Condition, or move to "
               "JDK 24 or later, where monitors do not pin.";
      }
      return "Replace synchronized with a ReentrantLock, or move to JDK 24 or later, where "
             "monitors do not pin.";
    case Reason::kJdkIo:
      if (jdk < 24) {
        return "Make this call on a bounded pool of platform threads (pinwatch-offload), as the "
               "spare carriers that this JDK adds for it can run out.";
      }
      return "Make this call on a bounded pool of platform threads (pinwatch-offload), as this JDK "
             "adds no spare carrier for most file I/O.";
    case Reason::kOther:
      break;
  }
  return "Run this code on a platform thread (pinwatch-offload), as the JVM cannot unmount a "
         "virtual thread here.";
}

}  // namespace pinwatch
