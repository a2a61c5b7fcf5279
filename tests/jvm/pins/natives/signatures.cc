// The native half of Signatures.java.
#include <jni.h>
#include <unistd.h>

#include <cerrno>

namespace {

jlong JNICALL Registered(JNIEnv*, jclass, jlong micros) {
  usleep(micros);
  return -micros;
}

}  // namespace

extern "C" {

JNIEXPORT jdouble JNICALL Java_programs_Signatures_mix(JNIEnv* jni, jclass, jbyte a, jdouble b,
                                                       jshort c, jfloat d, jint e, jdouble f,
                                                       jlong g, jfloat h, jchar i, jdouble j,
                                                       jboolean k, jdouble l, jint m, jfloat n,
                                                       jlong o, jdouble p, jint q, jdouble r,
                                                       jfloat s, jstring t) {
  double sum = 0;
  const auto add = [&sum](auto... values) {
    ((sum = sum * 1.5 + static_cast<double>(values)), ...);
  };
  add(a, b, c, d, e, f, g % 1'000'003, h, i, j, k, l, m, n, o, p, q, r, s, jni->GetStringLength(t));
  return sum;
}

JNIEXPORT jfloat JNICALL Java_programs_Signatures_halve(JNIEnv*, jobject, jfloat value) {
  return value / 2;
}

JNIEXPORT void JNICALL Java_programs_Signatures_fail(JNIEnv* jni, jclass, jlong micros) {
  if (micros > 0) usleep(micros);
  jni->ThrowNew(jni->FindClass("java/lang/IllegalStateException"), "from native code");
}

JNIEXPORT void JNICALL Java_programs_Signatures_setErrno(JNIEnv*, jclass, jint value,
                                                         jlong micros) {
  if (micros > 0) usleep(micros);
  errno = value;
}

JNIEXPORT jint JNICALL Java_programs_Signatures_getErrno(JNIEnv*, jclass) { return errno; }

JNIEXPORT jint JNICALL Java_programs_Signatures_nest(JNIEnv* jni, jclass type, jint depth) {
  if (depth == 0) return 0;
  return 1 + jni->CallStaticIntMethod(type, jni->GetStaticMethodID(type, "nestAgain", "(I)I"),
                                      depth - 1);
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void*) {
  JNIEnv* jni = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_9);
  const JNINativeMethod method = {const_cast<char*>("registered"), const_cast<char*>("(J)J"),
                                  reinterpret_cast<void*>(Registered)};
  jni->RegisterNatives(jni->FindClass("programs/Signatures"), &method, 1);
  return JNI_VERSION_9;
}
}
