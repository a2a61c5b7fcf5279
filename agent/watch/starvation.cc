#include "agent/watch/starvation.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "agent/jvm/inspector.h"
#include "agent/jvm/os.h"
#include "agent/jvm/threads.h"

namespace pinwatch {
namespace {

constexpr Nanos kLongestLook = 700 * kMillisecond;
// `why` does not wait out a longer `stall`.
constexpr Nanos kLongEnoughToAsk = 150 * kMillisecond;

bool HeldForScheduler(const Lane& lane) { return lane.parallelism > 0 && lane.held(); }

}  // namespace

void StarvationWatch::Update(Env env, absl::Span<Lane> lanes, bool progress, Nanos now) {
  const auto first = std::ranges::find_if(lanes, HeldForScheduler);
  const int held = static_cast<int>(std::ranges::count_if(lanes, HeldForScheduler));
  if (!progress && pauses_.paused()) return;
  SchedulerLoad load;
  if (!progress && held > 0) load = LoadOfScheduler(env, first->carrier->thread());

  if (load.queued > 0 && held >= load.parallelism) {
    const Nanos paused = pauses_.Read(now);
    if (!spell_) spell_ = {.start = now, .paused_at_start = paused};
    spell_->end = now;
    spell_->time = {.wall = now - spell_->start, .paused = paused - spell_->paused_at_start};
    spell_->time.excused = spell_->time.paused;
    spell_->record.queued = load.queued;
    spell_->record.carriers = held;
    spell_->record.spare_carriers = held - load.parallelism;
  } else if (spell_ && (progress || now - spell_->end > kRecently)) {
    // Not at once: among threads that only yield, a carrier or the queue is empty for moments.
    if (spell_->judged) Write(false);
    spell_.reset();
  }
  if (!spell_ || spell_->end != now || spell_->time.own() < options_.stall_ns) return;

  const Nanos age = spell_->time.wall;
  const bool due = spell_->progress.Due(age, age, options_.live_ns);
  if (due || !spell_->judged) Explain(env, lanes, now);
  if (due) {
    Write(true);
    spell_->progress.Written(age, age);
  }
}

void StarvationWatch::Finish(Env env, absl::Span<Lane> lanes, Nanos now) {
  if (!spell_ || !spell_->judged) return;
  const bool ongoing = spell_->end == now;
  if (ongoing) Explain(env, lanes, now);
  Write(ongoing);
}

WaitGraph StarvationWatch::Look(Env env, absl::Span<Lane> lanes, Nanos now) {
  WaitGraph graph;
  graph.starving = spell_ && spell_->time.own() >= std::min(options_.stall_ns, kLongEnoughToAsk);
  Inspector inspector(env, runtime_, frames_, os::Now() + kLongestLook);
  for (Lane& lane : lanes) {
    if (!HeldForScheduler(lane)) continue;
    const LocalFrame frame(env.jni);
    jthread thread = MountedOn(env, lane.carrier->thread());
    const Part* pin = lane.CurrentPin(now - kRecently);
    const bool pinned =
        pin != nullptr && pin->total().own() >= std::min(options_.threshold_ns, kRecently);
    graph.carriers.push_back(
        {lane.carrier->identity().thread, pinned ? ThreadId(env, thread) : 0, pinned});
    if (pinned) inspector.Follow(thread, graph);
  }
  return graph;
}

Judgement StarvationWatch::Judge(Env env, absl::Span<Lane> lanes, Nanos now) {
  Judgement first = JudgeCarriers(Look(env, lanes, now));
  if (first.verdict != Verdict::kDeadlock) return first;
  absl::SleepFor(absl::Nanoseconds(kSecondLookAfter));
  const WaitGraph graph = Look(env, lanes, now);
  const bool still = std::ranges::all_of(
      lanes, [](const Lane& lane) { return lane.carrier->slot().hold.get() == lane.hold_id; });
  return JudgeCarriers(graph, still && SameChain(first.chain, JudgeCarriers(graph).chain));
}

void StarvationWatch::Explain(Env env, absl::Span<Lane> lanes, Nanos now) {
  Starvation& record = spell_->record;
  for (Lane& lane : lanes) {
    Part* pin = HeldForScheduler(lane) ? lane.CurrentPin(now - kRecently) : nullptr;
    const int64_t id = pin ? ledger_.IdOf(*pin, now) : 0;
    if (id != 0 && std::ranges::count(record.pins, id) == 0) record.pins.push_back(id);
  }
  Judgement judgement = Judge(env, lanes, now);
  // A look that comes just as the starvation ends finds nothing, and must not undo an earlier one.
  if (spell_->judged && judgement.verdict == Verdict::kBusy && record.verdict != Verdict::kBusy)
    return;
  spell_->judged = true;
  record.verdict = judgement.verdict;
  record.explanation = std::move(judgement.explanation);
  record.waits_for = std::move(judgement.chain);
}

void StarvationWatch::Write(bool ongoing) {
  if (spell_->progress.id == 0) spell_->progress.id = ledger_.NextId();
  static_cast<Episode&>(spell_->record) =
      ledger_.MakeEpisode(spell_->progress.id, ongoing, spell_->start, spell_->end, spell_->time);
  ledger_.Write(spell_->record);
}

}  // namespace pinwatch
