#include "agent/jvm/inspector.h"

#include "absl/strings/str_cat.h"
#include "agent/diagnosis/diagnose.h"
#include "agent/jvm/classes.h"
#include "agent/jvm/parking.h"
#include "agent/jvm/reflection.h"
#include "agent/jvm/threads.h"

namespace pinwatch {
namespace {

constexpr size_t kMaxGraphThreads = 2'000;

}  // namespace

std::string Inspector::Identify(const std::string& class_name, jobject object) const {
  return absl::StrCat(class_name, "@", absl::Hex(IdentityHash(env_.ti, object)));
}

void Inspector::SetEdge(ResourceKind kind, std::string resource, jthread holder,
                        Inspection& seen) const {
  seen.waiter.edge = {seen.waiter.thread, kind, std::move(resource)};
  if (holder != nullptr) seen.waiter.edge->holder = DescribeThread(env_, holder);
  seen.holder = GlobalRef(env_.jni, holder);
}

Inspection Inspector::Inspect(jthread thread) {
  const LocalFrame frame(env_.jni);
  Inspection seen{.waiter = {DescribeThread(env_, thread)}, .state = "running"};
  const VirtualState* states =
      seen.waiter.thread.is_virtual ? VirtualState::Get(env_, thread) : nullptr;
  const bool unmounted = states != nullptr && CarrierOf(env_, thread) == nullptr;
  if (unmounted && states->IsReady(states->Of(env_.jni, thread))) {
    seen.waiter.ready = true;
    seen.state = "waiting-for-carrier";
    return seen;
  }
  // A carrier's own state is that of a wait for the thread that it carries.
  if (states == nullptr && MountedOn(env_, thread) != nullptr) return seen;
  const jint bits = ThreadStateBits(env_, thread);
  const auto is = [bits](jint flag) { return (bits & flag) != 0; };
  const bool timed = is(JVMTI_THREAD_STATE_WAITING_WITH_TIMEOUT);
  if (is(JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER)) {
    seen.state = "blocked";
    InspectBlocked(thread, seen);
  } else if (is(JVMTI_THREAD_STATE_SLEEPING)) {
    seen.state = "sleeping";
  } else if (is(JVMTI_THREAD_STATE_PARKED)) {
    seen.state = timed ? "timed-parked" : "parked";
    InspectParked(thread, states != nullptr && !unmounted, timed, seen);
  } else if (is(JVMTI_THREAD_STATE_WAITING)) {
    seen.state = timed ? "timed-waiting" : "waiting";
  } else if (is(JVMTI_THREAD_STATE_IN_NATIVE)) {
    seen.state = "in-native";
  } else if (is(JVMTI_THREAD_STATE_RUNNABLE) && !unmounted) {
    InspectRunnable(thread, seen);
  }
  seen.waiter.parked_for_good = unmounted && is(JVMTI_THREAD_STATE_WAITING_INDEFINITELY |
                                                JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER);
  return seen;
}

void Inspector::InspectBlocked(jthread thread, Inspection& seen) {
  jobject monitor = monitors_.ContendedBy(thread);
  if (monitor == nullptr) return SetEdge(ResourceKind::kMonitor, "a monitor", nullptr, seen);
  const std::string class_name = ClassNameOf(env_, monitor);
  SetEdge(ResourceKind::kMonitor, "monitor " + Identify(class_name, monitor),
          monitors_.OwnerOf(monitor), seen);
  WaitEdge& edge = *seen.waiter.edge;
  // It may have got the monitor since its state was read.
  if (edge.holder && edge.holder->id == edge.thread.id) edge.holder.reset();
  seen.lock = {class_name, edge.holder};

  if (!CarrierOf(env_, thread)) return;
  RawStack stack = CaptureStack(env_.ti, thread);
  StepBackToMonitorEnter(env_.ti, stack);
  const auto diagnosis = Diagnose(
      frames_.Resolve(env_, stack),
      IsClassLoader(env_, monitor) ? Activity::kEnteringLoaderMonitor : Activity::kEnteringMonitor,
      runtime_.monitors_pin(), [&](size_t depth) { return InstructionOf(env_, stack[depth]); });
  if (!diagnosis || !diagnosis->needs_class_depth) return;
  const std::string loading = UnloadedClassAt(env_, stack[*diagnosis->needs_class_depth]);
  edge.kind = ResourceKind::kClassLoad;
  absl::StrAppend(&edge.resource, " (to load ", loading.empty() ? "a class" : loading, ")");
}

void Inspector::InspectParked(jthread thread, bool pinned, bool timed, Inspection& seen) {
  if (const std::optional<ParkedOn> parked = ParkedOn::Of(env_, thread)) {
    seen.lock = parked->Describe(env_);
    // A synchroniser wakes only its first waiter, and the rest cannot pass until that one has run.
    jthread first = parked->first_waiter;
    const VirtualState* states =
        first && DescribeThread(env_, first).is_virtual ? VirtualState::Get(env_, first) : nullptr;
    const bool free = !parked->owner && states && states->IsReady(states->Of(env_.jni, first));
    SetEdge(free ? ResourceKind::kFreeLock : ResourceKind::kLock,
            "lock " + Identify(seen.lock->class_name, parked->synchroniser),
            free ? first : parked->owner, seen);
  } else if (const auto socket = pinned ? PolledSocket::Of(env_, thread) : std::nullopt) {
    seen.socket = socket->descriptor;
    if (jthread poller = socket->poller.get(); poller && DescribeThread(env_, poller).is_virtual) {
      SetEdge(ResourceKind::kPoller, "word that its socket is ready", poller, seen);
    }
  }
  if (seen.waiter.edge) seen.waiter.edge->timed = timed;
}

// A thread that waits for a class reads as runnable. One that stands at an instruction which needs
// a class that another thread is initialising cannot be doing anything else.
void Inspector::InspectRunnable(jthread thread, Inspection& seen) {
  jvmtiFrameInfo top{};
  if (!Ok(env_.ti->GetFrameLocation(thread, 0, &top.method, &top.location))) return;
  for (jclass type : UninitialisedClassesAt(env_, top)) {
    const GlobalRef initialiser = FindInitialiser(env_, type, thread, deadline_);
    if (initialiser.get() == nullptr) continue;
    seen.state = "waiting-for-class";
    return SetEdge(ResourceKind::kClassInit, "the initialisation of " + ClassName(env_.ti, type),
                   initialiser.get(), seen);
  }
}

void Inspector::Follow(jthread thread, WaitGraph& graph) {
  GlobalRef next(env_.jni, thread);
  while (next.get() != nullptr && !graph.threads.contains(ThreadId(env_, next.get())) &&
         graph.threads.size() < kMaxGraphThreads) {
    Inspection seen = Inspect(next.get());
    graph.threads.emplace(seen.waiter.thread.id, std::move(seen.waiter));
    next = std::move(seen.holder);
  }
}

}  // namespace pinwatch
