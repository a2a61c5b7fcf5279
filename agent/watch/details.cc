#include "agent/watch/details.h"

#include "agent/jvm/classes.h"
#include "agent/jvm/inspector.h"
#include "agent/jvm/os.h"
#include "agent/jvm/threads.h"

namespace pinwatch {

void DetailFinder::Inspect(Env env, const Lane& lane, Part& part) {
  const Finding& finding = *part.finding;
  const Operation operation = finding.diagnosis.operation;
  part.inspected = true;
  if (operation == Operation::kNative)
    os::AddSystemCall(lane.carrier->identity().os_tid, part.detail);

  const Nanos start = os::Now();
  allowance_ = std::min(allowance_ + (start - std::exchange(allowance_at_, start)) / kShareOfTime,
                        kMaxAllowance);
  if (allowance_ <= 0) return;
  const LocalFrame frame(env.jni);
  if (finding.diagnosis.site.reason == Reason::kClassLoad && finding.needs_class &&
      part.detail.class_name.empty()) {
    part.detail.class_name = UnloadedClassAt(env, *finding.needs_class);
  }
  const bool has_holder = operation == Operation::kPark || operation == Operation::kMonitorEnter ||
                          operation == Operation::kSocket;
  if (jthread thread = has_holder ? MountedOn(env, lane.carrier->thread()) : nullptr) {
    const Inspection seen =
        Inspector(env, runtime_, frames_, start + kLongestSearch).Inspect(thread);
    if (lane.carrier->slot().hold.get() == lane.hold->id()) {
      if (seen.lock) part.lock = seen.lock;
      if (seen.socket >= 0) os::AddDescriptor(seen.socket, part.detail);
    }
  }
  allowance_ -= os::Now() - start;
}

}  // namespace pinwatch
