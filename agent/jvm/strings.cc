#include "agent/jvm/strings.h"

#include <algorithm>
#include <cstring>

namespace pinwatch {
namespace {

constexpr size_t kSurrogateSize = 3;

// The ten bits of the surrogate at the start of `text` whose second byte begins with `kind`.
int SurrogateBits(std::string_view text, int kind) {
  if (text.size() < kSurrogateSize || text[0] != '\xed' || (text[1] & 0xf0) != kind) return -1;
  return (text[1] & 0x0f) << 6 | (text[2] & 0x3f);
}

}  // namespace

std::string FromModifiedUtf8(std::string_view text) {
  constexpr int kHigh = 0xa0;
  constexpr int kLow = 0xb0;
  std::string utf8;
  utf8.reserve(text.size());
  while (!text.empty()) {
    const int high = SurrogateBits(text, kHigh);
    const int low = high < 0 ? -1 : SurrogateBits(text.substr(kSurrogateSize), kLow);
    size_t taken = 1;
    if (low >= 0) {
      const int code = 0x10000 + (high << 10 | low);
      utf8 += static_cast<char>(0xf0 | code >> 18);
      for (int shift : {12, 6, 0}) utf8 += static_cast<char>(0x80 | (code >> shift & 0x3f));
      taken = 2 * kSurrogateSize;
    } else if (high >= 0 || SurrogateBits(text, kLow) >= 0) {
      utf8 += "\ufffd";
      taken = kSurrogateSize;
    } else if (text.starts_with("\xc0\x80")) {
      utf8 += '\0';
      taken = 2;
    } else {
      utf8 += text.front();
    }
    text.remove_prefix(taken);
  }
  return utf8;
}

std::string FromJava(JNIEnv* jni, jobject object, jsize max_chars) {
  if (object == nullptr) return "";
  auto* const string = static_cast<jstring>(object);
  const jsize length = std::min(jni->GetStringLength(string), max_chars);
  std::string buffer(3 * static_cast<size_t>(length) + 1, '\0');
  jni->GetStringUTFRegion(string, 0, length, buffer.data());
  buffer.resize(std::strlen(buffer.data()));
  return FromModifiedUtf8(buffer);
}

jobject ToJava(JNIEnv* jni, std::string_view utf8) {
  const auto size = static_cast<jsize>(utf8.size());
  jbyteArray bytes = jni->NewByteArray(size);
  if (bytes == nullptr) return nullptr;
  jni->SetByteArrayRegion(bytes, 0, size, reinterpret_cast<const jbyte*>(utf8.data()));
  jstring charset = jni->NewStringUTF("UTF-8");
  if (charset == nullptr) return nullptr;
  jclass string = jni->GetObjectClass(charset);
  return jni->NewObject(string, jni->GetMethodID(string, "<init>", "([BLjava/lang/String;)V"),
                        bytes, charset);
}

}  // namespace pinwatch
