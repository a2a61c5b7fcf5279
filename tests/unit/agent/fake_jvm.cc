#include "tests/unit/agent/fake_jvm.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace pinwatch::testing {
namespace {

FakeClass& ClassNamed(const std::string& name) {
  static auto& classes = *[] {
    auto* all = new std::map<std::string, FakeClass>{
        {"thread", {"Ljava/lang/Thread;", nullptr, {"tid", "eetop", "cont"}}},
        {"virtual", {"Ljava/lang/VirtualThread;", nullptr, {"carrierThread", "state"}}},
        {"continuation", {"Ljdk/internal/vm/Continuation;", nullptr, {"target"}}},
        {"task", {"Ljava/lang/VirtualThread$1;", nullptr, {"vthread"}}},
        {"shop", {"Lapp/Shop;"}}};
    all->at("virtual").super = &all->at("thread");
    return all;
  }();
  return classes.at(name);
}

FakeObject& Object(jobject handle) { return *reinterpret_cast<FakeObject*>(handle); }
FakeClass& Class(jclass handle) { return *reinterpret_cast<FakeClass*>(handle); }
jclass Handle(FakeClass* type) { return reinterpret_cast<jclass>(type); }

intptr_t Read(jobject object, jfieldID field) {
  const auto found = Object(object).fields.find(reinterpret_cast<const char*>(field));
  return found == Object(object).fields.end() ? 0 : found->second;
}

template <typename T>
T* Allocate(const std::vector<T>& items, jint* count = nullptr) {
  ++FakeJvm::Get().unfreed;
  if (count != nullptr) *count = static_cast<jint>(items.size());
  auto* memory =
      static_cast<T*>(calloc(items.size() + 1, sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
  std::ranges::copy(items, memory);
  return memory;
}

char* Allocate(std::string_view text) {
  return Allocate(std::vector<char>(text.begin(), text.end()));
}

// Makes a JVMTI function of a lambda that takes its arguments and cannot fail.
template <typename Body, typename... Arguments>
void Provide(jvmtiError(JNICALL*& function)(jvmtiEnv*, Arguments...), Body) {
  function = [](jvmtiEnv*, Arguments... arguments) {
    if (++FakeJvm::Get().calls == FakeJvm::Get().failing_call) return JVMTI_ERROR_OUT_OF_MEMORY;
    Body()(arguments...);
    return JVMTI_ERROR_NONE;
  };
}

jvmtiError SetEventMode(jvmtiEnv*, jvmtiEventMode, jvmtiEvent, jthread, ...) {
  return ++FakeJvm::Get().calls == FakeJvm::Get().failing_call ? JVMTI_ERROR_INTERNAL
                                                               : JVMTI_ERROR_NONE;
}

jvmtiInterface_1_ JvmtiFunctions() {
  jvmtiInterface_1_ f{};
  f.Deallocate = [](jvmtiEnv*, unsigned char* memory) {
    FakeJvm::Get().unfreed -= memory != nullptr;
    free(memory);
    return JVMTI_ERROR_NONE;
  };
  f.SetEventNotificationMode = SetEventMode;
  Provide(f.GetPotentialCapabilities, [](auto*) {});
  Provide(f.AddCapabilities, [](auto*) {});
  Provide(f.GetExtensionEvents, [](jint* count, jvmtiExtensionEventInfo** events) {
    *events = Allocate<jvmtiExtensionEventInfo>(
        {{1, Allocate("com.sun.hotspot.events.VirtualThreadMount"), Allocate("")},
         {2, Allocate("com.sun.hotspot.events.VirtualThreadUnmount"), Allocate("")}},
        count);
  });
  Provide(f.SetExtensionEventCallback, [](jint index, jvmtiExtensionEvent callback) {
    (index == 1 ? FakeJvm::Get().on_mount : FakeJvm::Get().on_unmount) =
        reinterpret_cast<MountCallback>(reinterpret_cast<void (*)()>(callback));
  });
  Provide(f.GetAllThreads,
          [](jint* count, jthread** threads) { *threads = Allocate<jthread>({}, count); });
  Provide(f.GetObjectHashCode, [](jobject, jint* hash) { *hash = 1; });
  Provide(f.GetObjectMonitorUsage, [](jobject, jvmtiMonitorUsage* usage) { *usage = {}; });
  Provide(f.GetThreadState,
          [](jthread, jint* state) { *state = JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER; });
  Provide(f.GetClassSignature,
          [](jclass type, char** name, char**) { *name = Allocate(Class(type).signature); });
  Provide(f.GetClassFields, [](jclass type, jint* count, jfieldID** fields) {
    *fields = reinterpret_cast<jfieldID*>(const_cast<char**>(Allocate(Class(type).fields, count)));
  });
  Provide(f.GetFieldName, [](jclass, jfieldID field, char** name, char** signature, char**) {
    *name = Allocate(reinterpret_cast<const char*>(field));
    *signature = Allocate("Ljava/lang/VirtualThread;");
  });
  Provide(f.GetStackTrace, [](jthread, jint, jint, jvmtiFrameInfo* frames, jint* count) {
    frames[0] = {reinterpret_cast<jmethodID>(1), 0};
    *count = 1;
  });
  Provide(f.GetMethodDeclaringClass,
          [](jmethodID, jclass* type) { *type = Handle(&ClassNamed("shop")); });
  Provide(f.GetClassLoader, [](jclass, jobject* loader) { *loader = nullptr; });
  Provide(f.GetMethodName,
          [](jmethodID, char** name, char**, char**) { *name = Allocate("checkout"); });
  Provide(f.GetMethodModifiers, [](jmethodID, jint* modifiers) { *modifiers = 0; });
  Provide(f.GetSourceFileName, [](jclass, char** name) { *name = Allocate("Shop.java"); });
  Provide(f.GetLineNumberTable, [](jmethodID, jint* count, jvmtiLineNumberEntry** lines) {
    *lines = Allocate<jvmtiLineNumberEntry>({{0, 12}}, count);
  });
  Provide(f.GetBytecodes, [](jmethodID, jint* count, unsigned char** code) {
    *code = Allocate<unsigned char>({0xc2}, count);
  });
  return f;
}

JNINativeInterface_ JniFunctions() {
  JNINativeInterface_ f{};
  f.PushLocalFrame = [](JNIEnv*, jint) { return ++FakeJvm::Get().open_frames, JNI_OK; };
  f.PopLocalFrame = [](JNIEnv*, jobject result) { return --FakeJvm::Get().open_frames, result; };
  f.ExceptionCheck = [](JNIEnv*) -> jboolean { return JNI_FALSE; };
  f.NewGlobalRef = [](JNIEnv*, jobject object) { return object; };
  f.GetJavaVM = [](JNIEnv*, JavaVM** vm) {
    static const JNIInvokeInterface_ functions{
        .GetEnv = [](JavaVM*, void**, jint) { return JNI_EDETACHED; }};
    static JavaVM the_vm{&functions};
    *vm = &the_vm;
    return JNI_OK;
  };
  f.GetObjectClass = [](JNIEnv*, jobject object) { return Handle(Object(object).type); };
  f.GetSuperclass = [](JNIEnv*, jclass type) { return Handle(Class(type).super); };
  f.IsInstanceOf = [](JNIEnv*, jobject object, jclass type) -> jboolean {
    return Object(object).type == &Class(type) || Object(object).type->super == &Class(type);
  };
  f.GetIntField = [](JNIEnv*, jobject o, jfieldID field) {
    return static_cast<jint>(Read(o, field));
  };
  f.GetLongField = [](JNIEnv*, jobject o, jfieldID field) -> jlong { return Read(o, field); };
  f.GetObjectField = [](JNIEnv*, jobject o, jfieldID field) {
    return reinterpret_cast<jobject>(Read(o, field));
  };
  return f;
}

}  // namespace

FakeCarrier::FakeCarrier() {
  const auto address = [](const void* pointer) { return reinterpret_cast<intptr_t>(pointer); };
  platform = {&ClassNamed("thread"),
              {{"tid", 1}, {"eetop", address(&java_thread)}, {"cont", address(&continuation)}}};
  mounted = {&ClassNamed("virtual"), {{"tid", 2}, {"carrierThread", address(&platform)}}};
  continuation = {&ClassNamed("continuation"), {{"target", address(&task)}}};
  task = {&ClassNamed("task"), {{"vthread", address(&mounted)}}};
}

FakeJvm& FakeJvm::Get() {
  static FakeJvm jvm;
  return jvm;
}

Env FakeJvm::env() {
  static const jvmtiInterface_1_ jvmti_functions = JvmtiFunctions();
  static const JNINativeInterface_ jni_functions = JniFunctions();
  static jvmtiEnv ti{&jvmti_functions};
  static JNIEnv jni{&jni_functions};
  return {&ti, &jni};
}

}  // namespace pinwatch::testing
