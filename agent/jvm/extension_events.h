// HotSpot's own events for the mount and unmount of a virtual thread.
#pragma once

#include <jvmti.h>

#include <optional>

namespace pinwatch {

struct MountEvents {
  jvmtiEvent mount{};
  jvmtiEvent unmount{};
};

using MountCallback = void(JNICALL*)(jvmtiEnv*, JNIEnv*, jthread);

// Sets the callbacks; the events stay off until SetEventNotificationMode turns them on.
std::optional<MountEvents> ListenToMounts(jvmtiEnv* ti, MountCallback on_mount,
                                          MountCallback on_unmount);

}  // namespace pinwatch
