// The waits-for graph, and what follows from it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "agent/record/record.h"

namespace pinwatch {

struct Waiter {
  ThreadRef thread;
  bool ready = false;            // Unmounted, and lacks only a carrier.
  bool parked_for_good = false;  // Unmounted, with no timeout: to go on it will need a carrier.
  std::optional<WaitEdge> edge;
};

struct HeldCarrier {
  ThreadRef carrier;
  int64_t holder = 0;
  bool pinned = false;  // Otherwise its holder computes.
};

struct WaitGraph {
  std::map<int64_t, Waiter> threads;  // By id.
  std::vector<HeldCarrier> carriers;
  bool starving = false;  // No other carrier is to be had, and threads are ready to run.
};

struct Judgement {
  Verdict verdict = Verdict::kOk;
  std::string explanation;
  std::vector<WaitEdge> chain;
};

bool Has(const std::vector<WaitEdge>& chain, ResourceKind kind);

// Why the carriers are held. With `allow_deadlock` false, what looks like one is called `pinned`.
Judgement JudgeCarriers(const WaitGraph& graph, bool allow_deadlock = true);

// Each ring of threads that wait for one another without a timeout.
std::vector<Judgement> FindCycles(const WaitGraph& graph);

// True if the same threads wait for the same things.
bool SameChain(const std::vector<WaitEdge>& a, const std::vector<WaitEdge>& b);

}  // namespace pinwatch
