// Reading the JDK's objects. JNI's own look-ups initialise the class, which could run the
// application's code or wait for a thread that hangs; these never do. What a JDK lacks reads as
// null or zero.
#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "agent/jvm/env.h"

namespace pinwatch {

std::string ClassName(jvmtiEnv* ti, jclass type);  // Dotted.
std::string ClassNameOf(Env env, jobject object);

// A class of the boot loader, such as "java/lang/Thread", if it has been initialised.
jclass FindInitialisedClass(Env env, const char* name);

// A field that `type` itself declares, chosen by name and signature.
jfieldID FindField(jvmtiEnv* ti, jclass type,
                   absl::FunctionRef<bool(std::string_view, std::string_view)> wanted);
jfieldID FindField(jvmtiEnv* ti, jclass type, std::string_view name);

jobject StaticObject(Env env, jclass type, std::string_view name);
jint StaticInt(Env env, jclass type, std::string_view name, jint if_missing);

// An instance field of a JDK class, looked up in the first object that has it. Thread-safe.
class Field {
 public:
  constexpr Field(std::string_view class_name, std::string_view name)
      : class_name_(class_name), name_(name) {}

  // Null unless `object` has the field.
  jfieldID Id(Env env, jobject object);

  jobject Object(Env env, jobject object);
  jint Int(Env env, jobject object);
  jlong Long(Env env, jobject object);

 private:
  std::string_view class_name_;
  std::string_view name_;
  std::atomic<jfieldID> id_ = nullptr;
  std::atomic<jclass> type_ = nullptr;  // A global reference, kept for good. Set after id_.
};

// Call a method that takes no lock of the application's, on an object of a JDK class. Not for use
// in a hook. Null, or zero, if the object is null or the call throws.
jobject CallObject(Env env, jobject object, const char* name, const char* signature);
jlong CallNumber(Env env, jobject object, const char* name, const char* signature);

// Gives each element of a java.util.Iterator a local frame of its own. `visit` returns false to
// stop, and then so does this.
bool ForEachIn(Env env, jobject iterator, absl::FunctionRef<bool(jobject)> visit);

}  // namespace pinwatch
