#include "agent/diagnosis/diagnose.h"

#include <gmock/gmock.h>

#include <random>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "agent/diagnosis/advice.h"
#include "agent/diagnosis/origin.h"
#include "agent/diagnosis/shown_stack.h"

namespace pinwatch {
namespace {

using ::testing::HasSubstr;
using Names = std::vector<std::string>;

// "class.method", with " native" or " locked" after it if need be.
CodeStack StackOf(const Names& names) {
  const OriginRule origins({}, "app.Main");
  CodeStack stack;
  for (std::string_view name : names) {
    CodeFrame code;
    code.frame.native = absl::ConsumeSuffix(&name, " native");
    code.holds_monitor = absl::ConsumeSuffix(&name, " locked");
    code.frame.class_name = name.substr(0, name.rfind('.'));
    code.frame.method = name.substr(name.rfind('.') + 1);
    code.origin = origins.Of(code.frame.class_name, false, "");
    code.hidden = absl::StrContains(name, '/');
    stack.push_back(std::make_shared<const CodeFrame>(code));
  }
  return stack;
}

Names Parked(Names under) {
  under.insert(under.begin(), {"jdk.internal.misc.Unsafe.park native",
                               "java.lang.VirtualThread.parkOnCarrierThread"});
  under.emplace_back("jdk.internal.vm.Continuation.enterSpecial native");
  return under;
}

// "reason culprit caller [also]", by method names.
std::string Said(const Names& names, Activity activity = Activity::kParked, int jdk = 25,
                 const Instruction& instruction = {}) {
  const auto diagnosis =
      Diagnose(StackOf(names), activity, jdk < 24, [&](size_t) { return instruction; });
  if (!diagnosis) return "not pinned";
  const SiteKey& site = diagnosis->site;
  std::string said = absl::StrCat(Name(site.reason), " ", site.culprit->method, " ",
                                  site.caller ? site.caller->method : "-");
  for (const Cause& cause : diagnosis->also)
    absl::StrAppend(&said, " [", Name(cause.reason), " ", cause.culprit.method, "]");
  return said;
}

TEST(Diagnose, TheCallerIsTheApplicationsLineBelowTheCulprit) {
  EXPECT_EQ(Said(Parked({"app.A.callback", "org.sqlite.DB.step native", "org.sqlite.DB.execute",
                         "app.A.query"})),
            "native-frame step query");
  EXPECT_EQ(
      Said({"org.sqlite.DB.step native", "other.B.helper", "app.A.query"}, Activity::kInNative),
      "native-call step query");
  EXPECT_EQ(Said({"org.sqlite.DB.step native", "other.B.helper"}, Activity::kInNative),
            "native-call step helper");
  EXPECT_EQ(Said({"org.sqlite.DB.step native", "java.lang.Thread.run"}, Activity::kInNative),
            "native-call step -");
}

TEST(Diagnose, TheNearestCauseWinsAndTheRestAreListed) {
  EXPECT_EQ(Said(Parked({"app.A.<clinit>", "app.A.guard locked", "app.A.jni native", "app.A.run"}),
                 Activity::kParked, 21),
            "class-init <clinit> <clinit> [monitor guard] [native-frame jni]");
}

TEST(Diagnose, FfmIsBlamedOnTheMethodThatMadeTheDowncall) {
  const Names downcall = {"java.lang.invoke.LambdaForm$MH/0x1.invoke",
                          "jdk.internal.foreign.abi.DowncallStub/0x2.invoke",
                          "java.lang.invoke.Invokers$Holder.invokeExact_MT", "app.A.call"};
  EXPECT_EQ(Said(downcall, Activity::kInNative), "native-call call call");
  EXPECT_EQ(Said(Parked(downcall)), "native-frame call call");
}

TEST(Diagnose, ALoaderPinsOnlyIfTheVmCalledIt) {
  const Names loading = {"app.Inner.loadClass", "app.Outer.loadClass",
                         "java.lang.ClassLoader.loadClass", "app.A.use"};
  EXPECT_EQ(Said(loading, Activity::kEnteringMonitor, 25, {.member = "loadClass"}), "not pinned");
  const auto diagnosis = Diagnose(StackOf(loading), Activity::kEnteringMonitor, false,
                                  [](size_t) { return Instruction{}; });
  EXPECT_EQ(diagnosis->site.culprit->class_name, "app.Outer");
  EXPECT_TRUE(diagnosis->warmup);
  EXPECT_EQ(Said(Parked({"app.L.loadClass", "java.lang.Class.forName0 native", "app.A.use"})),
            "class-load loadClass loadClass");
}

TEST(Diagnose, TheJdksOwnReadingAndLockingDuringALoadArePartOfTheLoad) {
  EXPECT_EQ(Said({"java.io.RandomAccessFile.readBytes0 native", "java.util.zip.ZipFile.read locked",
                  "java.lang.ClassLoader.loadClass locked", "app.A.use"},
                 Activity::kInNative, 21),
            "class-load loadClass use");
  EXPECT_EQ(Said({"java.io.FileInputStream.read0 native", "app.A.config", "app.A.<clinit>"},
                 Activity::kInNative),
            "jdk-io config config [class-init <clinit>]");
}

TEST(Diagnose, AJdkNativeThatShouldNotBlockCountsOnlyIfItDoes) {
  const Names inflating = {"java.util.zip.Inflater.inflateBytesBytes native", "app.A.unzip"};
  EXPECT_EQ(Said(inflating, Activity::kInNative), "not pinned");
  EXPECT_EQ(Said(inflating, Activity::kAsleepInNative), "jdk-io unzip unzip");
  EXPECT_EQ(Said({"app.A.compute", "app.A.jni native"}, Activity::kInNative), "not pinned");
}

TEST(Diagnose, MonitorsPinOnlyBeforeJdk24) {
  EXPECT_EQ(Said({"app.A.enter"}, Activity::kEnteringMonitor, 21), "monitor enter enter");
  EXPECT_EQ(Said({"app.A.enter"}, Activity::kEnteringMonitor, 24), "not pinned");
  EXPECT_EQ(Said({"java.lang.Object.wait0 native", "app.A.await"}, Activity::kWaiting, 25),
            "not pinned");
  EXPECT_EQ(Said({"app.A.jni native", "app.A.run"}, Activity::kEnteringMonitor, 25),
            "native-call jni run");
}

TEST(Diagnose, AdviceFitsTheJdk) {
  Diagnosis socket{.site = {Reason::kNativeFrame}, .operation = Operation::kSocket};
  EXPECT_THAT(std::string(Advise(socket, 25)), HasSubstr("-Djdk.pollerMode=1"));
  EXPECT_THAT(std::string(Advise(socket, 21)), ::testing::Not(HasSubstr("pollerMode")));
}

TEST(ShownStack, KeepsTheCulpritAtAnyDepthAndAccountsForEveryFrame) {
  std::mt19937 random(2);
  for (int round = 0; round < 50; ++round) {
    Names names(1 + random() % 2'000, "app.A.deep");
    const size_t culprit = random() % names.size();
    names[culprit] = "app.A.culprit";
    const Stack shown = ShownStack(StackOf(names), {culprit}).Frames();
    size_t frames = 0;
    for (const Frame& frame : shown) frames += 1 + frame.omitted_above;
    EXPECT_EQ(frames, names.size());
    EXPECT_LE(shown.size(), 160);
    EXPECT_EQ(std::ranges::count(shown, "culprit", &Frame::method), 1);
  }
}

TEST(OriginRule, GuessesFromTheCommandAndTheLocation) {
  const OriginRule fat({}, "/srv/my app/shop.jar --port 1");
  EXPECT_EQ(fat.Of("a.Shop", false, "/srv/my%20app/shop.jar"), Origin::kApplication);
  EXPECT_EQ(fat.Of("a.Shop", false, "nested:/srv/shop.jar/!BOOT-INF/classes/!/"),
            Origin::kApplication);
  EXPECT_EQ(fat.Of("b.Lib", false, "nested:/srv/shop.jar/!BOOT-INF/lib/b.jar!/"), Origin::kUnknown);
  EXPECT_EQ(fat.Of("org.rocksdb.RocksDB", false, "/srv/shop.jar"), Origin::kLibrary);
  EXPECT_EQ(fat.Of("com.sun.jna.Native", false, "/srv/jna.jar"), Origin::kLibrary);
  EXPECT_EQ(OriginRule({}, "com.acme.Main x.jar").Of("com.acme.db.Store", false, "/db.jar"),
            Origin::kApplication);
  EXPECT_EQ(OriginRule({"org.apache.mine"}, "").Of("org.apache.mine.A", false, ""),
            Origin::kApplication);
  EXPECT_EQ(OriginRule({"mine"}, "").Of("other.A", false, "/classes/"), Origin::kLibrary);
}

TEST(Bytecode, FindsTheExtentOfASynchronizedBlock) {
  const std::vector<uint8_t> code = {
      0x11, 0xc2, 0xc2,              //  0 sipush, whose operands look like monitorenter
      0xc2,                          //  3 monitorenter
      0x2b, 0xc3, 0xb1,              //  4 an early return
      0xb8, 0x00, 0x01,              //  7 a call, inside
      0x4d, 0x2b, 0xc3, 0x2c, 0xbf,  // 10 the handler
      0xb8, 0x00, 0x01};             // 15 a call, outside
  EXPECT_FALSE(InsideSynchronizedBlock(code, 3));
  EXPECT_TRUE(InsideSynchronizedBlock(code, 7));
  EXPECT_FALSE(InsideSynchronizedBlock(code, 15));
  EXPECT_EQ(StepBackToMonitorEnter(code, 4), 3);
  EXPECT_EQ(StepBackToMonitorEnter(code, 3), 3);
}

TEST(Bytecode, NamesTheClassAndMemberOfAnInstruction) {
  const std::vector<uint8_t> pool = {
      5,  0, 0, 0, 0, 0, 0, 0, 0,  // A long takes entries 1 and 2.
      10, 0, 4, 0, 5, 7, 0, 6, 12, 0, 7, 0, 7, 1, 0, 3, 'a', '/', 'B', 1, 0, 1, 'm'};
  const Instruction call = InstructionAt({0xb8, 0, 3}, 0, pool);
  EXPECT_TRUE(call.initialises);
  EXPECT_EQ(call.class_name, "a.B");
  EXPECT_EQ(call.member, "m");
  EXPECT_FALSE(InstructionAt({0xc0, 0, 4}, 0, pool).initialises);
  EXPECT_EQ(InstructionAt({0xbb, 0, 99}, 0, pool).class_name, "");
}

}  // namespace
}  // namespace pinwatch
