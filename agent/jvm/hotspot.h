// What HotSpot exports beyond JVMTI. Asking JVMTI what a thread is doing interrupts it; the table
// that HotSpot keeps for debuggers says where to read the answer with one load.
#pragma once

#include <jni.h>

namespace pinwatch::hotspot {

// Call once, before the rest. False if this JVM is not a HotSpot that exports what is needed.
bool Probe(JavaVM* vm);

enum class ThreadState { kJava, kVm, kNative, kBlocked };

// `java_thread` is the value of Thread.eetop. The caller sees to it that the thread has not ended.
ThreadState StateOf(const void* java_thread);
int OsThreadId(const void* java_thread);

// Loads without initialising, and without running Java code.
jclass FindBootClass(JNIEnv* jni, const char* name);

int ProcessorCount();

}  // namespace pinwatch::hotspot
