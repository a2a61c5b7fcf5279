// Threads, platform and virtual.
#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "agent/jvm/env.h"
#include "agent/record/record.h"

namespace pinwatch {

int64_t ThreadId(Env env, jthread thread);
ThreadRef DescribeThread(Env env, jthread thread);

// HotSpot's own object for a platform thread; null once it has ended.
const void* JavaThreadOf(Env env, jthread thread);

// These two read fields, because JVMTI's own functions for them stall every carrier.
jthread CarrierOf(Env env, jthread virtual_thread);  // Null if unmounted.
jthread MountedOn(Env env, jthread carrier);         // Null if idle.

// A java.lang.Thread for RunAgentThread, which inherits nothing of the application's. Or null.
jthread NewAgentThread(Env env, const char* name);

// JVMTI's state bits; 0 on an error.
jint ThreadStateBits(Env env, jthread thread);

// VirtualThread.state, whose values are read from the class.
class VirtualState {
 public:
  // `any` is some virtual thread. The result lives for good; null if this JDK has no such field.
  static const VirtualState* Get(Env env, jthread any);

  // Only for threads known to be virtual. Each is about one load.
  jint Of(JNIEnv* jni, jthread thread) const { return jni->GetIntField(thread, state_); }
  int64_t IdOf(JNIEnv* jni, jthread thread) const { return jni->GetLongField(thread, id_); }

  bool IsParking(jint state) const { return state == parking_ || state == timed_parking_; }
  bool IsYielding(jint state) const { return state == yielding_; }
  bool IsReady(jint state) const;  // Unmounted, and in the scheduler's queue.

 private:
  jfieldID state_ = nullptr;
  jfieldID id_ = nullptr;
  jint parking_ = -1;
  jint timed_parking_ = -1;
  jint yielding_ = -1;
  std::vector<jint> ready_;
};

// Each thread comes in a local frame of its own. `visit` returns false to stop. The result is true
// if all were visited.
using ThreadVisitor = absl::FunctionRef<bool(jthread)>;
bool ForEachPlatformThread(Env env, ThreadVisitor visit);
bool ForEachMountedThread(Env env, ThreadVisitor visit);
bool ForEachVirtualThread(Env env, ThreadVisitor visit);

bool IsSchedulersCarrier(Env env, jthread thread);

// The JDK's scheduler, as seen from one of its carriers; all zero for any other thread.
struct SchedulerLoad {
  int parallelism = 0;
  int64_t queued = 0;
};
SchedulerLoad LoadOfScheduler(Env env, jthread carrier);

}  // namespace pinwatch
