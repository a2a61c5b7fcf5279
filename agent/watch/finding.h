// Diagnoses of stacks, remembered, so that a pin that repeats costs one hash.
#pragma once

#include <memory>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "agent/diagnosis/diagnose.h"
#include "agent/diagnosis/shown_stack.h"
#include "agent/hooks/natives.h"
#include "agent/jvm/runtime.h"
#include "agent/jvm/stacks.h"

namespace pinwatch {

struct Finding {
  Diagnosis diagnosis;
  uint64_t site_hash = 0;
  ShownStack stack;
  std::string_view advice;
  int native = -1;  // The index of the culprit's thunk, if it has one.
  std::optional<jvmtiFrameInfo> needs_class;

  // Whether the trampoline counts the calls that make up such a pin.
  bool counted_by_thunk() const {
    return native >= 0 && diagnosis.site.reason == Reason::kNativeCall;
  }
};
using FindingPtr = std::shared_ptr<const Finding>;

class Findings {
 public:
  Findings(const Runtime& runtime, FrameResolver& frames, const Natives& natives)
      : runtime_(runtime), frames_(frames), natives_(natives) {}

  // Null if the thread is not pinned.
  FindingPtr For(Env env, RawStack stack, Activity activity);

 private:
  static constexpr size_t kMaxFindings = 2'000;

  FindingPtr Make(Env env, RawStack stack, Activity activity);

  const Runtime& runtime_;
  FrameResolver& frames_;
  const Natives& natives_;
  absl::flat_hash_map<std::pair<uint64_t, Activity>, FindingPtr> known_;
};

}  // namespace pinwatch
