// Stacks, from JVMTI's method ids to frames with names.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "agent/diagnosis/bytecode.h"
#include "agent/diagnosis/code_frame.h"
#include "agent/diagnosis/origin.h"
#include "agent/jvm/env.h"

namespace pinwatch {

using RawStack = std::vector<jvmtiFrameInfo>;  // Top first.

// The whole stack; empty on an error. Safe with an exception pending. `thread` is never null here:
// on JDK 21 that short cut for the current thread stalls every carrier.
RawStack CaptureStack(jvmtiEnv* ti, jthread thread);

// The top of an unmounted thread's stack. For that CaptureStack takes a safepoint on JDK 21.
RawStack CaptureUnmountedStack(jvmtiEnv* ti, jthread thread, jint max_frames);

uint64_t HashOf(const RawStack& stack);

// The boot and the platform class loader.
bool HasJdkLoader(Env env, jclass type);

// Empty where JVMTI will not tell, as for a native method.
Instruction InstructionOf(Env env, jvmtiFrameInfo frame);

// Makes a thread that is blocked at a synchronized statement stand on that statement.
void StepBackToMonitorEnter(jvmtiEnv* ti, RawStack& stack);

// Names frames, with a bounded cache. For one thread at a time; not for use in a hook.
class FrameResolver {
 public:
  FrameResolver(OriginRule origins, bool monitors_pin)
      : origins_(std::move(origins)), monitors_pin_(monitors_pin) {}

  // A frame whose class has been unloaded meanwhile gets a name that says so.
  CodeStack Resolve(Env env, const RawStack& stack);

 private:
  static constexpr size_t kMaxFrames = 20'000;

  CodeFrame Describe(Env env, jvmtiFrameInfo raw) const;

  OriginRule origins_;
  bool monitors_pin_;
  absl::flat_hash_map<std::pair<jmethodID, jlocation>, std::shared_ptr<const CodeFrame>> frames_;
};

}  // namespace pinwatch
