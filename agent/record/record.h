// What the agent has to say, as plain data. docs/records.md describes each field for users.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/time/time.h"

namespace pinwatch {

inline constexpr int kSchema = 1;

using Nanos = int64_t;
inline constexpr Nanos kMicrosecond = 1'000;
inline constexpr Nanos kMillisecond = 1'000'000;
inline constexpr Nanos kSecond = 1'000'000'000;

enum class Reason { kNativeFrame, kNativeCall, kClassInit, kClassLoad, kMonitor, kJdkIo, kOther };
inline constexpr std::array<std::string_view, 7> kReasonNames = {
    "native-frame", "native-call", "class-init", "class-load", "monitor", "jdk-io", "other"};

enum class Operation {
  kSleep,
  kPark,
  kMonitorEnter,
  kWait,
  kSocket,
  kYield,
  kClassInitWait,
  kNative
};
inline constexpr std::array<std::string_view, 8> kOperationNames = {
    "sleep", "park", "monitor-enter", "wait", "socket", "yield", "class-init-wait", "native"};

enum class Verdict { kOk, kDeadlock, kPinned, kBusy };
inline constexpr std::array<std::string_view, 4> kVerdictNames = {"ok", "deadlock", "pinned",
                                                                  "busy"};

constexpr std::string_view Name(Reason reason) { return kReasonNames[static_cast<int>(reason)]; }
constexpr std::string_view Name(Operation op) { return kOperationNames[static_cast<int>(op)]; }
constexpr std::string_view Name(Verdict v) { return kVerdictNames[static_cast<int>(v)]; }

struct ThreadRef {
  int64_t id = 0;
  std::string name;
  bool is_virtual = false;

  bool operator==(const ThreadRef&) const = default;
};

struct Carrier {
  ThreadRef thread;
  int os_tid = 0;
};

struct Frame {
  std::string class_name;  // Dotted.
  std::string method;
  std::string file;  // Empty where unknown.
  int line = -1;     // Negative where unknown.
  bool native = false;
  int omitted_above = 0;  // In a stack cut to size: the frames left out just above this one.

  // Equal frames are the same place in the code, wherever they stand in a stack.
  bool operator==(const Frame& other) const {
    return line == other.line && method == other.method && class_name == other.class_name;
  }
  template <typename H>
  friend H AbslHashValue(H hash, const Frame& frame) {
    return H::combine(std::move(hash), frame.class_name, frame.method, frame.line);
  }
};
using Stack = std::vector<Frame>;  // Top first.

struct Cause {
  Reason reason = Reason::kOther;
  Frame culprit;
};

struct Lock {
  std::string class_name;
  std::optional<ThreadRef> owner;
};

// Each is empty where unknown.
struct Detail {
  std::string class_name;
  std::string library;
  std::string syscall;
  std::string file;
  std::string socket;
};

struct SiteKey {
  Reason reason = Reason::kOther;
  std::optional<Frame> culprit;  // Absent only in the site that gathers a full table's overflow.
  std::optional<Frame> caller;

  bool operator==(const SiteKey&) const = default;
  template <typename H>
  friend H AbslHashValue(H hash, const SiteKey& key) {
    return H::combine(std::move(hash), key.reason, key.culprit, key.caller);
  }
};

// What pins, busy holds and starvations share.
struct Episode {
  int64_t id = 0;
  bool ongoing = false;
  absl::Time time;
  Nanos start_ns = 0;  // JVM uptime.
  Nanos end_ns = 0;    // Later than start_ns + duration_ns where the stretches have gaps.
  Nanos duration_ns = 0;
  Nanos paused_ns = 0;  // The part of duration_ns in which the collector had stopped the JVM.
};

struct Pin : Episode {
  Nanos cpu_ns = 0;
  SiteKey site;
  std::vector<Cause> also;
  Operation operation = Operation::kPark;
  bool warmup = false;  // Under one-off class loading, initialisation or linking.
  ThreadRef thread;
  Carrier carrier;
  Stack stack;
  std::optional<Lock> lock;
  Detail detail;
  std::string advice;
};

struct Busy : Episode {
  Nanos cpu_ns = 0;
  ThreadRef thread;
  Carrier carrier;
  Stack stack;
};

enum class ResourceKind { kCarrier, kMonitor, kLock, kFreeLock, kClassInit, kClassLoad, kPoller };
inline constexpr std::array<std::string_view, 7> kResourceKindNames = {
    "carrier", "monitor", "lock", "free-lock", "class-init", "class-load", "poller"};
constexpr std::string_view Name(ResourceKind k) { return kResourceKindNames[static_cast<int>(k)]; }

struct WaitEdge {
  ThreadRef thread;
  ResourceKind kind = ResourceKind::kLock;
  std::string resource;             // Such as "monitor java.lang.Object@1b6d3586".
  std::optional<ThreadRef> holder;  // Of a free lock: the thread whose turn it is.
  bool timed = false;
};

struct Starvation : Episode {
  Verdict verdict = Verdict::kPinned;
  std::string explanation;
  std::vector<int64_t> pins;
  int64_t queued = 0;
  int carriers = 0;
  int spare_carriers = 0;
  std::vector<WaitEdge> waits_for;
};

struct Start {
  int pid = 0;
  std::string jdk;
  std::string java_home;
  absl::Time time;
  Nanos start_ns = 0;
  int carriers = 0;
  bool watching = true;
  std::vector<std::pair<std::string, std::string>> options;  // As a user would write them.
  Nanos threshold_ns = 0;
  std::vector<std::string> unavailable;
};

// Upper bounds of a site's histogram; a last bucket takes what is longer.
inline constexpr std::array<Nanos, 19> kBucketBounds = {10 * kMicrosecond,  100 * kMicrosecond,
                                                        200 * kMicrosecond, 500 * kMicrosecond,
                                                        kMillisecond,       2 * kMillisecond,
                                                        5 * kMillisecond,   10 * kMillisecond,
                                                        20 * kMillisecond,  50 * kMillisecond,
                                                        100 * kMillisecond, 200 * kMillisecond,
                                                        500 * kMillisecond, kSecond,
                                                        2 * kSecond,        5 * kSecond,
                                                        10 * kSecond,       30 * kSecond,
                                                        60 * kSecond};

constexpr size_t BucketOf(Nanos duration) {
  size_t bucket = 0;
  while (bucket < kBucketBounds.size() && duration > kBucketBounds[bucket]) ++bucket;
  return bucket;
}

struct Site {
  SiteKey key;
  int64_t count = 0;
  Nanos total_ns = 0;
  Nanos max_ns = 0;
  bool estimated = false;
  bool warmup = false;
  std::array<int64_t, kBucketBounds.size() + 1> buckets{};  // Adds up to count.
  std::string advice;
};

struct CpuTimes {
  Nanos process_ns = 0;
  Nanos gc_ns = 0;
  Nanos agent_ns = 0;
};

struct Summary {
  absl::Time time;
  Nanos end_ns = 0;
  bool final = false;
  int64_t pins = 0;
  Nanos pinned_ns = 0;
  Nanos carrier_ns = 0;  // Carriers times the time watched.
  Nanos paused_ns = 0;
  int64_t dropped = 0;                   // The sum of `drops`.
  std::map<std::string, int64_t> drops;  // By what was lost.
  int64_t thinned = 0;                   // Pins over the threshold that are counted, not recorded.
  int64_t unwrapped_natives = 0;
  std::vector<Site> sites;  // Costliest first.
  CpuTimes cpu;
};

using Record = std::variant<Start, Pin, Busy, Starvation, Summary>;

// The answer to `pinwatch why`.
struct Status {
  Verdict verdict = Verdict::kOk;
  std::string explanation;
  int carriers = 0;
  int64_t queued = 0;
  std::vector<Pin> pins;
  std::vector<Busy> busy;
  std::vector<WaitEdge> waits_for;
  std::vector<std::string> unavailable;
};

}  // namespace pinwatch
