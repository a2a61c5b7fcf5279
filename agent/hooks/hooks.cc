#include "agent/hooks/hooks.h"

#include <cerrno>

#include "absl/strings/str_cat.h"
#include "agent/diagnosis/origin.h"
#include "agent/hooks/recorder.h"
#include "agent/hooks/trampoline.h"
#include "agent/jvm/extension_events.h"
#include "agent/jvm/os.h"
#include "agent/jvm/reflection.h"

thread_local constinit pinwatch::Slot* pinwatch_slot = nullptr;

namespace pinwatch {
namespace {

using ParkFunction = void(JNICALL*)(JNIEnv*, jobject, jboolean, jlong);

// Native thread-local state belongs to the carrier, whichever virtual thread it runs.
thread_local constinit Recorder* recorder __attribute__((tls_model("initial-exec"))) = nullptr;
thread_local constinit bool refused __attribute__((tls_model("initial-exec"))) = false;

constinit std::atomic<ParkFunction> jdk_park = nullptr;
constinit MountEvents mount_events;

// Nothing of ours reaches the application: neither an exception nor a changed errno.
template <typename Action>
void Shielded(const Action& action) noexcept {
  const int saved = errno;
  try {
    action();
  } catch (const std::exception&) {
    TheBoard().stretches.CountDrop();
  }
  errno = saved;
}

std::shared_ptr<CarrierThread> AddCarrier(Env env, jthread carrier) {
  const void* java_thread = JavaThreadOf(env, carrier);
  if (java_thread == nullptr) return nullptr;
  return TheBoard().carriers.Add({DescribeThread(env, carrier), hotspot::OsThreadId(java_thread)},
                                 GlobalRef(env.jni, carrier), java_thread);
}

// Once for each carrier.
[[gnu::noinline]] bool MeetCarrier(Env env, jthread mounted) noexcept {
  if (refused) return false;
  Shielded([&] {
    const LocalFrame frame(env.jni);
    const VirtualState* states = VirtualState::Get(env, mounted);
    jthread carrier_thread = states ? CarrierOf(env, mounted) : nullptr;
    if (carrier_thread == nullptr) return;
    std::shared_ptr<CarrierThread> carrier = AddCarrier(env, carrier_thread);
    refused = carrier == nullptr;
    if (refused) return;
    recorder =
        std::make_unique<Recorder>(TheBoard(), env.jni, *states, std::move(carrier)).release();
    pinwatch_slot = &recorder->slot();
  });
  return recorder != nullptr;
}

void JNICALL OnMount(jvmtiEnv* ti, JNIEnv* jni, jthread thread) noexcept {
  if (recorder == nullptr && !MeetCarrier({ti, jni}, thread)) return;
  try {
    recorder->Mount(thread);
  } catch (const std::exception&) {
    TheBoard().stretches.CountDrop();
  }
}

void JNICALL OnUnmount(jvmtiEnv* ti, JNIEnv* jni, jthread thread) noexcept {
  if (recorder != nullptr || MeetCarrier({ti, jni}, thread)) recorder->Unmount(thread);
}

void JNICALL OnThreadStart(jvmtiEnv* ti, JNIEnv* jni, jthread thread) noexcept {
  Shielded([&] {
    if (!IsSchedulersCarrier({ti, jni}, thread)) return;
    AddCarrier({ti, jni}, thread);
    TheBoard().doorbell.Ring();
  });
}

void JNICALL OnThreadEnd(jvmtiEnv* ti, JNIEnv* jni, jthread thread) noexcept {
  // Native code may detach with a call's outcome unchecked, for which -Xcheck:jni would blame us.
  jni->ExceptionCheck();
  Shielded([&] {
    pinwatch_slot = nullptr;
    if (recorder != nullptr) recorder->slot().mounted.set(false);
    delete std::exchange(recorder, nullptr);
    TheBoard().carriers.Remove(JavaThreadOf({ti, jni}, thread));
  });
}

void JNICALL OnPark(JNIEnv* jni, jobject unsafe, jboolean absolute, jlong time) noexcept {
  bool pinned = false;
  if (recorder != nullptr && TheBoard().watching.load(std::memory_order_relaxed)) {
    Shielded([&] { pinned = recorder->BeginPark(); });
  }
  jdk_park.load(std::memory_order_acquire)(jni, unsafe, absolute, time);
  if (pinned) Shielded([&] { recorder->EndPark(absolute ? 0 : time); });
}

void JNICALL OnContendedEnter(jvmtiEnv*, JNIEnv*, jthread thread, jobject monitor) noexcept {
  if (recorder != nullptr) Shielded([&] { recorder->BeginMonitor(thread, monitor, false); });
}

void JNICALL OnContendedEntered(jvmtiEnv*, JNIEnv*, jthread thread, jobject monitor) noexcept {
  if (recorder != nullptr) Shielded([&] { recorder->EndMonitor(thread, monitor, false); });
}

void JNICALL OnWait(jvmtiEnv*, JNIEnv*, jthread thread, jobject monitor, jlong) noexcept {
  if (recorder != nullptr) Shielded([&] { recorder->BeginMonitor(thread, monitor, true); });
}

void JNICALL OnWaited(jvmtiEnv*, JNIEnv*, jthread thread, jobject monitor, jboolean) noexcept {
  if (recorder != nullptr) Shielded([&] { recorder->EndMonitor(thread, monitor, true); });
}

void JNICALL OnBind(jvmtiEnv* ti, JNIEnv* jni, jthread, jmethodID method, void* address,
                    void** new_address) noexcept {
  if (jni == nullptr || address == nullptr) return;
  Shielded([&] {
    const LocalFrame frame(jni);
    jclass type = nullptr;
    if (!Ok(ti->GetMethodDeclaringClass(method, &type)) || HasJdkLoader({ti, jni}, type) ||
        HasJdkName(ClassName(ti, type))) {
      return;
    }
    // Not `address`: an agent before this one may have put its own wrapper in.
    *new_address = TheBoard().natives.Wrap(method, *new_address);
  });
}

void JNICALL OnPauseBegin(jvmtiEnv*) noexcept { TheBoard().pauses.Begin(os::Now(), os::OwnCpu()); }
void JNICALL OnPauseEnd(jvmtiEnv*) noexcept { TheBoard().pauses.End(os::Now(), os::OwnCpu()); }

bool SetEvents(jvmtiEnv* ti, jvmtiEventMode mode, bool mounts) {
  std::vector<jvmtiEvent> events = {JVMTI_EVENT_GARBAGE_COLLECTION_FINISH,
                                    JVMTI_EVENT_GARBAGE_COLLECTION_START};
  if (mounts) {
    events.insert(events.end(),
                  {JVMTI_EVENT_NATIVE_METHOD_BIND, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED,
                   JVMTI_EVENT_MONITOR_WAITED, JVMTI_EVENT_MONITOR_CONTENDED_ENTER,
                   JVMTI_EVENT_MONITOR_WAIT, mount_events.unmount, mount_events.mount});
  } else {
    events.push_back(JVMTI_EVENT_THREAD_START);
  }
  bool all_set = true;
  for (const jvmtiEvent event : events)
    all_set &= Ok(ti->SetEventNotificationMode(mode, event, nullptr));
  return all_set;
}

jint JNICALL NotePark(JNIEnv*, jclass, const JNINativeMethod* methods, jint count) {
  for (const JNINativeMethod& method : absl::MakeSpan(methods, count)) {
    if (std::string_view(method.name) == "park")
      jdk_park = reinterpret_cast<ParkFunction>(method.fnPtr);
  }
  return JNI_OK;
}

}  // namespace

Board& TheBoard() {
  static Board& board = *new Board;
  return board;
}

absl::Status PrepareHooks(jvmtiEnv* ti, jvmtiEventCallbacks& callbacks) {
  jvmtiCapabilities offered{};
  jvmtiCapabilities wanted{};
  wanted.can_support_virtual_threads = 1;
  wanted.can_generate_native_method_bind_events = 1;
  wanted.can_generate_monitor_events = 1;
  wanted.can_generate_garbage_collection_events = 1;
  wanted.can_get_source_file_name = 1;
  wanted.can_get_line_numbers = 1;
  wanted.can_get_monitor_info = 1;
  wanted.can_get_bytecodes = 1;
  wanted.can_get_constant_pool = 1;
  if (Ok(ti->GetPotentialCapabilities(&offered))) {
    wanted.can_get_owned_monitor_info = offered.can_get_owned_monitor_info;
    wanted.can_get_current_contended_monitor = offered.can_get_current_contended_monitor;
  }
  if (const jvmtiError error = ti->AddCapabilities(&wanted); !Ok(error)) {
    return absl::UnavailableError(
        absl::StrCat("it refuses JVMTI capabilities (error ", error, ")"));
  }
  const std::optional<MountEvents> events = ListenToMounts(ti, OnMount, OnUnmount);
  if (!events) return absl::UnavailableError("it has no mount and unmount events, as HotSpot does");
  mount_events = *events;
  TheBoard().ti = ti;
  callbacks.ThreadStart = OnThreadStart;
  callbacks.ThreadEnd = OnThreadEnd;
  callbacks.NativeMethodBind = OnBind;
  callbacks.MonitorContendedEnter = OnContendedEnter;
  callbacks.MonitorContendedEntered = OnContendedEntered;
  callbacks.MonitorWait = OnWait;
  callbacks.MonitorWaited = OnWaited;
  callbacks.GarbageCollectionStart = OnPauseBegin;
  callbacks.GarbageCollectionFinish = OnPauseEnd;
  return absl::OkStatus();
}

bool HookPark(Env env) {
  jclass unsafe = FindInitialisedClass(env, "jdk/internal/misc/Unsafe");
  jmethodID register_natives =
      unsafe ? env.jni->GetStaticMethodID(unsafe, "registerNatives", "()V") : nullptr;
  if (Threw(env.jni) || register_natives == nullptr) return false;

  // The JVM exports no address for Unsafe.park, but hands it to RegisterNatives. Changing this
  // thread's table alone, and not all by SetJNIFunctionTable, takes no safepoint.
  const JNINativeInterface_* table = env.jni->functions;
  JNINativeInterface_* copy = nullptr;
  if (!Ok(env.ti->GetJNIFunctionTable(&copy))) return false;
  copy->RegisterNatives = NotePark;
  env.jni->functions = copy;
  env.jni->CallStaticVoidMethod(unsafe, register_natives);
  env.jni->functions = table;
  env.ti->Deallocate(reinterpret_cast<unsigned char*>(copy));
  if (Threw(env.jni) || jdk_park == nullptr) return false;

  const JNINativeMethod park = {const_cast<char*>("park"), const_cast<char*>("(ZJ)V"),
                                reinterpret_cast<void*>(OnPark)};
  const jint result = env.jni->RegisterNatives(unsafe, &park, 1);
  return !Threw(env.jni) && result == JNI_OK;
}

absl::Status StartHooks(Env env, bool mounts) {
  Board& board = TheBoard();
  board.stretches.TakeAll();
  board.pauses.Resume(os::Now());
  for (Slot* slot : board.carriers.AllSlots()) {
    slot->mounted.set(false);
    slot->span.set(0);
  }
  ++board.session;
  board.watching = mounts;
  // ThreadEnd is never turned off: it is what keeps the table of carriers true.
  if (!Ok(env.ti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_THREAD_END, nullptr)) ||
      !SetEvents(env.ti, JVMTI_ENABLE, mounts)) {
    StopHooks(env.ti);
    return absl::UnavailableError("it will not turn the JVMTI events on");
  }
  // A carrier that hangs posts no event, so it has to be looked for.
  ForEachPlatformThread(env, [&](jthread thread) {
    if (MountedOn(env, thread) == nullptr && (mounts || !IsSchedulersCarrier(env, thread)))
      return true;
    if (const std::shared_ptr<CarrierThread> carrier = AddCarrier(env, thread)) {
      // Its own events overwrite this at once, unless it has just gone idle, which the watchdog
      // sees.
      carrier->slot().mounted.set(true);
    }
    return true;
  });
  return absl::OkStatus();
}

void StopHooks(jvmtiEnv* ti) {
  const bool mounts = TheBoard().watching.exchange(false);
  // Switching an event visits every virtual thread, which would only delay the exit.
  if (!TheBoard().jvm_exits) SetEvents(ti, JVMTI_DISABLE, mounts);
}

}  // namespace pinwatch

void pinwatch_begin_timed_call(pinwatch::NativeCall* call) noexcept {
  pinwatch::Shielded([call] { pinwatch::recorder->BeginCall(*call); });
}

void pinwatch_end_timed_call(pinwatch::NativeCall* call) noexcept {
  pinwatch::Shielded([call] { pinwatch::recorder->EndCall(*call); });
}
