#include "agent/bridge.h"

#include "absl/strings/str_cat.h"
#include "agent/agent.h"
#include "agent/bridge_class.h"
#include "agent/hooks/hooks.h"
#include "agent/jvm/hotspot.h"
#include "agent/jvm/strings.h"
#include "agent/record/text.h"
#include "agent/record/words.h"

namespace pinwatch {
namespace {

constexpr char kBridgeName[] = "pinwatch/agent/Bridge";

Env EnvOf(JNIEnv* jni) { return {TheBoard().ti, jni}; }

// Runs `action`, and raises its failure as a Java exception.
template <typename T>
T OrThrow(JNIEnv* jni, absl::FunctionRef<absl::StatusOr<T>()> action) noexcept {
  std::string cause;
  try {
    const absl::StatusOr<T> result = action();
    if (result.ok()) return *result;
    cause = result.status().message();
  } catch (const std::exception& fault) {
    cause = fault.what();
  }
  if (jclass type = jni->FindClass("java/lang/IllegalStateException"))
    jni->ThrowNew(type, cause.c_str());
  return {};
}

// Null, with an exception pending, if the heap is full.
jobjectArray ToJavaRows(JNIEnv* jni, const std::vector<Windows::Row>& rows) {
  jclass string = jni->FindClass("java/lang/String");
  jclass strings = string ? jni->FindClass("[Ljava/lang/String;") : nullptr;
  jobjectArray table = strings ? jni->NewObjectArray(std::ssize(rows), strings, nullptr) : nullptr;
  for (jsize r = 0; table != nullptr && r < std::ssize(rows); ++r) {
    const LocalFrame frame(jni);
    const Pin& pin = rows[r].pin;
    const std::string cells[] = {std::string(Name(pin.site.reason)),
                                 FormatFrame(*pin.site.culprit),
                                 pin.site.caller ? FormatFrame(*pin.site.caller) : "",
                                 absl::StrCat(pin.duration_ns),
                                 absl::StrCat(rows[r].count),
                                 pin.warmup ? "true" : "false",
                                 absl::StrCat(pin.thread.id),
                                 pin.thread.name,
                                 ToText(pin)};
    jobjectArray row = jni->NewObjectArray(std::ssize(cells), string, nullptr);
    if (row == nullptr) return nullptr;
    for (jsize c = 0; c < std::ssize(cells); ++c) {
      jobject cell = ToJava(jni, cells[c]);
      if (cell == nullptr) return nullptr;
      jni->SetObjectArrayElement(row, c, cell);
    }
    jni->SetObjectArrayElement(table, r, row);
  }
  return table;
}

jlong JNICALL OpenWindow(JNIEnv* jni, jclass) {
  return OrThrow<int64_t>(jni, [jni] { return Agent::Instance().OpenWindow(jni); });
}

jobjectArray JNICALL CloseWindow(JNIEnv* jni, jclass, jlong token) {
  return OrThrow<jobjectArray>(jni, [jni, token]() -> absl::StatusOr<jobjectArray> {
    const auto rows = Agent::Instance().CloseWindow(token);
    if (!rows.ok()) return rows.status();
    return ToJavaRows(jni, *rows);
  });
}

jboolean JNICALL TakeRequest(JNIEnv* jni, jclass, jbyteArray bytes) {
  return OrThrow<bool>(jni, [jni, bytes] {
    std::string options(jni->GetArrayLength(bytes), '\0');
    jni->GetByteArrayRegion(bytes, 0, std::ssize(options),
                            reinterpret_cast<jbyte*>(options.data()));
    return Agent::Instance().Serve(jni, options);
  });
}

jboolean JNICALL HookParkFromBootClass(JNIEnv* jni, jclass) { return HookPark(EnvOf(jni)); }

template <typename Function>
JNINativeMethod Native(const char* name, const char* signature, Function* function) {
  return {const_cast<char*>(name), const_cast<char*>(signature), reinterpret_cast<void*>(function)};
}

}  // namespace

jclass FindBridge(JNIEnv* jni) {
  jclass bridge = hotspot::FindBootClass(jni, kBridgeName);
  return Threw(jni) ? nullptr : bridge;
}

absl::Status InstallBridge(JNIEnv* jni) {
  const LocalFrame frame(jni);
  const JNINativeMethod natives[] = {Native("openWindow", "()J", OpenWindow),
                                     Native("closeWindow", "(J)[[Ljava/lang/String;", CloseWindow),
                                     Native("request", "([B)Z", TakeRequest),
                                     Native("hookPark", "()Z", HookParkFromBootClass)};
  jclass bridge =
      jni->DefineClass(kBridgeName, nullptr, reinterpret_cast<const jbyte*>(kBridgeClass.data()),
                       std::ssize(kBridgeClass));
  const bool bound =
      bridge != nullptr && jni->RegisterNatives(bridge, natives, std::ssize(natives)) == JNI_OK;
  jmethodID install =
      Threw(jni) || !bound ? nullptr : jni->GetStaticMethodID(bridge, "install", "()Z");
  const bool hooked =
      !Threw(jni) && install != nullptr && jni->CallStaticBooleanMethod(bridge, install);
  if (Threw(jni) || !hooked)
    return absl::UnavailableError("it would not let Unsafe.park be hooked");
  return absl::OkStatus();
}

bool ForwardRequest(JNIEnv* jni, jclass bridge, std::string_view options) {
  jmethodID request = jni->GetStaticMethodID(bridge, "request", "([B)Z");
  jbyteArray bytes = Threw(jni) ? nullptr : jni->NewByteArray(std::ssize(options));
  if (Threw(jni) || bytes == nullptr) return false;
  jni->SetByteArrayRegion(bytes, 0, std::ssize(options),
                          reinterpret_cast<const jbyte*>(options.data()));
  const bool done = jni->CallStaticBooleanMethod(bridge, request, bytes);
  return !Threw(jni) && done;
}

}  // namespace pinwatch
