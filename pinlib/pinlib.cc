// The native half of PinLib.java.
#include <jni.h>

#include <chrono>
#include <ctime>
#include <thread>

namespace {

jlong ThreadCpuMicros() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000 + time.tv_nsec / 1'000;
}

}  // namespace

extern "C" {

JNIEXPORT void JNICALL Java_pinwatch_pinlib_PinLib_callBack(JNIEnv* jni, jclass, jobject task) {
  jmethodID run = jni->GetMethodID(jni->GetObjectClass(task), "run", "()V");
  if (run != nullptr) jni->CallVoidMethod(task, run);
}

JNIEXPORT void JNICALL Java_pinwatch_pinlib_PinLib_block(JNIEnv*, jclass, jlong micros) {
  std::this_thread::sleep_for(std::chrono::microseconds(micros));
}

JNIEXPORT void JNICALL Java_pinwatch_pinlib_PinLib_compute(JNIEnv*, jclass, jlong micros) {
  const jlong end = ThreadCpuMicros() + micros;
  while (ThreadCpuMicros() < end) {
  }
}

JNIEXPORT void JNICALL Java_pinwatch_pinlib_PinLib_nothing(JNIEnv*, jclass) {}
}
