#include "agent/jvm/reflection.h"

#include <algorithm>

#include "absl/strings/strip.h"
#include "agent/jvm/hotspot.h"
#include "agent/jvm/strings.h"

namespace pinwatch {
namespace {

jmethodID FindMethod(Env env, jobject object, const char* name, const char* signature) {
  if (object == nullptr) return nullptr;
  jmethodID method = env.jni->GetMethodID(env.jni->GetObjectClass(object), name, signature);
  return Threw(env.jni) ? nullptr : method;
}

}  // namespace

std::string ClassName(jvmtiEnv* ti, jclass type) {
  JvmtiString signature(ti);
  if (!Ok(ti->GetClassSignature(type, signature.out(), nullptr))) return "";
  std::string_view inner = signature.text();
  if (absl::ConsumePrefix(&inner, "L")) absl::ConsumeSuffix(&inner, ";");
  std::string name = FromModifiedUtf8(inner);
  // The signature of a hidden class has a dot where its name has a slash.
  for (char& c : name) c = c == '/' ? '.' : c == '.' ? '/' : c;
  return name;
}

std::string ClassNameOf(Env env, jobject object) {
  return ClassName(env.ti, env.jni->GetObjectClass(object));
}

jclass FindInitialisedClass(Env env, const char* name) {
  jclass type = hotspot::FindBootClass(env.jni, name);
  jint status = 0;
  if (Threw(env.jni) || type == nullptr || !Ok(env.ti->GetClassStatus(type, &status)))
    return nullptr;
  return (status & JVMTI_CLASS_STATUS_INITIALIZED) != 0 ? type : nullptr;
}

jfieldID FindField(jvmtiEnv* ti, jclass type,
                   absl::FunctionRef<bool(std::string_view, std::string_view)> wanted) {
  JvmtiArray<jfieldID> fields(ti);
  if (type == nullptr || !Ok(ti->GetClassFields(type, fields.count_out(), fields.out()))) {
    return nullptr;
  }
  for (jfieldID field : fields.items()) {
    JvmtiString name(ti);
    JvmtiString signature(ti);
    if (Ok(ti->GetFieldName(type, field, name.out(), signature.out(), nullptr)) &&
        wanted(name.text(), signature.text())) {
      return field;
    }
  }
  return nullptr;
}

jfieldID FindField(jvmtiEnv* ti, jclass type, std::string_view name) {
  return FindField(ti, type, [name](std::string_view n, std::string_view) { return n == name; });
}

jobject StaticObject(Env env, jclass type, std::string_view name) {
  jfieldID field = FindField(env.ti, type, name);
  return field ? env.jni->GetStaticObjectField(type, field) : nullptr;
}

jint StaticInt(Env env, jclass type, std::string_view name, jint if_missing) {
  jfieldID field = FindField(env.ti, type, name);
  return field ? env.jni->GetStaticIntField(type, field) : if_missing;
}

jfieldID Field::Id(Env env, jobject object) {
  if (object == nullptr) return nullptr;
  if (jclass type = type_.load(std::memory_order_acquire)) {
    return env.jni->IsInstanceOf(object, type) ? id_.load(std::memory_order_relaxed) : nullptr;
  }
  const LocalFrame frame(env.jni);
  for (jclass type = env.jni->GetObjectClass(object); type; type = env.jni->GetSuperclass(type)) {
    if (ClassName(env.ti, type) != class_name_) continue;
    jfieldID id = FindField(env.ti, type, name_);
    if (id == nullptr) break;
    id_.store(id, std::memory_order_relaxed);
    type_.store(static_cast<jclass>(env.jni->NewGlobalRef(type)), std::memory_order_release);
    return id;
  }
  return nullptr;
}

jobject Field::Object(Env env, jobject object) {
  jfieldID id = Id(env, object);
  return id ? env.jni->GetObjectField(object, id) : nullptr;
}

jint Field::Int(Env env, jobject object) {
  jfieldID id = Id(env, object);
  return id ? env.jni->GetIntField(object, id) : 0;
}

jlong Field::Long(Env env, jobject object) {
  jfieldID id = Id(env, object);
  return id ? env.jni->GetLongField(object, id) : 0;
}

jobject CallObject(Env env, jobject object, const char* name, const char* signature) {
  jmethodID method = FindMethod(env, object, name, signature);
  jobject result = method ? env.jni->CallObjectMethod(object, method) : nullptr;
  return Threw(env.jni) ? nullptr : result;
}

jlong CallNumber(Env env, jobject object, const char* name, const char* signature) {
  jmethodID method = FindMethod(env, object, name, signature);
  if (method == nullptr) return 0;
  const jlong result = std::string_view(signature) == "()J"
                           ? env.jni->CallLongMethod(object, method)
                           : env.jni->CallIntMethod(object, method);
  return Threw(env.jni) ? 0 : result;
}

bool ForEachIn(Env env, jobject iterator, absl::FunctionRef<bool(jobject)> visit) {
  jmethodID has_next = FindMethod(env, iterator, "hasNext", "()Z");
  jmethodID next = FindMethod(env, iterator, "next", "()Ljava/lang/Object;");
  if (has_next == nullptr || next == nullptr) return false;
  while (true) {
    const LocalFrame frame(env.jni);
    const bool more = env.jni->CallBooleanMethod(iterator, has_next);
    if (Threw(env.jni)) return false;
    if (!more) return true;
    jobject element = env.jni->CallObjectMethod(iterator, next);
    if (Threw(env.jni) || !visit(element)) return false;
  }
}

}  // namespace pinwatch
