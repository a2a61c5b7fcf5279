// The tutorial's service, under load, with the agent and JFR side by side.
#include <gtest/gtest.h>

#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tests/support/jvm.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {
namespace {

using nlohmann::json;

// "reason culprit caller" of each site.
std::set<std::string> Sites(const std::string& log) {
  const json summary = Log::Read(log).Summary();
  std::set<std::string> sites;
  for (const json& site : summary.at("sites")) {
    sites.insert(absl::StrCat(site["reason"].get<std::string>(), " ", MethodOf(site["culprit"]),
                              " ", MethodOf(site["caller"])));
  }
  return sites;
}

void ExpectNothingThatOnlyJfrSaw(const std::string& run) {
  const Exit exit = RunCli({"compare", run + ".jsonl", run + ".jfr", "--format", "json"},
                           {.environment = {absl::StrCat("JAVA_HOME=", kJdk25Home)}});
  ASSERT_EQ(exit.status, 0) << exit.err;
  const json compared = json::parse(exit.out);
  EXPECT_EQ(compared["only_jfr"], json::array());
  EXPECT_FALSE(compared["both"].empty());
  EXPECT_FALSE(compared["only_pinwatch"].empty());
}

TEST(Shop, EachLibrarysPinIsTracedToItsCallerAndTheAdviceRemovesIt) {
  const TempDir dir;
  const Exit exit =
      RunProcess({absl::StrCat(kSourceDir, "/examples/spring-boot/run.sh"), dir.path(), "3"},
                 {.deadline = absl::Minutes(9)});
  ASSERT_EQ(exit.status, 0) << exit.out << exit.err;
  for (const int jdk : {21, 25}) {
    SCOPED_TRACE(jdk);
    ExpectNothingThatOnlyJfrSaw(dir / absl::StrCat("before-", jdk));
    const std::set<std::string> before = Sites(dir / absl::StrCat("before-", jdk, ".jsonl"));
    // From JDK 22 on zstd-jni makes critical FFM downcalls.
    const char* zstd =
        jdk == 21
            ? "native-call com.github.luben.zstd.ZstdCompressCtx.compressByteArray0 "
              "shop.Archive.storeInvoices"
            : "native-call com.github.luben.zstd.ZstdBinding.compress2 shop.Archive.storeInvoices";
    for (const char* site :
         {"native-call org.sqlite.core.NativeDB.step shop.Sales.bestseller", zstd,
          "native-call org.rocksdb.RocksDB.compactRange shop.Archive.storeInvoices",
          "native-call com.sun.jna.Native.invokeInt shop.Warehouse.nearestShelf",
          "native-frame com.sun.jna.Native.invokeVoid shop.Warehouse.nearestShelf"}) {
      EXPECT_TRUE(before.contains(site))
          << site << " is not in " << ::testing::PrintToString(before);
    }
    for (const std::string& site : Sites(dir / absl::StrCat("after-", jdk, ".jsonl"))) {
      EXPECT_FALSE(site.starts_with("native-") && absl::StrContains(site, " shop.")) << site;
    }
  }
}

}  // namespace
}  // namespace pinwatch::testing
