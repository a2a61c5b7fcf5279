#include "agent/watch/dump.h"

#include <unistd.h>

#include "absl/container/flat_hash_map.h"
#include "absl/time/clock.h"
#include "agent/jvm/deadlocks.h"
#include "agent/jvm/os.h"
#include "agent/jvm/threads.h"
#include "agent/record/json.h"
#include "agent/record/words.h"

namespace pinwatch {
namespace {

constexpr size_t kMaxRememberedStacks = 20'000;
constexpr size_t kMaxFrames = 1'024;  // As in Java's own stack traces.
constexpr Nanos kLongestSearch = 20 * kSecond;

class Dumper {
 public:
  Dumper(Env env, const Runtime& runtime, std::FILE* out)
      : env_(env),
        out_(out),
        on_jdk_21_(runtime.feature == 21),
        frames_(OriginRule({}, runtime.command), runtime.monitors_pin()),
        search_(env, runtime, frames_, os::Now() + kLongestSearch) {}

  bool Write(const Json& json) const { return std::fputs(ToLine(json).c_str(), out_) >= 0; }

  bool WriteThread(jthread thread) {
    const Inspection seen = search_.Visit(thread);
    jthread carrier = CarrierOf(env_, thread);
    const bool unmounted = seen.waiter.thread.is_virtual && carrier == nullptr;
    const KnownStack stack =
        Remember(unmounted && on_jdk_21_ ? CaptureUnmountedStack(env_.ti, thread, 2 * kMaxFrames)
                                         : CaptureStack(env_.ti, thread));
    Json line = seen.waiter.thread;
    line["type"] = "thread";
    line["stack"] = stack.id;
    line["state"] = stack.sleeps && seen.state == "timed-parked" ? "sleeping" : seen.state;
    if (seen.lock) line["lock"] = *seen.lock;
    if (carrier != nullptr) line["carrier"] = DescribeThread(env_, carrier);
    ++threads_;
    return Write(line);
  }

  void WriteEnd() {
    std::vector<Judgement> deadlocks = search_.Cycles();
    if (const auto found = search_.ThroughCarriers()) deadlocks.push_back(*found);
    for (const Judgement& found : deadlocks) {
      Write({{"type", "deadlock"}, {"explanation", found.explanation}, {"waits_for", found.chain}});
    }
    Write({{"type", "end"}, {"threads", threads_}});
  }

 private:
  struct KnownStack {
    int64_t id = 0;
    bool sleeps = false;  // JVMTI calls a sleeping virtual thread parked.
  };

  KnownStack Remember(const RawStack& stack) {
    if (stacks_.size() >= kMaxRememberedStacks) stacks_.clear();
    KnownStack& known = stacks_[HashOf(stack)];
    if (known.id != 0) return known;
    known.id = ++last_stack_id_;
    Json frames = Json::array();
    for (const auto& code : frames_.Resolve(env_, stack)) {
      known.sleeps |= code->frame.class_name == "java.lang.VirtualThread" &&
                      code->frame.method.starts_with("sleep");
      if (!code->hidden && frames.size() < kMaxFrames) frames.push_back(code->frame);
    }
    Write({{"type", "stack"}, {"id", known.id}, {"frames", std::move(frames)}});
    return known;
  }

  Env env_;
  std::FILE* out_;
  bool on_jdk_21_;
  FrameResolver frames_;
  DeadlockSearch search_;
  absl::flat_hash_map<uint64_t, KnownStack> stacks_;
  int64_t last_stack_id_ = 0;
  int64_t threads_ = 0;
};

}  // namespace

void WriteDump(Env env, const Runtime& runtime, std::FILE* out) {
  Dumper dumper(env, runtime, out);
  dumper.Write({{"type", "dump"},
                {"pid", getpid()},
                {"jdk", SystemProperty(env.ti, "java.vm.version")},
                {"time", FormatInstant(absl::Now())},
                {"unavailable", runtime.unavailable}});
  const auto write = [&](jthread thread) { return dumper.WriteThread(thread); };
  if (ForEachPlatformThread(env, write) && ForEachVirtualThread(env, write)) dumper.WriteEnd();
}

}  // namespace pinwatch
