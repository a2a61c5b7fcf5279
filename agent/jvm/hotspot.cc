#include "agent/jvm/hotspot.h"

#include <dlfcn.h>

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace pinwatch::hotspot {
namespace {

struct Exports {
  uint64_t state_offset;
  uint64_t os_thread_offset;
  uint64_t os_thread_id_offset;
  int in_java, in_native, blocked;
  jclass (*find_boot_class)(JNIEnv*, const char*);
  jint (*processor_count)();
};
constinit Exports exports{};

template <typename T>
T Load(const void* base, uint64_t offset = 0) {
  T value;
  std::memcpy(&value, static_cast<const char*>(base) + offset, sizeof value);
  return value;
}

class Tables {
 public:
  explicit Tables(void* library) : library_(library) {}

  bool complete() const { return complete_; }

  void* Symbol(const char* name) {
    void* address = dlsym(library_, name);
    complete_ &= address != nullptr;
    return address;
  }

  // A field has moved between a class and its base from one JDK to the next, hence the suffix.
  uint64_t FieldOffset(std::string_view type_suffix, std::string_view field) {
    const uint64_t type_at = Value("gHotSpotVMStructEntryTypeNameOffset");
    const uint64_t field_at = Value("gHotSpotVMStructEntryFieldNameOffset");
    const uint64_t offset_at = Value("gHotSpotVMStructEntryOffsetOffset");
    const uint64_t stride = Value("gHotSpotVMStructEntryArrayStride");
    for (const char* entry = Table("gHotSpotVMStructs");
         complete_ && Load<const char*>(entry, type_at) != nullptr; entry += stride) {
      if (std::string_view(Load<const char*>(entry, type_at)).ends_with(type_suffix) &&
          Load<const char*>(entry, field_at) == field) {
        return Load<uint64_t>(entry, offset_at);
      }
    }
    complete_ = false;
    return 0;
  }

  int Constant(std::string_view name) {
    const uint64_t name_at = Value("gHotSpotVMIntConstantEntryNameOffset");
    const uint64_t value_at = Value("gHotSpotVMIntConstantEntryValueOffset");
    const uint64_t stride = Value("gHotSpotVMIntConstantEntryArrayStride");
    for (const char* entry = Table("gHotSpotVMIntConstants");
         complete_ && Load<const char*>(entry, name_at) != nullptr; entry += stride) {
      if (Load<const char*>(entry, name_at) == name) return Load<int>(entry, value_at);
    }
    complete_ = false;
    return 0;
  }

 private:
  uint64_t Value(const char* name) {
    const void* address = Symbol(name);
    return address ? Load<uint64_t>(address) : 0;
  }
  const char* Table(const char* name) { return reinterpret_cast<const char*>(Value(name)); }

  void* library_;
  bool complete_ = true;
};

}  // namespace

bool Probe(JavaVM* vm) {
  Dl_info info{};
  if (dladdr(reinterpret_cast<void*>(vm->functions->GetEnv), &info) == 0) return false;
  void* library = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return false;
  Tables tables(library);
  exports = {tables.FieldOffset("JavaThread", "_thread_state"),
             tables.FieldOffset("Thread", "_osthread"),
             tables.FieldOffset("OSThread", "_thread_id"),
             tables.Constant("_thread_in_Java"),
             tables.Constant("_thread_in_native"),
             tables.Constant("_thread_blocked"),
             reinterpret_cast<decltype(exports.find_boot_class)>(
                 tables.Symbol("JVM_FindClassFromBootLoader")),
             reinterpret_cast<jint (*)()>(tables.Symbol("JVM_ActiveProcessorCount"))};
  return tables.complete();
}

ThreadState StateOf(const void* java_thread) {
  const int state = __atomic_load_n(
      reinterpret_cast<const int*>(static_cast<const char*>(java_thread) + exports.state_offset),
      __ATOMIC_ACQUIRE);
  if (state == exports.in_java) return ThreadState::kJava;
  if (state == exports.in_native) return ThreadState::kNative;
  return state == exports.blocked ? ThreadState::kBlocked : ThreadState::kVm;
}

int OsThreadId(const void* java_thread) {
  return Load<int>(Load<const void*>(java_thread, exports.os_thread_offset),
                   exports.os_thread_id_offset);
}

jclass FindBootClass(JNIEnv* jni, const char* name) { return exports.find_boot_class(jni, name); }

int ProcessorCount() { return exports.processor_count(); }

}  // namespace pinwatch::hotspot
