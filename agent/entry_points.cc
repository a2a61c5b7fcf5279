// All that libpinwatch.so exports.
#include <jvmti.h>

#include "absl/strings/str_cat.h"
#include "agent/agent.h"
#include "agent/answer.h"
#include "agent/bridge.h"

namespace pinwatch {
namespace {

JNIEnv* JniOf(JavaVM* vm) {
  JNIEnv* jni = nullptr;
  return vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_9) == JNI_OK ? jni : nullptr;
}

// Sees to it that the JVM has an agent: this copy, or one that was there first.
absl::StatusOr<jclass> Join(JavaVM* vm, JNIEnv* jni) {
  absl::Status status = absl::UnavailableError("it is not a HotSpot JVM");
  if (jni != nullptr && hotspot::Probe(vm)) {
    status = FindBridge(jni) != nullptr ? absl::OkStatus() : Agent::Instance().JoinLate(vm, jni);
  }
  if (status.ok()) return FindBridge(jni);
  return absl::UnavailableError(absl::StrCat("this JVM cannot be watched: ", status.message()));
}

}  // namespace
}  // namespace pinwatch

using pinwatch::Complain;

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* text, void*) try {
  absl::StatusOr<pinwatch::Options> options = pinwatch::ParseOptions(text ? text : "");
  if (!options.ok()) {
    // Returning an error would have the JVM add lines of its own, on standard output.
    Complain(options.status().message());
    _exit(EXIT_FAILURE);
  }
  pinwatch::Agent::Instance().Load(vm, *std::move(options));
  return JNI_OK;
} catch (const std::exception& fault) {
  Complain(fault.what());
  return JNI_OK;
}

extern "C" JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* text, void*) try {
  const std::string_view request = text ? text : "";
  const absl::StatusOr<pinwatch::Options> options = pinwatch::ParseOptions(request);
  if (!options.ok()) {
    Complain(options.status().message());
    return JNI_EINVAL;
  }
  JNIEnv* jni = pinwatch::JniOf(vm);
  const absl::StatusOr<jclass> bridge = pinwatch::Join(vm, jni);
  if (!bridge.ok()) {
    pinwatch::Answer(*options).Refuse(bridge.status().message());
    return JNI_ERR;
  }
  const pinwatch::LocalFrame frame(jni);
  const bool done = pinwatch::ForwardRequest(jni, *bridge, request);
  jni->DeleteLocalRef(*bridge);
  return done ? JNI_OK : JNI_ERR;
} catch (const std::exception& fault) {
  Complain(fault.what());
  return JNI_ERR;
}

// For System.load, which is how pinwatch-junit brings the agent in.
extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void*) try {
  JNIEnv* jni = pinwatch::JniOf(vm);
  const absl::Status status = pinwatch::Join(vm, jni).status();
  if (jclass error = status.ok() || jni == nullptr
                         ? nullptr
                         : jni->FindClass("java/lang/UnsatisfiedLinkError")) {
    jni->ThrowNew(error, std::string(status.message()).c_str());
  }
  return JNI_VERSION_9;
} catch (const std::exception&) {
  return JNI_ERR;
}
