// Notices when no virtual thread can get a carrier, and works out why.
#pragma once

#include <optional>

#include "absl/types/span.h"
#include "agent/diagnosis/waits_for.h"
#include "agent/hooks/pauses.h"
#include "agent/jvm/runtime.h"
#include "agent/watch/lane.h"
#include "agent/watch/ledger.h"

namespace pinwatch {

class StarvationWatch {
 public:
  StarvationWatch(const Options& options, const Runtime& runtime, const PauseClock& pauses,
                  FrameResolver& frames, Ledger& ledger)
      : options_(options), runtime_(runtime), pauses_(pauses), frames_(frames), ledger_(ledger) {}

  // `progress` says that some hold has ended, otherwise than by a yield, since the last call.
  void Update(Env env, absl::Span<Lane> lanes, bool progress, Nanos now);

  // The watch ends; a starvation may not have.
  void Finish(Env env, absl::Span<Lane> lanes, Nanos now);

  // How things stand, starving or not.
  Judgement Judge(Env env, absl::Span<Lane> lanes, Nanos now);

  int64_t queued() const { return spell_ ? spell_->record.queued : 0; }

  // A pin that has not grown for this long is no longer what keeps its carrier.
  static constexpr Nanos kRecently = 50 * kMillisecond;

 private:
  struct Spell {
    Nanos start = 0;
    Nanos end = 0;
    Nanos paused_at_start = 0;
    TimeSpent time;
    bool judged = false;
    Progress progress;
    Starvation record;
  };

  WaitGraph Look(Env env, absl::Span<Lane> lanes, Nanos now);
  void Explain(Env env, absl::Span<Lane> lanes, Nanos now);
  void Write(bool ongoing);

  const Options& options_;
  const Runtime& runtime_;
  const PauseClock& pauses_;
  FrameResolver& frames_;
  Ledger& ledger_;
  std::optional<Spell> spell_;
};

}  // namespace pinwatch
