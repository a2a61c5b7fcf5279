#include "agent/jvm/deadlocks.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "agent/jvm/os.h"
#include "agent/jvm/threads.h"

namespace pinwatch {

Inspection DeadlockSearch::Visit(jthread thread) {
  Inspection seen = inspector_.Inspect(thread);
  if (seen.holder.get() != nullptr && holders_.size() < kMaxHolders) {
    inspector_.Follow(seen.holder.get(), graph_);
    holders_.try_emplace(seen.waiter.edge->holder->id, std::move(seen.holder));
  }
  return seen;
}

bool DeadlockSearch::VisitAll() {
  const auto visit = [this](jthread thread) {
    Visit(thread);
    return os::Now() < deadline_;
  };
  return ForEachPlatformThread(env_, visit) && ForEachVirtualThread(env_, visit);
}

Inspector DeadlockSearch::NewLook() const {
  return {env_, runtime_, frames_, std::max(deadline_, os::Now() + kSecond / 2)};
}

Judgement DeadlockSearch::JudgeCarriersNow() const {
  Inspector inspector = NewLook();
  WaitGraph graph;
  SchedulerLoad load;
  const bool all_pinned = ForEachPlatformThread(env_, [&](jthread carrier) {
    jthread thread = MountedOn(env_, carrier);
    const SchedulerLoad own = thread ? LoadOfScheduler(env_, carrier) : SchedulerLoad();
    if (own.parallelism == 0) return true;
    load = own;
    inspector.Follow(thread, graph);
    const int64_t id = ThreadId(env_, thread);
    graph.carriers.push_back({DescribeThread(env_, carrier), id, true});
    // A thread that has left its carrier meanwhile may wait, but is not pinned.
    const Waiter& waiter = graph.threads[id];
    return waiter.edge && !waiter.parked_for_good &&
           env_.jni->IsSameObject(thread, MountedOn(env_, carrier));
  });
  graph.starving = all_pinned && load.queued > 0 && std::ssize(graph.carriers) >= load.parallelism;
  return JudgeCarriers(graph);
}

std::optional<Judgement> DeadlockSearch::ThroughCarriers() {
  Judgement first = JudgeCarriersNow();
  if (first.verdict != Verdict::kDeadlock || !Has(first.chain, ResourceKind::kCarrier))
    return std::nullopt;
  absl::SleepFor(absl::Nanoseconds(kSecondLookAfter));
  if (!SameChain(first.chain, JudgeCarriersNow().chain)) return std::nullopt;
  return first;
}

std::vector<Judgement> DeadlockSearch::Cycles() {
  ForEachMountedThread(env_, [this](jthread thread) {
    graph_.carriers.push_back({.holder = ThreadId(env_, thread)});
    return true;
  });
  std::vector<Judgement> cycles = FindCycles(graph_);
  if (cycles.empty()) return cycles;

  absl::SleepFor(absl::Nanoseconds(kSecondLookAfter));
  Inspector second = NewLook();
  WaitGraph later;
  for (const auto& [id, holder] : holders_) second.Follow(holder.get(), later);
  const std::vector<Judgement> confirmed = FindCycles(later);
  std::erase_if(cycles, [&](const Judgement& cycle) {
    return std::ranges::none_of(
        confirmed, [&](const Judgement& c) { return SameChain(c.chain, cycle.chain); });
  });
  return cycles;
}

}  // namespace pinwatch
