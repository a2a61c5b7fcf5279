#include "agent/watch/finding.h"

#include "absl/hash/hash.h"
#include "agent/diagnosis/advice.h"

namespace pinwatch {

FindingPtr Findings::For(Env env, RawStack stack, Activity activity) {
  const std::pair key(HashOf(stack), activity);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  if (known_.size() >= kMaxFindings) known_.clear();
  return known_[key] = Make(env, std::move(stack), activity);
}

FindingPtr Findings::Make(Env env, RawStack stack, Activity activity) {
  if (activity == Activity::kEnteringMonitor || activity == Activity::kEnteringLoaderMonitor) {
    StepBackToMonitorEnter(env.ti, stack);
  }
  const CodeStack frames = frames_.Resolve(env, stack);
  const std::optional<Diagnosis> diagnosis =
      Diagnose(frames, activity, runtime_.monitors_pin(),
               [&](size_t depth) { return InstructionOf(env, stack[depth]); });
  if (!diagnosis) return nullptr;
  const size_t culprit = diagnosis->culprit_depth;
  auto finding = std::make_shared<Finding>(
      Finding{*diagnosis, absl::Hash<SiteKey>()(diagnosis->site),
              ShownStack(frames, {culprit, diagnosis->caller_depth.value_or(culprit)}),
              Advise(*diagnosis, runtime_.feature), natives_.IndexOf(stack[culprit].method)});
  if (diagnosis->needs_class_depth) finding->needs_class = stack[*diagnosis->needs_class_depth];
  return finding;
}

}  // namespace pinwatch
