#include "agent/jvm/extension_events.h"

#include "agent/jvm/env.h"

namespace pinwatch {
namespace {

// The caller owns every part of the description.
void Free(jvmtiEnv* ti, const jvmtiExtensionEventInfo& event) {
  const auto free = [ti](void* memory) { ti->Deallocate(static_cast<unsigned char*>(memory)); };
  for (const jvmtiParamInfo& parameter : absl::MakeSpan(event.params, event.param_count)) {
    free(parameter.name);
  }
  free(event.params);
  free(event.short_description);
  free(event.id);
}

}  // namespace

std::optional<MountEvents> ListenToMounts(jvmtiEnv* ti, MountCallback on_mount,
                                          MountCallback on_unmount) {
  JvmtiArray<jvmtiExtensionEventInfo> offered(ti);
  if (!Ok(ti->GetExtensionEvents(offered.count_out(), offered.out()))) return std::nullopt;
  MountEvents events;
  int found = 0;
  for (const jvmtiExtensionEventInfo& event : offered.items()) {
    const auto listen = [&](std::string_view id, MountCallback callback, jvmtiEvent& number) {
      if (event.id != id) return;
      number = static_cast<jvmtiEvent>(event.extension_event_index);
      found += Ok(ti->SetExtensionEventCallback(
          event.extension_event_index,
          reinterpret_cast<jvmtiExtensionEvent>(reinterpret_cast<void (*)()>(callback))));
    };
    listen("com.sun.hotspot.events.VirtualThreadMount", on_mount, events.mount);
    listen("com.sun.hotspot.events.VirtualThreadUnmount", on_unmount, events.unmount);
    Free(ti, event);
  }
  return found == 2 ? std::optional(events) : std::nullopt;
}

}  // namespace pinwatch
