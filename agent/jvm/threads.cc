#include "agent/jvm/threads.h"

#include <algorithm>
#include <atomic>
#include <memory>

#include "agent/jvm/reflection.h"
#include "agent/jvm/strings.h"

namespace pinwatch {
namespace {

constinit Field thread_id("java.lang.Thread", "tid");
constinit Field thread_name("java.lang.Thread", "name");
constinit Field java_thread("java.lang.Thread", "eetop");
constinit Field continuation("java.lang.Thread", "cont");
constinit Field continuation_target("jdk.internal.vm.Continuation", "target");
constinit Field carrier_thread("java.lang.VirtualThread", "carrierThread");
constinit Field virtual_state("java.lang.VirtualThread", "state");
constinit Field worker_pool("java.util.concurrent.ForkJoinWorkerThread", "pool");
constinit Field referent("java.lang.ref.Reference", "referent");

bool ForEachInContainer(Env env, jobject container, ThreadVisitor visit) {
  jobject threads = CallObject(env, container, "threads", "()Ljava/util/stream/Stream;");
  return ForEachIn(
      env, CallObject(env, threads, "iterator", "()Ljava/util/Iterator;"),
      [&](jobject thread) { return virtual_state.Id(env, thread) == nullptr || visit(thread); });
}

}  // namespace

int64_t ThreadId(Env env, jthread thread) { return thread_id.Long(env, thread); }

ThreadRef DescribeThread(Env env, jthread thread) {
  return {ThreadId(env, thread), FromJava(env.jni, thread_name.Object(env, thread)),
          virtual_state.Id(env, thread) != nullptr};
}

const void* JavaThreadOf(Env env, jthread thread) {
  return reinterpret_cast<const void*>(java_thread.Long(env, thread));
}

jthread CarrierOf(Env env, jthread virtual_thread) {
  return carrier_thread.Object(env, virtual_thread);
}

jthread MountedOn(Env env, jthread carrier) {
  // The continuation's task is an anonymous class or a lambda that has captured its thread.
  jobject task = continuation_target.Object(env, continuation.Object(env, carrier));
  if (task == nullptr) return nullptr;
  jfieldID captured = FindField(env.ti, env.jni->GetObjectClass(task),
                                [](std::string_view, std::string_view signature) {
                                  return signature == "Ljava/lang/VirtualThread;";
                                });
  return captured ? env.jni->GetObjectField(task, captured) : nullptr;
}

jthread NewAgentThread(Env env, const char* name) {
  jclass type = FindInitialisedClass(env, "java/lang/Thread");
  JvmtiArray<jthreadGroup> groups(env.ti);
  if (!Ok(env.ti->GetTopThreadGroups(groups.count_out(), groups.out()))) return nullptr;
  jmethodID constructor = env.jni->GetMethodID(
      type, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;Ljava/lang/String;JZ)V");
  jstring text = Threw(env.jni) ? nullptr : env.jni->NewStringUTF(name);
  if (Threw(env.jni) || text == nullptr) return nullptr;
  jthread thread = env.jni->NewObject(type, constructor, groups.items().front(), nullptr, text,
                                      jlong{0}, JNI_FALSE);
  return Threw(env.jni) ? nullptr : thread;
}

jint ThreadStateBits(Env env, jthread thread) {
  jint bits = 0;
  return Ok(env.ti->GetThreadState(thread, &bits)) ? bits : 0;
}

const VirtualState* VirtualState::Get(Env env, jthread any) {
  static constinit std::atomic<const VirtualState*> known = nullptr;
  if (const VirtualState* state = known.load(std::memory_order_acquire)) return state;

  auto state = std::make_unique<VirtualState>();
  state->state_ = virtual_state.Id(env, any);
  state->id_ = thread_id.Id(env, any);
  if (state->state_ == nullptr || state->id_ == nullptr) return nullptr;
  jclass type = env.jni->GetObjectClass(any);
  const auto constant = [&](std::string_view name) { return StaticInt(env, type, name, -1); };
  state->parking_ = constant("PARKING");
  state->timed_parking_ = constant("TIMED_PARKING");
  state->yielding_ = constant("YIELDING");
  for (std::string_view name : {"STARTED", "RUNNABLE", "UNPARKED", "YIELDED", "UNBLOCKED"}) {
    state->ready_.push_back(constant(name));
  }
  const VirtualState* other = nullptr;
  return known.compare_exchange_strong(other, state.get()) ? state.release() : other;
}

bool VirtualState::IsReady(jint state) const { return std::ranges::count(ready_, state) > 0; }

bool ForEachPlatformThread(Env env, ThreadVisitor visit) {
  const LocalFrame all(env.jni);
  JvmtiArray<jthread> threads(env.ti);
  return Ok(env.ti->GetAllThreads(threads.count_out(), threads.out())) &&
         std::ranges::all_of(threads.items(), [&](jthread thread) {
           const LocalFrame frame(env.jni);
           return visit(thread);
         });
}

bool ForEachMountedThread(Env env, ThreadVisitor visit) {
  return ForEachPlatformThread(env, [&](jthread carrier) {
    jthread mounted = MountedOn(env, carrier);
    return mounted == nullptr || visit(mounted);
  });
}

bool ForEachVirtualThread(Env env, ThreadVisitor visit) {
  const LocalFrame frame(env.jni);
  jclass containers = FindInitialisedClass(env, "jdk/internal/vm/ThreadContainers");
  if (containers == nullptr) return true;  // Starting a virtual thread initialises it.
  if (!ForEachInContainer(env, StaticObject(env, containers, "ROOT_CONTAINER"), visit))
    return false;
  jobject registry = StaticObject(env, containers, "CONTAINER_REGISTRY");
  return ForEachIn(env, CallObject(env, registry, "iterator", "()Ljava/util/Iterator;"),
                   [&](jobject weak) {
                     jobject container = referent.Object(env, weak);
                     return container == nullptr || ForEachInContainer(env, container, visit);
                   });
}

bool IsSchedulersCarrier(Env env, jthread thread) {
  return ClassNameOf(env, thread) == "jdk.internal.misc.CarrierThread";
}

SchedulerLoad LoadOfScheduler(Env env, jthread carrier) {
  const LocalFrame frame(env.jni);
  if (!IsSchedulersCarrier(env, carrier)) return {};
  jobject pool = worker_pool.Object(env, carrier);
  return {static_cast<int>(CallNumber(env, pool, "getParallelism", "()I")),
          CallNumber(env, pool, "getQueuedSubmissionCount", "()I") +
              CallNumber(env, pool, "getQueuedTaskCount", "()J")};
}

}  // namespace pinwatch
