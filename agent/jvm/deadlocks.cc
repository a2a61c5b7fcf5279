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

std::vector<Judgement> DeadlockSearch::Cycles() {
  ForEachMountedThread(env_, [this](jthread thread) {
    graph_.carriers.push_back({.holder = ThreadId(env_, thread)});
    return true;
  });
  std::vector<Judgement> cycles = FindCycles(graph_);
  if (cycles.empty()) return cycles;

  absl::SleepFor(absl::Nanoseconds(kSecondLookAfter));
  Inspector second(env_, runtime_, frames_, std::max(deadline_, os::Now() + kSecond / 2));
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
