// The JVM's strings are "modified UTF-8": a character beyond U+FFFF is two encoded surrogates, and
// NUL is two bytes.
#pragma once

#include <jni.h>

#include <string>
#include <string_view>

namespace pinwatch {

// A surrogate without its partner becomes U+FFFD.
std::string FromModifiedUtf8(std::string_view text);

// Empty for null. Cut to `max_chars`, as a thread's name may be any length.
std::string FromJava(JNIEnv* jni, jobject string, jsize max_chars = 1024);

// Null, with the exception pending, if the heap is full.
jobject ToJava(JNIEnv* jni, std::string_view utf8);

}  // namespace pinwatch
