// One watch, from its `start` record to its final summary. Used by the watchdog's thread alone.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "agent/hooks/board.h"
#include "agent/log/log.h"
#include "agent/watch/details.h"
#include "agent/watch/ledger.h"
#include "agent/watch/sampler.h"
#include "agent/watch/starvation.h"

namespace pinwatch {

class Watch {
 public:
  Watch(Board& board, Runtime runtime, Options options, Log log);

  Nanos tick() const { return tick_; }
  const std::string& run() const { return log_.run(); }

  // Reads the slots and the queue. False if every carrier has been idle since the last time.
  bool Tick(Env env);

  // When the `duration` option ends the watch.
  Nanos deadline() const;

  // Writes what is unfinished and the final summary, and waits a moment for the log.
  void Finish(Env env);

  Status CurrentStatus(Env env);

  absl::StatusOr<int64_t> OpenWindow();
  absl::StatusOr<std::vector<Windows::Row>> CloseWindow(int64_t token);

 private:
  Lane& LaneOf(Env env, const std::shared_ptr<CarrierThread>& carrier);
  void PollMount(Env env, Lane& lane);
  bool ReadSlot(Lane& lane);
  void AddStretch(Env env, Stretch stretch);
  bool HoldIsOver(Env env, const Lane& lane) const;
  void FollowHold(Env env, Lane& lane);
  void EnterHold(Lane& lane, uint64_t id);
  void CloseHold(Lane& lane, const Part* unfinished = nullptr);
  std::vector<int64_t> UntimedCalls() const;
  void TimeNextCalls();
  std::map<std::string, int64_t> Drops() const;
  int64_t Dropped() const;
  void Summarise(bool final);

  Board& board_;
  const Runtime runtime_;
  const Options options_;
  const Nanos tick_;
  Log log_;

  FrameResolver frames_;
  Findings findings_;
  Sampler sampler_;
  DetailFinder details_;
  Ledger ledger_;
  StarvationWatch starvation_;
  std::vector<Lane> lanes_;

  const Nanos started_;
  Nanos now_;
  int carriers_;
  Nanos carrier_ns_ = 0;
  Nanos summarised_at_;
  std::array<int64_t, 3> summarised_{};  // Pins, their time, and drops.

  // The board's counters go on from one watch to the next.
  const std::vector<int64_t> untimed_before_;
  const int64_t dropped_before_;
  const Nanos paused_before_;
};

}  // namespace pinwatch
