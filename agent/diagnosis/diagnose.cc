#include "agent/diagnosis/diagnose.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace pinwatch {
namespace {

// Starts of "class.method".
constexpr std::string_view kBlockingNatives[] = {"java.io.Console.",
                                                 "java.io.File",
                                                 "java.io.RandomAccessFile.",
                                                 "java.io.UnixFileSystem.",
                                                 "java.lang.ProcessHandleImpl",
                                                 "java.lang.ProcessImpl.",
                                                 "java.net.Inet4AddressImpl.",
                                                 "java.net.Inet6AddressImpl.",
                                                 "java.nio.MappedMemoryUtils.",
                                                 "jdk.internal.loader.NativeLibraries.",
                                                 "jdk.internal.loader.RawNativeLibraries.",
                                                 "sun.nio.ch.FileChannelImpl.",
                                                 "sun.nio.ch.FileDispatcherImpl.",
                                                 "sun.nio.ch.UnixFileDispatcherImpl.read",
                                                 "sun.nio.ch.UnixFileDispatcherImpl.p",
                                                 "sun.nio.ch.UnixFileDispatcherImpl.write",
                                                 "sun.nio.ch.UnixFileDispatcherImpl.force",
                                                 "sun.nio.fs."};

constexpr size_t kMaxAlso = 4;

bool IsInvokePlumbing(const Frame& frame) {
  return frame.class_name.starts_with("java.lang.invoke.") ||
         frame.class_name.starts_with("jdk.internal.foreign.");
}

bool IsDowncall(const Frame& frame) {
  return frame.class_name.starts_with("jdk.internal.foreign.abi.DowncallStub") ||
         (frame.class_name == "jdk.internal.foreign.abi.DowncallLinker" &&
          frame.method == "invokeInterpBindings");
}

bool IsLoadClass(const Frame& frame) { return frame.method == "loadClass"; }

struct Found {
  Reason reason;
  size_t depth;
};

class StackReader {
 public:
  StackReader(const CodeStack& stack, InstructionReader instruction_at)
      : stack_(stack), instruction_at_(instruction_at) {}

  const Frame& At(size_t depth) const { return stack_[depth]->frame; }
  bool IsJdk(size_t depth) const { return stack_[depth]->origin == Origin::kJdk; }

  std::optional<size_t> Find(size_t from, absl::FunctionRef<bool(const CodeFrame&)> wanted) const {
    for (size_t depth = from; depth < stack_.size(); ++depth) {
      if (wanted(*stack_[depth])) return depth;
    }
    return std::nullopt;
  }

  // Or else the top frame: the JDK runs virtual threads of its own.
  size_t FirstOutsideJdk() const {
    return Find(0, [](const CodeFrame& f) { return f.origin != Origin::kJdk && !f.hidden; })
        .value_or(0);
  }

  bool HasJdkFrame(std::string_view class_name, std::string_view method_start) const {
    return Find(0,
                [&](const CodeFrame& f) {
                  return f.frame.class_name == class_name &&
                         f.frame.method.starts_with(method_start);
                })
        .has_value();
  }

  std::optional<size_t> Caller(size_t culprit) const {
    for (Origin origin : {Origin::kApplication, Origin::kUnknown}) {
      const auto is_line_of = [origin](const CodeFrame& f) {
        return f.origin == origin && !f.hidden && !f.frame.native;
      };
      if (const auto depth = Find(culprit, is_line_of)) return depth;
    }
    return std::nullopt;
  }

  std::optional<Found> InNative(bool asleep) const {
    if (At(0).native && !IsJdk(0)) return Found{Reason::kNativeCall, 0};
    for (size_t depth = 0; depth < stack_.size() && IsInvokePlumbing(At(depth)); ++depth) {
      if (IsDowncall(At(depth))) return Found{Reason::kNativeCall, DowncallMaker(depth)};
    }
    if (!At(0).native) return std::nullopt;
    const std::string name = absl::StrCat(At(0).class_name, ".", At(0).method);
    const bool listed = std::ranges::any_of(
        kBlockingNatives, [&](std::string_view start) { return name.starts_with(start); });
    if (listed || asleep) return Found{Reason::kJdkIo, FirstOutsideJdk()};
    return std::nullopt;
  }

  // The VM takes a loader's lock itself, under a frame that enters no monitor.
  bool VmLocksLoader() const { return !IsLoadClass(At(0)) && !instruction_at_(0).enters_monitor; }

  // Whatever beneath the top frame forbids an unmount, nearest first.
  void AddFramesThatPin(std::vector<Found>& found, std::optional<size_t>& needs_class) const {
    for (size_t depth = 0; depth < stack_.size(); ++depth) {
      const Frame& frame = At(depth);
      if (stack_[depth]->holds_monitor) found.push_back({Reason::kMonitor, depth});
      if (frame.method == "<clinit>") found.push_back({Reason::kClassInit, depth});
      if (IsDowncall(frame)) found.push_back({Reason::kNativeFrame, DowncallMaker(depth)});
      if (depth > 0 && frame.native && CallsBackOnItsOwnAccount(depth)) {
        found.push_back({Reason::kNativeFrame, depth});
      }
      if (IsLoadClass(frame) && CalledByVm(depth)) {
        found.push_back({Reason::kClassLoad, OutermostLoader(depth)});
        if (!needs_class) needs_class = depth + 1;
      }
    }
  }

 private:
  size_t DowncallMaker(size_t stub) const {
    return Find(stub, [](const CodeFrame& f) { return !f.hidden && !IsInvokePlumbing(f.frame); })
        .value_or(stub);
  }

  // The JDK's natives that load or initialise a class are part of that cause, not another.
  bool CallsBackOnItsOwnAccount(size_t depth) const {
    if (!IsJdk(depth)) return true;
    return At(depth).class_name != "jdk.internal.vm.Continuation" && !IsLoadClass(At(depth - 1)) &&
           At(depth - 1).method != "<clinit>";
  }

  bool CalledByVm(size_t depth) const {
    const size_t below = depth + 1;
    if (below == stack_.size() || IsLoadClass(At(below))) return false;
    if (At(below).native) return true;
    const Instruction instruction = instruction_at_(below);
    return instruction.member != "loadClass" &&
           instruction.class_name != "java.lang.invoke.MethodHandle";
  }

  size_t OutermostLoader(size_t called_by_vm) const {
    for (size_t depth = called_by_vm + 1; depth-- > 0;) {
      if (At(depth).native && depth > 0) break;  // Above it is the load of another class.
      if (IsLoadClass(At(depth)) && !IsJdk(depth)) return depth;
    }
    return called_by_vm;
  }

  const CodeStack& stack_;
  InstructionReader instruction_at_;
};

Operation OperationOf(Activity activity, const StackReader& stack) {
  switch (activity) {
    case Activity::kParked:
      if (stack.HasJdkFrame("java.lang.VirtualThread", "sleep")) return Operation::kSleep;
      return stack.HasJdkFrame("sun.nio.ch.Poller", "poll") ? Operation::kSocket : Operation::kPark;
    case Activity::kEnteringMonitor:
    case Activity::kEnteringLoaderMonitor:
      return Operation::kMonitorEnter;
    case Activity::kWaiting:
      return Operation::kWait;
    case Activity::kYielding:
      return Operation::kYield;
    case Activity::kWaitingForClass:
      return Operation::kClassInitWait;
    case Activity::kInNative:
    case Activity::kAsleepInNative:
      break;
  }
  return Operation::kNative;
}

bool IsAboutClasses(const Found& found) {
  return found.reason == Reason::kClassInit || found.reason == Reason::kClassLoad;
}

// Puts the cause to mend first, and leaves out monitors and I/O that are only the JDK's way of
// doing something else on the list.
void Rank(std::vector<Found>& found, const StackReader& stack) {
  const auto outer = std::ranges::find_if(found, [&](const Found& cause) {
    return cause.reason != Reason::kMonitor && cause.reason != Reason::kJdkIo;
  });
  if (outer != found.end() && IsAboutClasses(*outer)) {
    const size_t depth = outer->depth;
    std::erase_if(found, [&](const Found& cause) {
      return (cause.reason == Reason::kJdkIo && cause.depth > depth) ||
             (cause.reason == Reason::kMonitor && cause.depth <= depth &&
              (stack.IsJdk(cause.depth) || IsLoadClass(stack.At(cause.depth))));
    });
  }
  if (found.front().reason == Reason::kJdkIo) {
    const size_t depth = found.front().depth;
    std::erase_if(found, [depth](const Found& cause) {
      return cause.reason == Reason::kMonitor && cause.depth < depth;
    });
  }
}

}  // namespace

bool IsClassInitialisingNative(const Frame& frame) {
  return frame.native && (frame.method == "forName0" || frame.method == "ensureClassInitialized0" ||
                          frame.method == "allocateInstance" || frame.method == "newInstance0");
}

std::optional<Diagnosis> Diagnose(const CodeStack& frames, Activity activity, bool monitors_pin,
                                  InstructionReader instruction_at) {
  if (frames.empty()) return std::nullopt;
  const StackReader stack(frames, instruction_at);
  Diagnosis diagnosis;
  diagnosis.operation = OperationOf(activity, stack);
  const size_t user_of_top = stack.At(0).native ? stack.FirstOutsideJdk() : 0;

  std::vector<Found> found;
  if (diagnosis.operation == Operation::kNative) {
    const auto native = stack.InNative(activity == Activity::kAsleepInNative);
    if (!native) return std::nullopt;
    found.push_back(*native);
  } else if (stack.At(0).native && !stack.IsJdk(0)) {
    found.push_back({Reason::kNativeCall, 0});  // JNI's MonitorEnter.
  } else if (activity == Activity::kWaitingForClass) {
    found.push_back({Reason::kClassInit, user_of_top});
    if (!stack.At(0).native) diagnosis.class_name = instruction_at(0).class_name;
  } else if (activity == Activity::kEnteringLoaderMonitor && stack.VmLocksLoader()) {
    found.push_back({Reason::kClassLoad, user_of_top});
    diagnosis.needs_class_depth = 0;
  } else if (activity == Activity::kParked) {
    // A carrier also parks on its own behalf, as when JDK 21 sets a timer for the virtual thread.
    if (!stack.HasJdkFrame("java.lang.VirtualThread", "parkOnCarrierThread")) return std::nullopt;
  } else if (diagnosis.operation == Operation::kMonitorEnter && monitors_pin) {
    found.push_back({Reason::kMonitor, user_of_top});
  }
  stack.AddFramesThatPin(found, diagnosis.needs_class_depth);

  const bool linking = stack.HasJdkFrame("java.lang.invoke.MethodHandleNatives", "link");
  if (found.empty()) {
    // From JDK 24 on, a monitor's events come whether or not the thread unmounted.
    const bool certain = activity == Activity::kParked || activity == Activity::kYielding;
    if (!certain && !monitors_pin && !linking) return std::nullopt;
    found.push_back(
        {activity == Activity::kWaiting && monitors_pin ? Reason::kMonitor : Reason::kOther,
         stack.FirstOutsideJdk()});
  }
  diagnosis.warmup = linking || std::ranges::any_of(found, IsAboutClasses);
  Rank(found, stack);

  const Found first = found.front();
  diagnosis.culprit_depth = first.depth;
  diagnosis.caller_depth = stack.Caller(first.depth);
  diagnosis.site = {first.reason, stack.At(first.depth)};
  if (diagnosis.caller_depth) diagnosis.site.caller = stack.At(*diagnosis.caller_depth);
  if (first.reason == Reason::kClassInit && activity != Activity::kWaitingForClass) {
    diagnosis.class_name = stack.At(first.depth).class_name;
  }
  for (const Found& further : found) {
    const Cause cause{further.reason, stack.At(further.depth)};
    const auto same = [&](const Cause& c) {
      return c.reason == cause.reason && c.culprit == cause.culprit;
    };
    const bool is_first = further.depth == first.depth && (further.reason == first.reason ||
                                                           further.reason == Reason::kNativeFrame);
    if (!is_first && diagnosis.also.size() < kMaxAlso &&
        std::ranges::none_of(diagnosis.also, same)) {
      diagnosis.also.push_back(cause);
    }
  }
  return diagnosis;
}

}  // namespace pinwatch
