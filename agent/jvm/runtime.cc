#include "agent/jvm/runtime.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "agent/jvm/hotspot.h"
#include "agent/jvm/os.h"
#include "agent/jvm/reflection.h"

namespace pinwatch {
namespace {

int IntProperty(jvmtiEnv* ti, const char* name, int if_missing) {
  int value = 0;
  return absl::SimpleAtoi(SystemProperty(ti, name), &value) ? value : if_missing;
}

// Perf.highResCounter reads the clock of -Xlog's uptime, in nanoseconds on Linux.
Nanos StartedAt(Env env) {
  jclass perf = hotspot::FindBootClass(env.jni, "jdk/internal/perf/Perf");
  jmethodID get =
      perf ? env.jni->GetStaticMethodID(perf, "getPerf", "()Ljdk/internal/perf/Perf;") : nullptr;
  jobject instance = Threw(env.jni) || !get ? nullptr : StaticObject(env, perf, "instance");
  Nanos earliest = os::Now();
  // Being descheduled between the two readings can only make the result late.
  for (int attempt = 0; attempt < 3; ++attempt) {
    const Nanos uptime = CallNumber(env, instance, "highResCounter", "()J");
    earliest = std::min(earliest, os::Now() - uptime);
  }
  return earliest;
}

}  // namespace

std::string SystemProperty(jvmtiEnv* ti, const char* name) {
  JvmtiString value(ti);
  return Ok(ti->GetSystemProperty(name, value.out())) ? std::string(value.text()) : "";
}

Runtime Runtime::Probe(Env env) {
  const LocalFrame frame(env.jni);
  Runtime runtime;
  runtime.feature = IntProperty(env.ti, "java.vm.specification.version", 0);
  runtime.command = SystemProperty(env.ti, "sun.java.command");
  runtime.started_at = StartedAt(env);
  const int parallelism =
      IntProperty(env.ti, "jdk.virtualThreadScheduler.parallelism", hotspot::ProcessorCount());
  runtime.carriers = std::min(
      parallelism, IntProperty(env.ti, "jdk.virtualThreadScheduler.maxPoolSize", parallelism));

  jvmtiCapabilities has{};
  runtime.tells_monitors = Ok(env.ti->GetCapabilities(&has)) && has.can_get_owned_monitor_info &&
                           has.can_get_current_contended_monitor;
  runtime.has_thread_snapshot = runtime.feature >= 25;
  if (!runtime.tells_monitors && !runtime.has_thread_snapshot) {
    runtime.unavailable.emplace_back(
        "the owners of monitors: before JDK 25 they are told only to an agent loaded at start");
  }
  if (SystemProperty(env.ti, "jdk.trackAllThreads") == "false") {
    runtime.unavailable.emplace_back(
        "unmounted virtual threads outside executors, because of -Djdk.trackAllThreads=false");
  }
  if (!os::HasProc()) {
    runtime.unavailable.emplace_back(
        "system calls, their files, and the collector threads' CPU time: /proc is missing");
  }
  return runtime;
}

}  // namespace pinwatch
