// The JVM's two interfaces, and owners for what they hand out.
#pragma once

#include <jvmti.h>

#include <string>
#include <string_view>
#include <utility>

#include "absl/types/span.h"

namespace pinwatch {

// Valid on one thread.
struct Env {
  jvmtiEnv* ti = nullptr;
  JNIEnv* jni = nullptr;
};

// Memory that a JVMTI function allocates for its result.
template <typename T>
class JvmtiArray {
 public:
  explicit JvmtiArray(jvmtiEnv* ti) : ti_(ti) {}
  JvmtiArray(const JvmtiArray&) = delete;
  JvmtiArray& operator=(const JvmtiArray&) = delete;
  ~JvmtiArray() {
    if (data_ != nullptr) ti_->Deallocate(reinterpret_cast<unsigned char*>(data_));
  }

  T** out() { return &data_; }
  jint* count_out() { return &count_; }
  absl::Span<const T> items() const { return {data_, data_ ? static_cast<size_t>(count_) : 0}; }
  std::string_view text() const { return data_ ? data_ : ""; }

 private:
  jvmtiEnv* ti_;
  T* data_ = nullptr;
  jint count_ = 0;
};
using JvmtiString = JvmtiArray<char>;

// Frees the local references made in its scope. The functions in this folder leave theirs to the
// caller's frame.
class LocalFrame {
 public:
  explicit LocalFrame(JNIEnv* jni) : jni_(jni), pushed_(jni->PushLocalFrame(kCapacity) == JNI_OK) {}
  LocalFrame(const LocalFrame&) = delete;
  LocalFrame& operator=(const LocalFrame&) = delete;
  ~LocalFrame() {
    if (pushed_) jni_->PopLocalFrame(nullptr);
  }

 private:
  static constexpr jint kCapacity = 32;
  JNIEnv* jni_;
  bool pushed_;
};

// May be destroyed on any thread that is attached to the JVM.
class GlobalRef {
 public:
  GlobalRef() = default;
  GlobalRef(JNIEnv* jni, jobject object) {
    if (object != nullptr && jni->GetJavaVM(&vm_) == JNI_OK) object_ = jni->NewGlobalRef(object);
  }
  GlobalRef(GlobalRef&& other) noexcept { *this = std::move(other); }
  GlobalRef& operator=(GlobalRef&& other) noexcept {
    std::swap(vm_, other.vm_);
    std::swap(object_, other.object_);
    return *this;
  }
  ~GlobalRef() {
    JNIEnv* jni = nullptr;
    if (object_ != nullptr &&
        vm_->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_9) == JNI_OK) {
      jni->DeleteGlobalRef(object_);
    }
  }

  jobject get() const { return object_; }

 private:
  JavaVM* vm_ = nullptr;
  jobject object_ = nullptr;
};

constexpr bool Ok(jvmtiError error) { return error == JVMTI_ERROR_NONE; }

// Clears an exception that one of our own calls raised, and says whether there was one.
inline bool Threw(JNIEnv* jni) {
  if (!jni->ExceptionCheck()) return false;
  jni->ExceptionClear();
  return true;
}

}  // namespace pinwatch
