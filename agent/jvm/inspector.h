// One look at what threads wait for, and who has it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "agent/diagnosis/waits_for.h"
#include "agent/jvm/env.h"
#include "agent/jvm/monitors.h"
#include "agent/jvm/runtime.h"
#include "agent/jvm/stacks.h"

namespace pinwatch {

struct Inspection {
  Waiter waiter;
  std::string_view state;  // As `pinwatch dump` names it.
  std::optional<Lock> lock;
  GlobalRef holder;  // The thread at the end of waiter.edge.
  int socket = -1;
};

class Inspector {
 public:
  Inspector(Env env, const Runtime& runtime, FrameResolver& frames, Nanos deadline)
      : env_(env),
        runtime_(runtime),
        frames_(frames),
        deadline_(deadline),
        monitors_(env, runtime, deadline) {}

  Inspection Inspect(jthread thread);

  // Adds the thread, the one that it waits for, and so on.
  void Follow(jthread thread, WaitGraph& graph);

 private:
  void InspectBlocked(jthread thread, Inspection& seen);
  void InspectParked(jthread thread, bool mounted, bool timed, Inspection& seen);
  void InspectRunnable(jthread thread, Inspection& seen);
  void SetEdge(ResourceKind kind, std::string resource, jthread holder, Inspection& seen) const;
  std::string Identify(const std::string& class_name, jobject object) const;

  Env env_;
  const Runtime& runtime_;
  FrameResolver& frames_;
  Nanos deadline_;
  Monitors monitors_;
};

// How long a deadlock has to stay as it is to be believed.
inline constexpr Nanos kSecondLookAfter = 50 * kMillisecond;

}  // namespace pinwatch
