// The natives of faults.Natives and faults.Plugin.
#include <jni.h>
#include <unistd.h>

#include <thread>

namespace {

jint Nap(JNIEnv* /*env*/, jclass /*plugin*/, jint micros) {
  usleep(micros);
  return micros;
}

}  // namespace

extern "C" {

JNIEXPORT jint JNICALL Java_faults_Plugin_nap(JNIEnv* env, jclass plugin, jint micros) {
  return Nap(env, plugin, micros);
}

JNIEXPORT void JNICALL Java_faults_Natives_registerNap(JNIEnv* env, jclass /*natives*/,
                                                       jclass plugin) {
  char name[] = "nap";
  char signature[] = "(I)I";
  const JNINativeMethod nap = {name, signature, reinterpret_cast<void*>(&Nap)};
  env->RegisterNatives(plugin, &nap, 1);
}

JNIEXPORT void JNICALL Java_faults_Natives_napAndThrow(JNIEnv* env, jclass natives, jint micros,
                                                       jthrowable thrown) {
  Nap(env, natives, micros);
  env->Throw(thrown);
}

// Leaves a call's outcome unchecked, which is allowed where no other call follows.
JNIEXPORT void JNICALL Java_faults_Natives_callFromNativeThread(JNIEnv* env, jclass /*natives*/) {
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  std::thread([vm] {
    JNIEnv* own = nullptr;
    vm->AttachCurrentThread(reinterpret_cast<void**>(&own), nullptr);
    jclass type = own->FindClass("java/lang/Thread");
    own->CallStaticVoidMethod(type, own->GetStaticMethodID(type, "yield", "()V"));
    vm->DetachCurrentThread();
  }).join();
}

}  // extern "C"
