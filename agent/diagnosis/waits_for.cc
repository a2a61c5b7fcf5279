#include "agent/diagnosis/waits_for.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "agent/record/words.h"

namespace pinwatch {
namespace {

const Waiter* Find(const WaitGraph& graph, int64_t id) {
  const auto found = graph.threads.find(id);
  return found == graph.threads.end() ? nullptr : &found->second;
}

const Waiter* HolderFor(const WaitGraph& graph, const Waiter& waiter) {
  return waiter.edge && waiter.edge->holder ? Find(graph, waiter.edge->holder->id) : nullptr;
}

// The thread that must act before this one can, for as long as it takes.
const Waiter* Blocker(const WaitGraph& graph, const Waiter& waiter) {
  if (!waiter.edge || waiter.edge->timed) return nullptr;
  const Waiter* holder = HolderFor(graph, waiter);
  // The turn of a free lock's first waiter blocks others only while it is kept from running.
  if (waiter.edge->kind == ResourceKind::kFreeLock && holder != nullptr && !holder->ready) {
    return nullptr;
  }
  return holder;
}

// Whether the thread can go on only after some unmounted thread has had a carrier, or never.
bool Stuck(const WaitGraph& graph, const Waiter* waiter) {
  std::set<const Waiter*> seen;
  for (; waiter != nullptr; waiter = Blocker(graph, *waiter)) {
    if (waiter->ready || waiter->parked_for_good || !seen.insert(waiter).second) return true;
  }
  return false;
}

std::vector<WaitEdge> Chain(const WaitGraph& graph) {
  std::vector<WaitEdge> chain;
  std::set<const Waiter*> seen;
  std::vector<ThreadRef> need_carrier;
  for (const HeldCarrier& held : graph.carriers) {
    for (const Waiter* waiter = Find(graph, held.holder);
         waiter != nullptr && seen.insert(waiter).second; waiter = HolderFor(graph, *waiter)) {
      if (waiter->edge) chain.push_back(*waiter->edge);
      if (waiter->ready || (waiter->parked_for_good && !waiter->edge)) {
        need_carrier.push_back(waiter->thread);
      }
    }
  }
  for (const ThreadRef& thread : need_carrier) {
    for (const HeldCarrier& held : graph.carriers) {
      const Waiter* holder = Find(graph, held.holder);
      if (holder == nullptr) continue;
      chain.push_back({thread, ResourceKind::kCarrier, absl::StrCat("carrier ", held.carrier.name),
                       holder->thread});
      // Naming every carrier once is enough.
      if (&thread != &need_carrier.front()) break;
    }
  }
  return chain;
}

std::string_view ExplainDeadlock(const std::vector<WaitEdge>& chain) {
  if (Has(chain, ResourceKind::kPoller)) {
    return "Deadlock: every carrier is pinned, and waits for a socket poller of the JDK, which is "
           "itself a virtual thread and needs a carrier. Start the JVM with -Djdk.pollerMode=1, "
           "which makes the pollers platform threads, then mend the pins.";
  }
  if (Has(chain, ResourceKind::kFreeLock)) {
    return "Deadlock: every carrier is pinned in the queue of a lock. The lock is free, but the "
           "thread whose turn it is can get no carrier. Mend the pins; more carriers only put it "
           "off.";
  }
  if (Has(chain, ResourceKind::kCarrier)) {
    return "Deadlock: every carrier is pinned, waiting on a virtual thread that can get no "
           "carrier. Mend the pins; more carriers only put it off.";
  }
  return "Deadlock: every carrier is pinned behind threads that wait for one another. Take the "
         "locks in one order everywhere.";
}

std::string ExplainPinned(int64_t pinned, int64_t carriers) {
  if (pinned == carriers) {
    return "Every carrier is pinned, so no other virtual thread can run until a pin ends. "
           "Mend the pins.";
  }
  return absl::StrCat(pinned, " of ", carriers,
                      " carriers are pinned and the rest compute, so no other virtual thread can "
                      "run. Mend the pins.");
}

}  // namespace

bool Has(const std::vector<WaitEdge>& chain, ResourceKind kind) {
  return std::ranges::find(chain, kind, &WaitEdge::kind) != chain.end();
}

Judgement JudgeCarriers(const WaitGraph& graph, bool allow_deadlock) {
  Judgement judgement{.chain = Chain(graph)};
  const int64_t pinned = std::ranges::count(graph.carriers, true, &HeldCarrier::pinned);
  const auto stuck = [&](const HeldCarrier& held) {
    return Stuck(graph, Find(graph, held.holder));
  };
  if (!graph.starving) {
    std::erase_if(judgement.chain,
                  [](const WaitEdge& e) { return e.kind == ResourceKind::kCarrier; });
    judgement.explanation =
        pinned == 0
            ? "No virtual thread is kept waiting for a carrier."
            : absl::StrCat("No virtual thread is kept waiting for a carrier, though ",
                           Plural(pinned, "carrier"), pinned == 1 ? " is" : " are", " pinned.");
  } else if (allow_deadlock && !graph.carriers.empty() &&
             std::ranges::all_of(graph.carriers, stuck)) {
    judgement.verdict = Verdict::kDeadlock;
    judgement.explanation = ExplainDeadlock(judgement.chain);
  } else if (pinned > 0) {
    judgement.verdict = Verdict::kPinned;
    judgement.explanation = ExplainPinned(pinned, std::ssize(graph.carriers));
  } else {
    judgement.verdict = Verdict::kBusy;
    judgement.explanation =
        "This is not pinning: the carriers are taken by threads that compute, or spin on "
        "Thread.yield(). Move that work to a pool of platform threads.";
  }
  return judgement;
}

std::vector<Judgement> FindCycles(const WaitGraph& graph) {
  std::vector<Judgement> cycles;
  std::map<const Waiter*, const Waiter*> reached_from;
  for (const auto& [id, start] : graph.threads) {
    const Waiter* waiter = &start;
    while (waiter != nullptr && reached_from.emplace(waiter, &start).second) {
      waiter = Blocker(graph, *waiter);
    }
    if (waiter == nullptr || reached_from[waiter] != &start) continue;

    Judgement cycle{.verdict = Verdict::kDeadlock};
    bool keeps_carrier = false;
    const Waiter* member = waiter;
    do {
      cycle.chain.push_back(*member->edge);
      keeps_carrier |=
          std::ranges::count(graph.carriers, member->thread.id, &HeldCarrier::holder) > 0;
      member = Blocker(graph, *member);
    } while (member != waiter);
    if (cycle.chain.size() == 1 && cycle.chain[0].kind != ResourceKind::kLock) continue;
    cycle.explanation = absl::StrCat(
        "Deadlock: a cycle of ", Plural(std::ssize(cycle.chain), "thread"),
        ", each waiting for the next. ",
        keeps_carrier ? "The cycle keeps carriers too, but it would hang without the pins. "
                      : "This is not pinning: they keep no carrier. ",
        "Take the locks in one order everywhere.");
    cycles.push_back(std::move(cycle));
  }
  return cycles;
}

bool SameChain(const std::vector<WaitEdge>& a, const std::vector<WaitEdge>& b) {
  return std::ranges::equal(a, b, [](const WaitEdge& x, const WaitEdge& y) {
    return x.thread.id == y.thread.id && x.resource == y.resource && x.holder == y.holder;
  });
}

}  // namespace pinwatch
