// Each shape of hangs.Hangs, on each JDK where it occurs: with the agent from the start, and
// through `why` on a JVM that never had it.
#include <gmock/gmock.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "tests/jvm/attach/live_jvm.h"

namespace pinwatch::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

// For the agent to see a shape that is there already.
constexpr absl::Duration kPatience = absl::Seconds(20);

// An edge of the waits-for graph; each member is part of what the record says.
struct Link {
  std::string thread;
  std::string resource;
  std::string holder;
};

struct Shape {
  std::string name;
  std::vector<int> jdks = {21, 24, 25};
  std::string verdict;
  std::string reason;  // Of the two pins that keep the carriers. Empty where there are none.
  std::vector<Link> chain;
  std::string says;
  bool starves = true;  // Otherwise the carriers are idle, and only `why` and `dump` tell.
  bool needs_monitor_owners = false;
  Argv flags;
};

std::vector<Shape> Shapes() {
  const std::vector<Link> free_lock = {{"pinned-1", "ReentrantLock", "head"},
                                       {"pinned-2", "ReentrantLock", "head"},
                                       {"head", "carrier", "pinned-"}};
  const std::vector<Link> monitor_cycle = {{"left", "Cycles$Ledger", "right"},
                                           {"right", "Cycles$Account", "left"}};
  return {
      {.name = "free-lock-synchronized",
       .jdks = {21},
       .verdict = "deadlock",
       .reason = "monitor",
       .chain = free_lock},
      {.name = "free-lock-initialiser",
       .verdict = "deadlock",
       .reason = "class-init",
       .chain = free_lock},
      {.name = "free-lock-timed", .verdict = "pinned", .reason = "native-frame"},
      {.name = "owner-can-run",
       .verdict = "pinned",
       .reason = "native-frame",
       .chain = {{"pinned-1", "ReentrantLock", "main"}}},
      {.name = "loader-monitor",
       .jdks = {24, 25},
       .verdict = "deadlock",
       .reason = "class-load",
       .chain = {{"pinned-1", "$Registry", "owner"},
                 {"pinned-2", "$Registry", "owner"},
                 {"owner", "carrier", "pinned-"}},
       .needs_monitor_owners = true},
      {.name = "initialiser-monitor",
       .jdks = {24, 25},
       .verdict = "deadlock",
       .reason = "class-init",
       .chain = {{"waiter", "$Settings", "initialiser"},
                 {"initialiser", "$Registry", "owner"},
                 {"owner", "carrier", ""}},
       .needs_monitor_owners = true},
      {.name = "poller",
       .jdks = {24, 25},
       .verdict = "deadlock",
       .reason = "native-frame",
       .chain = {{"pinned-1", "", "Poller"},
                 {"pinned-2", "", "Poller"},
                 {"Poller", "carrier", "pinned-"}},
       .says = "-Djdk.pollerMode=1"},
      {.name = "monitor-cycle",
       .jdks = {21},
       .verdict = "deadlock",
       .reason = "monitor",
       .chain = monitor_cycle,
       .needs_monitor_owners = true},
      {.name = "monitor-cycle",
       .jdks = {24, 25},
       .verdict = "deadlock",
       .chain = monitor_cycle,
       .says = "not pinning",
       .starves = false,
       .needs_monitor_owners = true},
      {.name = "lock-cycle",
       .verdict = "deadlock",
       .chain = {{"left", "ReentrantLock", "right"}, {"right", "ReentrantLock", "left"}},
       .says = "not pinning",
       .starves = false},
      {.name = "timed-lock-cycle", .verdict = "ok", .starves = false},
      // JDK 21 adds a spare carrier for each file read, until it reaches this limit.
      {.name = "file-read",
       .verdict = "pinned",
       .reason = "jdk-io",
       .flags = {"-Djdk.virtualThreadScheduler.maxPoolSize=2"}},
      {.name = "jni-call", .verdict = "pinned", .reason = "native-call"},
      {.name = "slow-initialiser",
       .verdict = "pinned",
       .reason = "class-init",
       .chain = {{"waiter", "$Catalogue", "initialiser"}}},
      {.name = "compute", .verdict = "busy", .says = "not pinning"},
      {.name = "yield", .verdict = "busy", .says = "not pinning"},
  };
}

struct Row {
  Shape shape;
  int jdk;
};

void PrintTo(const Row& row, std::ostream* out) {
  *out << absl::StrReplaceAll(row.shape.name, {{"-", "_"}}) << "_" << row.jdk;
}

std::vector<Row> Rows() {
  std::vector<Row> rows;
  for (const Shape& shape : Shapes()) {
    for (const int jdk : shape.jdks) rows.push_back({shape, jdk});
  }
  return rows;
}

bool Mentions(const json& value, const std::string& part) {
  return absl::StrContains(value.dump(), part);
}

// Returns what `record` lacks, or "". It is a starvation, the answer of `why`, or a dump's
// deadlock.
std::string Flaws(const Shape& shape, const json& record) {
  if (record.is_null()) return "there is no record";
  std::string flaws;
  if (record.value("verdict", "deadlock") != shape.verdict) flaws += "the verdict is wrong; ";
  if (!Mentions(record["explanation"], shape.says)) flaws += "it should say " + shape.says + "; ";
  for (const Link& link : shape.chain) {
    const auto matches = [&](const json& edge) {
      return Mentions(edge["thread"]["name"], link.thread) &&
             Mentions(edge["resource"], link.resource) && !edge["holder"].is_null() &&
             Mentions(edge["holder"]["name"], link.holder);
    };
    if (std::ranges::none_of(record["waits_for"], matches)) {
      absl::StrAppend(&flaws, "no edge ", link.thread, " -> ", link.resource, " -> ", link.holder,
                      "; ");
    }
  }
  return flaws;
}

void ExpectPins(const Shape& shape, const std::vector<json>& pins) {
  EXPECT_EQ(pins.size(), shape.reason.empty() ? 0 : 2) << json(pins);
  for (const json& pin : pins) {
    EXPECT_EQ(pin["reason"], shape.reason) << pin;
    EXPECT_EQ(pin["ongoing"], true);
    for (const Link& link : shape.chain) {
      // A free lock has a thread whose turn it is, but no owner.
      if (pin["thread"]["name"] != link.thread || pin["lock"].is_null()) continue;
      EXPECT_TRUE(Mentions(pin["lock"]["class"], link.resource)) << pin["lock"];
      EXPECT_EQ(Mentions(pin["lock"]["owner"], link.holder), link.holder != "head") << pin["lock"];
    }
  }
}

class Hang : public ::testing::TestWithParam<Row> {
 protected:
  static const Shape& shape() { return GetParam().shape; }

  static Argv Program(Argv flags) {
    flags.insert(flags.end(), shape().flags.begin(), shape().flags.end());
    flags.insert(flags.end(), {"hangs.Hangs", shape().name});
    return Java(GetParam().jdk, flags);
  }

  // The program is ready a moment before a thread that cannot announce it takes its place.
  static json SettledWhy(const LiveJvm& jvm, const Shape& expected) {
    json why;
    Eventually([&] { return Flaws(expected, why = jvm.Ask("why")).empty(); }, kPatience);
    EXPECT_EQ(Flaws(expected, why), "") << why.dump(1);
    return why;
  }

  static void ExpectWhyAndDump(const LiveJvm& jvm) {
    ExpectPins(shape(), SettledWhy(jvm, shape())["pins"]);
    const json dump = jvm.Ask("dump");
    ASSERT_EQ(dump["deadlocks"].size(), shape().verdict == "deadlock" ? 1 : 0) << dump["deadlocks"];
    for (const json& deadlock : dump["deadlocks"])
      EXPECT_EQ(Flaws(shape(), deadlock), "") << deadlock;
    for (const Link& link : shape().chain) {
      if (link.resource == "carrier") {
        EXPECT_TRUE(Mentions(dump, "waiting-for-carrier"));
      } else if (link.thread == "waiter") {
        EXPECT_TRUE(Mentions(dump, "waiting-for-class"));
      }
    }
  }

  static void ExpectStarvationRecord(const LiveJvm& jvm) {
    json record;
    std::vector<json> pins;
    Eventually(
        [&] {
          const Log log = jvm.ReadLog();
          for (const json& starvation : log.Of("starvation")) record = starvation;
          if (!Flaws(shape(), record).empty()) return false;
          pins = log.Of("pin");
          std::erase_if(pins, [&](const json& pin) {
            return std::ranges::count(record["pins"], pin["id"]) == 0;
          });
          return pins.size() == (shape().reason.empty() ? 0 : 2);
        },
        kPatience);
    ASSERT_EQ(Flaws(shape(), record), "") << record.dump(1);
    EXPECT_EQ(record["ongoing"], true);
    EXPECT_GE(record["queued"], 1);
    EXPECT_EQ(record["spare_carriers"], 0);
    ExpectPins(shape(), pins);
  }
};
INSTANTIATE_TEST_SUITE_P(Shapes, Hang, ::testing::ValuesIn(Rows()),
                         ::testing::PrintToStringParamName());

TEST_P(Hang, IsExplainedByTheAgentWhileItLasts) {
  const LiveJvm jvm(Program({AgentFlag("file=pins.jsonl,stall=100ms,live=200ms")}));
  if (shape().starves) ExpectStarvationRecord(jvm);
  ExpectWhyAndDump(jvm);
  if (shape().verdict != "deadlock") {
    EXPECT_THAT(jvm.ReadLog().text(), Not(HasSubstr(R"("verdict":"deadlock")")));
  }
}

TEST_P(Hang, IsExplainedInAJvmThatNeverHadTheAgent) {
  const LiveJvm jvm(Program({}));
  if (!shape().needs_monitor_owners || GetParam().jdk >= 25) return ExpectWhyAndDump(jvm);
  json why;
  Eventually([&] { return (why = jvm.Ask("why"))["verdict"] != "ok" || !shape().starves; },
             kPatience);
  if (why["verdict"] == "deadlock") {
    EXPECT_EQ(Flaws(shape(), why), "") << why.dump(1);
    return;
  }
  EXPECT_EQ(why["verdict"], shape().starves ? "pinned" : "ok");
  EXPECT_THAT(why["unavailable"].dump(), HasSubstr("monitor"));
  for (const json& pin : why["pins"]) {
    EXPECT_EQ(pin["reason"], shape().reason);
    EXPECT_TRUE(pin["lock"].is_null() || pin["lock"]["owner"].is_null()) << pin["lock"];
  }
}

class NoHang : public OnEachJdk {
 protected:
  // The long stall keeps a loaded machine's own delays from counting as starvation.
  static void ExpectNoStarvation(Argv arguments) {
    arguments.insert(arguments.begin(), AgentFlag("file=pins.jsonl,stall=1s,live=1s"));
    LiveJvm jvm(Java(jdk(), arguments));
    EXPECT_TRUE(jvm.process().AwaitOutput("bystander ran"));
    absl::SleepFor(absl::Milliseconds(1500));
    const Exit why = jvm.Cli("why", {"--stall", "1s"});
    EXPECT_THAT(why.out, HasSubstr("Verdict: ok")) << why.err;
    EXPECT_EQ(jvm.Cli("detach").status, 0);
    EXPECT_EQ(json(jvm.ReadLog().Of("starvation")), json::array());
  }
};
PINWATCH_ON_EACH_JDK(NoHang);

TEST_P(NoHang, InWritesThatGetSpareCarriers) { ExpectNoStarvation({"hangs.Hangs", "file-write"}); }
TEST_P(NoHang, InALoadedService) { ExpectNoStarvation({"hangs.Hangs", "service"}); }

TEST_P(NoHang, InPinnedSocketReadsWithPlatformPollers) {
  ExpectNoStarvation({"-Djdk.pollerMode=1", "hangs.Hangs", "poller"});
}

TEST(HangWithoutMountEvents, IsStillADeadlock) {
  const LiveJvm jvm(Java(25, {AgentFlag("file=pins.jsonl,live=200ms,mounts=off"), "hangs.Hangs",
                              "free-lock-initialiser"}));
  EXPECT_TRUE(
      Eventually([&] { return absl::StrContains(jvm.ReadLog().text(), R"("verdict":"deadlock")"); },
                 kPatience));
}

TEST(HangText, TellsTheChainInNumberedSentences) {
  const LiveJvm jvm(
      Java(25, {AgentFlag("file=pins.log,live=200ms"), "hangs.Hangs", "free-lock-initialiser"}));
  const auto chain =
      ::testing::ContainsRegex("\n  [0-9]\\. \"pinned-1\"[^\n]* is free, but \"head\"");
  EXPECT_TRUE(Eventually(
      [&] { return ::testing::Value(ReadFile(jvm.folder() / "pins.log"), chain); }, kPatience));
  EXPECT_THAT(jvm.Cli("why").out, AllOf(HasSubstr("Verdict: deadlock"), chain));
  EXPECT_THAT(jvm.Cli("dump").out, AllOf(HasSubstr("DEADLOCK"), chain));
}

}  // namespace
}  // namespace pinwatch::testing
