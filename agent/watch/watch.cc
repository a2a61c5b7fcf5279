#include "agent/watch/watch.h"

#include <algorithm>
#include <limits>

#include "absl/time/clock.h"
#include "agent/hooks/stack_budget.h"
#include "agent/jvm/os.h"
#include "agent/jvm/threads.h"

namespace pinwatch {
namespace {

constexpr Nanos kSummaryPeriod = 10 * kSecond;
constexpr Nanos kLongestBrief = 500 * kMicrosecond;
constexpr absl::Duration kLogPatience = absl::Seconds(1);
constexpr uint64_t kFailedYieldsInASpin = 20;  // In one tick.

// Four samples to the shortest thing that gets a record.
Nanos TickFor(const Options& options) {
  return std::clamp(std::min(options.threshold_ns, options.stall_ns) / 4, kMillisecond,
                    5 * kMillisecond);
}

}  // namespace

Watch::Watch(Board& board, Runtime runtime, Options options, Log log)
    : board_(board),
      runtime_(std::move(runtime)),
      options_(std::move(options)),
      tick_(TickFor(options_)),
      log_(std::move(log)),
      frames_(OriginRule(options_.app_prefixes, runtime_.command), runtime_.monitors_pin()),
      findings_(runtime_, frames_, board.natives),
      sampler_(board, findings_, frames_, tick_),
      details_(runtime_, frames_),
      ledger_(options_, runtime_.started_at, board.natives,
              [this](const Record& r) { log_.Write(r); }),
      starvation_(options_, runtime_, board.pauses, frames_, ledger_),
      started_(os::Now()),
      now_(started_),
      carriers_(runtime_.carriers),
      summarised_at_(started_),
      untimed_before_(UntimedCalls()),
      dropped_before_(board.stretches.dropped()),
      paused_before_(board.pauses.Read(started_)) {
  // Stretches that are put down to the wrong site can then never add up to a record.
  board.brief = std::min(kLongestBrief, options_.threshold_ns / StackBudget::kMostInARow);
  TimeNextCalls();
}

Nanos Watch::deadline() const {
  return options_.duration_ns > 0 ? started_ + options_.duration_ns
                                  : std::numeric_limits<Nanos>::max();
}

Lane& Watch::LaneOf(Env env, const std::shared_ptr<CarrierThread>& carrier) {
  const auto found = std::ranges::find(lanes_, carrier, &Lane::carrier);
  if (found != lanes_.end()) return *found;
  Lane& lane =
      lanes_.emplace_back(Lane{carrier, LoadOfScheduler(env, carrier->thread()).parallelism});
  lane.sample.at = now_ - tick_;
  lane.sample.cpu = os::ThreadCpu(carrier->identity().os_tid);
  lane.sample.paused = board_.pauses.Read(now_);
  lane.sample.look_again = true;
  if (lane.parallelism > 0) carriers_ = lane.parallelism;
  return lane;
}

// Stands in for the mount events. A thread that left and came back between two ticks seems to stay.
void Watch::PollMount(Env env, Lane& lane) {
  const LocalFrame frame(env.jni);
  const int64_t thread = ThreadId(env, MountedOn(env, lane.carrier->thread()));
  Slot& slot = lane.carrier->slot();
  if (std::exchange(lane.polled_thread, thread) != thread) {
    slot.hold.add(1);
    slot.turns.add(1);
  }
  slot.mounted.set(thread != 0);
}

// True if a thread has had its turn.
bool Watch::ReadSlot(Lane& lane) {
  Slot& slot = lane.carrier->slot();
  lane.ended = lane.carrier->ended();
  const uint64_t hold = slot.hold.get();
  const uint64_t failed_yields = slot.failed_yields.get();
  const uint64_t turns = slot.turns.get();
  lane.mounted = slot.mounted.get();
  lane.moved = hold != lane.hold_id || failed_yields != lane.failed_yields;
  lane.spinning =
      hold == lane.hold_id && failed_yields - lane.failed_yields >= kFailedYieldsInASpin;
  lane.hold_id = hold;
  lane.failed_yields = failed_yields;
  return std::exchange(lane.turns, turns) != turns;
}

void Watch::CloseHold(Lane& lane, const Part* unfinished) {
  if (lane.hold) ledger_.Close(*lane.hold, lane.carrier->identity(), now_, unfinished);
  lane.hold.reset();
}

void Watch::EnterHold(Lane& lane, uint64_t id) {
  if (lane.hold && lane.hold->id() == id) return;
  CloseHold(lane);
  lane.hold.emplace(id);
}

void Watch::AddStretch(Env env, Stretch stretch) {
  Lane& lane = LaneOf(env, stretch.carrier);
  EnterHold(lane, stretch.hold);
  FindingPtr& sampled = lane.hook_samples[static_cast<size_t>(stretch.blocking)];
  const FindingPtr finding =
      stretch.like_sample
          ? sampled
          : findings_.For(env, std::move(stretch.stack), Sampler::ActivityOf(stretch.blocking));
  if (stretch.sample) sampled = finding;
  if (finding && finding->native >= 0 && !finding->counted_by_thunk()) {
    // Only a marked call can be taken off the count of native calls when it blocks in a callback.
    lane.carrier->slot().counters[finding->native].mark_from.set(NativeCounter::kAlwaysMark);
  }
  const bool calls_back = sampler_.CallsBack(stretch.native);
  lane.hold->AddStretch(finding, std::move(stretch), calls_back, tick_);
}

// A slot that reads unmounted may be in the middle of an unmount that will fail.
bool Watch::HoldIsOver(Env env, const Lane& lane) const {
  if (lane.ended) return true;
  if (lane.mounted || lane.spinning || !lane.hold) return false;
  const LocalFrame frame(env.jni);
  return MountedOn(env, lane.carrier->thread()) == nullptr;
}

void Watch::FollowHold(Env env, Lane& lane) {
  // A stretch may have come from a hold that began after the slot was read.
  if (lane.hold && lane.hold->id() > lane.hold_id && !lane.ended) return;
  if (lane.over) return CloseHold(lane);
  if (!lane.mounted && !lane.spinning && !lane.hold) return;
  EnterHold(lane, lane.hold_id);
  if (Part* part = sampler_.Take(env, lane, now_);
      part != nullptr && !part->inspected && part->finding == lane.sample.finding &&
      part->total().wall + tick_ >= options_.threshold_ns && !board_.pauses.paused()) {
    details_.Inspect(env, lane, *part);
  }
  if (lane.sample.kind == Sample::Kind::kBusy && ledger_.WantsBusyStack(*lane.hold, now_)) {
    sampler_.TakeBusyStack(env, lane);
  }
  ledger_.Update(*lane.hold, lane.carrier->identity(), now_);
}

bool Watch::Tick(Env env) {
  const Nanos now = os::Now();
  carrier_ns_ += carriers_ * (now - std::exchange(now_, now));
  for (const std::shared_ptr<CarrierThread>& carrier : board_.carriers.Live()) LaneOf(env, carrier);

  // Slots before the queue: then every stretch of a hold that is seen to have ended is in hand.
  bool progress = false;
  for (Lane& lane : lanes_) {
    if (!options_.mounts) PollMount(env, lane);
    progress |= ReadSlot(lane) && lane.parallelism > 0;
    lane.over = HoldIsOver(env, lane);
  }
  for (Stretch& stretch : board_.stretches.TakeAll()) AddStretch(env, std::move(stretch));
  for (Lane& lane : lanes_) FollowHold(env, lane);
  std::erase_if(lanes_, [](const Lane& lane) { return lane.ended; });

  starvation_.Update(env, absl::MakeSpan(lanes_), progress, now_);
  if (now_ - summarised_at_ >= kSummaryPeriod) Summarise(false);
  if (!options_.mounts) return !lanes_.empty();  // No mount will ring the doorbell.
  return starvation_.queued() > 0 || std::ranges::any_of(lanes_, [](const Lane& lane) {
           return lane.held() || (lane.hold && !lane.mounted);
         });
}

void Watch::Finish(Env env) {
  Tick(env);
  starvation_.Finish(env, absl::MakeSpan(lanes_), now_);
  for (Lane& lane : lanes_) {
    const Part* last = lane.mounted || lane.spinning ? lane.CurrentPin(now_ - tick_) : nullptr;
    const bool unfinished = lane.spinning || lane.sample.kind == Sample::Kind::kPinned;
    CloseHold(lane, unfinished ? last : nullptr);
  }
  Summarise(true);
  log_.Close(kLogPatience);
}

Status Watch::CurrentStatus(Env env) {
  Status status{
      .carriers = carriers_, .queued = starvation_.queued(), .unavailable = runtime_.unavailable};
  for (Lane& lane : lanes_) {
    if (!lane.hold) continue;
    const Carrier& carrier = lane.carrier->identity();
    if (Part* pin = lane.CurrentPin(now_ - StarvationWatch::kRecently)) {
      if (pin->finding == lane.sample.finding) details_.Inspect(env, lane, *pin);
      ledger_.IdOf(*pin, now_);
      status.pins.push_back(ledger_.MakePin(*lane.hold, *pin, carrier, true));
    } else if (lane.hold->busy.own() >= StarvationWatch::kRecently) {
      sampler_.TakeBusyStack(env, lane);
      status.busy.push_back(ledger_.MakeBusy(*lane.hold, carrier, true));
    }
  }
  Judgement judgement = starvation_.Judge(env, absl::MakeSpan(lanes_), now_);
  status.verdict = judgement.verdict;
  status.explanation = std::move(judgement.explanation);
  status.waits_for = std::move(judgement.chain);
  return status;
}

absl::StatusOr<int64_t> Watch::OpenWindow() {
  if (!options_.mounts) {
    return absl::FailedPreconditionError(
        "the agent runs with mounts=off, and would miss short pins");
  }
  TimeNextCalls();
  if (const auto token = ledger_.windows().Open(os::Now(), Dropped())) return *token;
  return absl::ResourceExhaustedError("too many tests are being watched at once");
}

absl::StatusOr<std::vector<Windows::Row>> Watch::CloseWindow(int64_t token) {
  std::optional<Windows::Window> window = ledger_.windows().Close(token);
  if (!window) return absl::AbortedError("the watch was stopped meanwhile");
  for (const Lane& lane : lanes_) {
    if (lane.hold) ledger_.AddOpenParts(*lane.hold, lane.carrier->identity(), *window);
  }
  if (window->overflowed || Dropped() != window->dropped_before) {
    return absl::DataLossError("pins came faster than they could be kept, and some were dropped");
  }
  return std::move(window->rows);
}

std::vector<int64_t> Watch::UntimedCalls() const {
  std::vector<int64_t> calls(board_.natives.size());
  for (const Slot* slot : board_.carriers.AllSlots()) {
    for (size_t i = 0; i < calls.size(); ++i) calls[i] += slot->counters[i].untimed.get();
  }
  return calls;
}

// Racing with a carrier's own count-down can only put one timed call off.
void Watch::TimeNextCalls() {
  const int natives = board_.natives.size();
  for (Slot* slot : board_.carriers.AllSlots()) {
    for (int i = 0; i < natives; ++i) {
      if (slot->counters[i].skip.get() > 0) slot->counters[i].skip.set(0);
    }
  }
}

std::map<std::string, int64_t> Watch::Drops() const {
  std::map<std::string, int64_t> drops = {
      {"stretches", board_.stretches.dropped() - dropped_before_},
      {"carriers", board_.carriers.refused()},
      {"log_queue", log_.lost_to_full_queue()},
      {"log_writes", log_.lost_to_write_errors()}};
  std::erase_if(drops, [](const auto& entry) { return entry.second == 0; });
  return drops;
}

int64_t Watch::Dropped() const {
  int64_t dropped = 0;
  for (const auto& [what, count] : Drops()) dropped += count;
  return dropped;
}

void Watch::Summarise(bool final) {
  summarised_at_ = now_;
  std::vector<int64_t> untimed = UntimedCalls();
  for (size_t i = 0; i < untimed_before_.size(); ++i) untimed[i] -= untimed_before_[i];
  ledger_.sites().CountUntimedCalls(untimed);

  Summary summary{.time = absl::Now(),
                  .end_ns = runtime_.Uptime(now_),
                  .final = final,
                  .carrier_ns = carrier_ns_,
                  .paused_ns = board_.pauses.Read(now_) - paused_before_,
                  .drops = Drops(),
                  .thinned = ledger_.thinned(),
                  .unwrapped_natives = board_.natives.unwrapped(),
                  .sites = ledger_.sites().Ranked()};
  for (const auto& [what, count] : summary.drops) summary.dropped += count;
  for (const Site& site : summary.sites) {
    summary.pins += site.count;
    summary.pinned_ns += site.total_ns;
  }
  const std::array<int64_t, 3> figures = {summary.pins, summary.pinned_ns, summary.dropped};
  if (std::exchange(summarised_, figures) == figures && !final) return;
  summary.cpu.gc_ns = os::CollectorThreadsCpu() + board_.pauses.vm_thread_cpu();
  summary.cpu.agent_ns = os::OwnCpu() + log_.cpu();
  summary.cpu.process_ns = os::ProcessCpu();
  log_.Write(summary);
}

}  // namespace pinwatch
