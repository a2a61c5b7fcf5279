// The least that an agent which sees mounts can cost: it takes the events and does nothing.
#include "agent/jvm/env.h"
#include "agent/jvm/extension_events.h"

namespace {

void JNICALL Ignore(jvmtiEnv*, JNIEnv*, jthread) noexcept {}

}  // namespace

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char*, void*) {
  using pinwatch::Ok;
  jvmtiEnv* ti = nullptr;
  jvmtiCapabilities wanted{};
  wanted.can_support_virtual_threads = 1;
  if (vm->GetEnv(reinterpret_cast<void**>(&ti), JVMTI_VERSION_21) != JNI_OK ||
      !Ok(ti->AddCapabilities(&wanted))) {
    return JNI_ERR;
  }
  const auto events = pinwatch::ListenToMounts(ti, Ignore, Ignore);
  const bool on = events &&
                  Ok(ti->SetEventNotificationMode(JVMTI_ENABLE, events->mount, nullptr)) &&
                  Ok(ti->SetEventNotificationMode(JVMTI_ENABLE, events->unmount, nullptr));
  return on ? JNI_OK : JNI_ERR;
}
