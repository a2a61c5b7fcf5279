#include "agent/diagnosis/waits_for.h"

#include <gmock/gmock.h>

namespace pinwatch {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

// Threads 1 and 2 are pinned on the two carriers.
class Graph : public ::testing::Test {
 protected:
  Waiter& Thread(int64_t id) {
    graph_.threads[id].thread.id = id;
    return graph_.threads[id];
  }
  WaitEdge& Waits(int64_t id, int64_t holder, ResourceKind kind = ResourceKind::kLock) {
    return Thread(id).edge.emplace(WaitEdge{Thread(id).thread, kind, "it", Thread(holder).thread});
  }
  Verdict verdict() const { return JudgeCarriers(graph_).verdict; }

  WaitGraph graph_{.carriers = {{{}, 1, true}, {{}, 2, true}}, .starving = true};
};

TEST_F(Graph, AnOwnerThatNeedsACarrierIsADeadlock) {
  Waits(1, 2);
  Waits(2, 3);
  EXPECT_EQ(verdict(), Verdict::kPinned) << "the owner can still run";
  Thread(3).ready = true;
  const Judgement judgement = JudgeCarriers(graph_);
  EXPECT_EQ(judgement.verdict, Verdict::kDeadlock);
  ASSERT_EQ(judgement.chain.size(), 4);
  EXPECT_EQ(judgement.chain[2].kind, ResourceKind::kCarrier);
  EXPECT_EQ(judgement.chain[2].thread.id, 3);
  EXPECT_EQ(JudgeCarriers(graph_, /*allow_deadlock=*/false).verdict, Verdict::kPinned);
}

TEST_F(Graph, OneWayOutIsEnough) {
  Waits(1, 3);
  Thread(3).ready = true;
  Waits(2, 3).timed = true;
  EXPECT_EQ(verdict(), Verdict::kPinned);
  Waits(2, 3).holder.reset();
  EXPECT_EQ(verdict(), Verdict::kPinned);
  Waits(2, 3);
  graph_.starving = false;
  EXPECT_EQ(verdict(), Verdict::kOk);
}

TEST_F(Graph, AFreeLockBlocksOnlyWhileItsFirstWaiterHasNoCarrier) {
  Waits(1, 3, ResourceKind::kFreeLock);
  Waits(2, 3, ResourceKind::kFreeLock);
  Thread(3).parked_for_good = true;
  EXPECT_EQ(verdict(), Verdict::kPinned);
  Thread(3).ready = true;
  EXPECT_THAT(JudgeCarriers(graph_).explanation, HasSubstr("The lock is free"));
}

TEST_F(Graph, ComputingIsNotPinning) {
  for (HeldCarrier& carrier : graph_.carriers) carrier.pinned = false;
  EXPECT_EQ(verdict(), Verdict::kBusy);
  EXPECT_THAT(JudgeCarriers(graph_).explanation, HasSubstr("not pinning"));
}

TEST_F(Graph, ACycleIsFoundOnceWithoutThoseQueuedBehindIt) {
  Waits(4, 5);
  Waits(5, 6);
  Waits(6, 5);
  Waits(7, 6);
  const std::vector<Judgement> cycles = FindCycles(graph_);
  ASSERT_EQ(cycles.size(), 1);
  EXPECT_EQ(cycles[0].chain.size(), 2);
  EXPECT_THAT(cycles[0].explanation, HasSubstr("not pinning"));
  Waits(6, 5).timed = true;
  EXPECT_THAT(FindCycles(graph_), IsEmpty());
}

}  // namespace
}  // namespace pinwatch
