#include "agent/jvm/stacks.h"

#include "absl/hash/hash.h"
#include "absl/strings/match.h"
#include "agent/jvm/reflection.h"
#include "agent/jvm/strings.h"

namespace pinwatch {
namespace {

constexpr jint kSynchronized = 0x20;
constexpr jint kNative = 0x100;

constinit Field protection_domain("java.lang.Class", "protectionDomain");
constinit Field code_source("java.security.ProtectionDomain", "codesource");
constinit Field source_location("java.security.CodeSource", "location");
constinit Field url_path("java.net.URL", "path");

class Bytecode {
 public:
  Bytecode(jvmtiEnv* ti, jmethodID method) : bytes_(ti) {
    ok_ = Ok(ti->GetBytecodes(method, bytes_.count_out(), bytes_.out()));
  }
  Bytes bytes() const { return ok_ ? bytes_.items() : Bytes(); }

 private:
  JvmtiArray<unsigned char> bytes_;
  bool ok_;
};

jint ModifiersOf(jvmtiEnv* ti, jmethodID method) {
  jint modifiers = 0;
  return Ok(ti->GetMethodModifiers(method, &modifiers)) ? modifiers : 0;
}

int LineOf(jvmtiEnv* ti, jvmtiFrameInfo frame) {
  JvmtiArray<jvmtiLineNumberEntry> table(ti);
  if (!Ok(ti->GetLineNumberTable(frame.method, table.count_out(), table.out()))) return -1;
  const jlocation location = std::max<jlocation>(frame.location, 0);
  jvmtiLineNumberEntry best{-1, -1};
  for (const jvmtiLineNumberEntry& entry : table.items()) {
    if (entry.start_location <= location && entry.start_location > best.start_location)
      best = entry;
  }
  return best.line_number;
}

std::string LocationOf(Env env, jclass type) {
  // A field from JDK 25 on, a native method before.
  jobject domain =
      protection_domain.Id(env, type)
          ? protection_domain.Object(env, type)
          : CallObject(env, type, "getProtectionDomain0", "()Ljava/security/ProtectionDomain;");
  jobject url = source_location.Object(env, code_source.Object(env, domain));
  return FromJava(env.jni, url_path.Object(env, url));
}

bool IsHidden(const Frame& frame) {
  const std::string& name = frame.class_name;
  return absl::StrContains(name, '/') || name == "jdk.internal.vm.Continuation" ||
         name.starts_with("java.lang.VirtualThread$VThreadContinuation") ||
         (name.starts_with("java.lang.invoke.") && name.ends_with("$Holder")) ||
         (name == "java.lang.Thread" && frame.method == "runWith");
}

}  // namespace

RawStack CaptureStack(jvmtiEnv* ti, jthread thread) {
  constexpr jint kFirstGuess = 256;
  constexpr jint kDeepest = 1 << 20;
  for (jint room = kFirstGuess;; room *= 8) {
    const auto frames = std::make_unique_for_overwrite<jvmtiFrameInfo[]>(room);
    jint count = 0;
    if (!Ok(ti->GetStackTrace(thread, 0, room, frames.get(), &count))) return {};
    if (count < room || room >= kDeepest) return {frames.get(), frames.get() + count};
  }
}

RawStack CaptureUnmountedStack(jvmtiEnv* ti, jthread thread, jint max_frames) {
  JvmtiArray<jvmtiStackInfo> infos(ti);
  if (!Ok(ti->GetThreadListStackTraces(1, &thread, max_frames, infos.out()))) return {};
  const jvmtiStackInfo& info = **infos.out();
  return {info.frame_buffer, info.frame_buffer + info.frame_count};
}

uint64_t HashOf(const RawStack& stack) {
  static_assert(std::has_unique_object_representations_v<jvmtiFrameInfo>);
  return absl::Hash<std::string_view>()(
      {reinterpret_cast<const char*>(stack.data()), stack.size() * sizeof(jvmtiFrameInfo)});
}

bool HasJdkLoader(Env env, jclass type) {
  jobject loader = nullptr;
  return !Ok(env.ti->GetClassLoader(type, &loader)) || loader == nullptr ||
         ClassNameOf(env, loader) == "jdk.internal.loader.ClassLoaders$PlatformClassLoader";
}

Instruction InstructionOf(Env env, jvmtiFrameInfo frame) {
  const LocalFrame locals(env.jni);
  jclass type = nullptr;
  jint entries = 0;
  JvmtiArray<unsigned char> pool(env.ti);
  if (!Ok(env.ti->GetMethodDeclaringClass(frame.method, &type)) ||
      !Ok(env.ti->GetConstantPool(type, &entries, pool.count_out(), pool.out()))) {
    return {};
  }
  Instruction instruction =
      InstructionAt(Bytecode(env.ti, frame.method).bytes(), frame.location, pool.items());
  instruction.class_name = FromModifiedUtf8(instruction.class_name);
  instruction.enters_monitor |=
      frame.location <= 0 && (ModifiersOf(env.ti, frame.method) & kSynchronized) != 0;
  return instruction;
}

void StepBackToMonitorEnter(jvmtiEnv* ti, RawStack& stack) {
  if (stack.empty()) return;
  jvmtiFrameInfo& top = stack.front();
  top.location = StepBackToMonitorEnter(Bytecode(ti, top.method).bytes(), top.location);
}

CodeStack FrameResolver::Resolve(Env env, const RawStack& stack) {
  CodeStack resolved;
  resolved.reserve(stack.size());
  for (const jvmtiFrameInfo& raw : stack) {
    if (frames_.size() >= kMaxFrames) frames_.clear();
    std::shared_ptr<const CodeFrame>& known = frames_[{raw.method, raw.location}];
    if (known == nullptr) known = std::make_shared<const CodeFrame>(Describe(env, raw));
    resolved.push_back(known);
  }
  return resolved;
}

CodeFrame FrameResolver::Describe(Env env, jvmtiFrameInfo raw) const {
  const LocalFrame locals(env.jni);
  // The reference to the class keeps it loaded for the rest of this function.
  jclass type = nullptr;
  JvmtiString name(env.ti);
  if (!Ok(env.ti->GetMethodDeclaringClass(raw.method, &type)) ||
      !Ok(env.ti->GetMethodName(raw.method, name.out(), nullptr, nullptr))) {
    return {{"(unloaded class)", "(unknown)", "", -1, raw.location < 0}, Origin::kLibrary};
  }
  JvmtiString file(env.ti);
  const bool has_file = Ok(env.ti->GetSourceFileName(type, file.out()));
  const jint modifiers = ModifiersOf(env.ti, raw.method);
  CodeFrame code{{ClassName(env.ti, type), FromModifiedUtf8(name.text()),
                  has_file ? FromModifiedUtf8(file.text()) : "", LineOf(env.ti, raw),
                  (modifiers & kNative) != 0}};
  const bool jdk_loader = HasJdkLoader(env, type);
  code.origin =
      origins_.Of(code.frame.class_name, jdk_loader, jdk_loader ? "" : LocationOf(env, type));
  code.hidden = IsHidden(code.frame);
  code.holds_monitor = monitors_pin_ && ((modifiers & kSynchronized) != 0 ||
                                         InsideSynchronizedBlock(
                                             Bytecode(env.ti, raw.method).bytes(), raw.location));
  return code;
}

}  // namespace pinwatch
