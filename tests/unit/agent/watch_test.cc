// The hooks and the watchdog together, on a fake JVM.
#include "agent/watch/watch.h"

#include <gmock/gmock.h>

#include <deque>
#include <thread>

#include "agent/hooks/hooks.h"
#include "tests/support/jvm.h"
#include "tests/unit/agent/fake_jvm.h"

namespace pinwatch::testing {
namespace {

class FakeWatch {
 public:
  // False if the agent gives up on the JVM.
  bool Start() {
    TheBoard().monitors_pin = true;
    if (!PrepareHooks(env_.ti, callbacks_).ok() || !StartHooks(env_, true).ok()) return false;
    const Options options{.files = {dir_ / "pins.jsonl"}, .threshold_ns = 0};
    watch_.emplace(TheBoard(), Runtime{.feature = 21}, options, pinwatch::Log(options, {}));
    return true;
  }

  // A carrier's whole life, in which each hold has one pin. Call on a new thread.
  void Carry(FakeCarrier& carrier, int holds, const std::function<void()>& while_pinned) const {
    jthread thread = carrier.mounted.handle();
    for (int i = 0; i < holds; ++i) {
      FakeJvm::Get().on_mount(env_.ti, env_.jni, thread);
      callbacks_.MonitorContendedEnter(env_.ti, env_.jni, thread, carrier.task.handle());
      while_pinned();
      callbacks_.MonitorContendedEntered(env_.ti, env_.jni, thread, carrier.task.handle());
      FakeJvm::Get().on_unmount(env_.ti, env_.jni, thread);
    }
    callbacks_.ThreadEnd(env_.ti, env_.jni, carrier.platform.handle());
  }

  void Tick() { watch_->Tick(env_); }

  Log Finish() {
    watch_->Finish(env_);
    StopHooks(env_.ti);
    return Log::Read(dir_ / "pins.jsonl");
  }

 private:
  const Env env_ = FakeJvm::Get().env();
  TempDir dir_;
  jvmtiEventCallbacks callbacks_{};
  std::optional<Watch> watch_;
};

TEST(FakeJvm, AnyOneFailingCallLeaksNothingAndLosesNothingUnseen) {
  FakeJvm& jvm = FakeJvm::Get();
  std::deque<FakeCarrier> carriers;
  int named = 0;
  // The first round fills the caches that last for good, and counts the calls.
  for (int failing = 0, calls = 1; failing <= calls; ++failing) {
    SCOPED_TRACE(failing);
    jvm.FailCall(failing);
    FakeWatch watch;
    if (watch.Start()) {
      std::thread([&] { watch.Carry(carriers.emplace_back(), 1, [&] { watch.Tick(); }); }).join();
      const Log log = watch.Finish();
      EXPECT_GE(log.Summary()["pins"].get<int>() + log.Summary()["dropped"].get<int>(), 1);
      for (const auto& pin : log.Of("pin"))
        named += MethodOf(pin["culprit"]) == "app.Shop.checkout";
    }
    EXPECT_EQ(jvm.unfreed, 0);
    EXPECT_EQ(jvm.open_frames, 0);
    if (failing == 0) calls = jvm.calls;
  }
  jvm.FailCall(0);
  EXPECT_GT(named, 10);
}

TEST(Races, EveryPinIsCountedOnceWhileCarriersComeAndGo) {
  constexpr int kLanes = 4;
  constexpr int kLives = 10;
  constexpr int kHolds = 200;
  FakeWatch watch;
  ASSERT_TRUE(watch.Start());
  std::deque<FakeCarrier> carriers(kLanes * kLives);
  std::atomic<int> running = kLanes;
  std::vector<std::jthread> lanes;
  lanes.reserve(kLanes);
  for (int lane = 0; lane < kLanes; ++lane) {
    lanes.emplace_back([&, lane] {
      for (int life = 0; life < kLives; ++life) {
        std::thread([&] {
          watch.Carry(carriers[lane * kLives + life], kHolds, std::this_thread::yield);
        }).join();
      }
      --running;
    });
  }
  while (running > 0) watch.Tick();
  const nlohmann::json summary = watch.Finish().Summary();
  EXPECT_EQ(summary["pins"].get<int>() + summary["drops"].value("stretches", 0),
            kLanes * kLives * kHolds);
  EXPECT_THAT(TheBoard().carriers.Live(), ::testing::IsEmpty());
}

TEST(StretchQueue, CountsWhatDoesNotFit) {
  StretchQueue queue;
  for (int i = 0; i < 100; ++i) queue.Push({.stack = RawStack(10'000)});
  EXPECT_GT(queue.dropped(), 0);
  EXPECT_EQ(queue.TakeAll().size() + queue.dropped(), 100);
}

TEST(PauseClock, RunsOnlyDuringPauses) {
  PauseClock clock;
  clock.Begin(1'000, 5);
  EXPECT_EQ(clock.Read(1'030), 30);
  clock.End(1'100, 45);
  clock.End(1'500, 99);
  EXPECT_EQ(clock.Read(2'000), 100);
  EXPECT_EQ(clock.vm_thread_cpu(), 40);
}

}  // namespace
}  // namespace pinwatch::testing
