#include "agent/jvm/classes.h"

#include <algorithm>

#include "agent/jvm/os.h"
#include "agent/jvm/reflection.h"
#include "agent/jvm/stacks.h"
#include "agent/jvm/threads.h"

namespace pinwatch {
namespace {

bool IsInitialised(Env env, jclass type) {
  constexpr jint kNothingToWaitFor = JVMTI_CLASS_STATUS_INITIALIZED | JVMTI_CLASS_STATUS_ERROR |
                                     JVMTI_CLASS_STATUS_ARRAY | JVMTI_CLASS_STATUS_PRIMITIVE;
  jint status = 0;
  return !Ok(env.ti->GetClassStatus(type, &status)) || (status & kNothingToWaitFor) != 0;
}

// Among the classes that the loader of `method` has resolved so far.
jclass FindLoaded(Env env, jmethodID method, absl::FunctionRef<bool(jclass)> wanted) {
  jclass user = nullptr;
  jobject loader = nullptr;
  JvmtiArray<jclass> classes(env.ti);
  if (!Ok(env.ti->GetMethodDeclaringClass(method, &user)) ||
      !Ok(env.ti->GetClassLoader(user, &loader)) ||
      !Ok(env.ti->GetClassLoaderClasses(loader, classes.count_out(), classes.out()))) {
    return nullptr;
  }
  jclass found = nullptr;
  for (jclass type : classes.items()) {
    if (found == nullptr && wanted(type)) {
      found = type;
    } else {
      env.jni->DeleteLocalRef(type);
    }
  }
  return found;
}

void AddUninitialised(Env env, jclass type, std::vector<jclass>& classes) {
  if (type == nullptr || IsInitialised(env, type)) return;
  classes.push_back(type);
  AddUninitialised(env, env.jni->GetSuperclass(type), classes);
  JvmtiArray<jclass> interfaces(env.ti);
  if (!Ok(env.ti->GetImplementedInterfaces(type, interfaces.count_out(), interfaces.out()))) return;
  for (jclass interface : interfaces.items()) AddUninitialised(env, interface, classes);
}

jmethodID InitialiserOf(Env env, jclass type) {
  JvmtiArray<jmethodID> methods(env.ti);
  if (!Ok(env.ti->GetClassMethods(type, methods.count_out(), methods.out()))) return nullptr;
  for (jmethodID method : methods.items()) {
    JvmtiString name(env.ti);
    if (Ok(env.ti->GetMethodName(method, name.out(), nullptr, nullptr)) &&
        name.text() == "<clinit>") {
      return method;
    }
  }
  return nullptr;
}

}  // namespace

std::string UnloadedClassAt(Env env, jvmtiFrameInfo frame) {
  const LocalFrame locals(env.jni);
  const std::string name = InstructionOf(env, frame).class_name;
  const auto named = [&](jclass type) { return ClassName(env.ti, type) == name; };
  return name.empty() || FindLoaded(env, frame.method, named) != nullptr ? "" : name;
}

std::vector<jclass> UninitialisedClassesAt(Env env, jvmtiFrameInfo frame) {
  const Instruction instruction = InstructionOf(env, frame);
  std::vector<jclass> classes;
  if (!instruction.initialises) return classes;
  const auto awaited = [&](jclass type) {
    return !IsInitialised(env, type) && ClassName(env.ti, type) == instruction.class_name;
  };
  AddUninitialised(env, FindLoaded(env, frame.method, awaited), classes);
  return classes;
}

GlobalRef FindInitialiser(Env env, jclass type, jthread waiter, Nanos deadline) {
  jmethodID initialiser = InitialiserOf(env, type);
  GlobalRef found;
  const auto keep_looking = [&](jthread thread) {
    if (env.jni->IsSameObject(thread, waiter)) return true;
    const RawStack stack = CaptureStack(env.ti, thread);
    if (std::ranges::find(stack, initialiser, &jvmtiFrameInfo::method) == stack.end()) {
      return os::Now() < deadline;
    }
    found = GlobalRef(env.jni, thread);
    return false;
  };
  // An initialiser pins, so no unmounted thread can be in one.
  if (initialiser != nullptr && ForEachMountedThread(env, keep_looking)) {
    ForEachPlatformThread(env, keep_looking);
  }
  return found;
}

}  // namespace pinwatch
