#include <gtest/gtest.h>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tests/support/jvm.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {
namespace {

TEST(Package, UnpackedElsewhereItFindsAPin) {
  const TempDir dir;
  const Exit packed = RunProcess(
      {CPACK, "--config", absl::StrCat(kBuildDir, "/CPackConfig.cmake"), "-B", dir.path()});
  ASSERT_EQ(packed.status, 0) << packed.out << packed.err;
  const std::string home = dir / "my tools";
  std::filesystem::create_directory(home);
  ASSERT_EQ(
      RunProcess({"sh", "-c",
                  "tar -xf ../pinwatch-" PINWATCH_VERSION "-linux-*.tar.gz --strip-components=1"},
                 {.directory = home})
          .status,
      0);
  for (const char* name : {"abseil", "cli11", "cpp-httplib", "d3", "gcc-runtime", "nlohmann-json",
                           "simdjson", "zlib"}) {
    EXPECT_NE(ReadFile(absl::StrCat(home, "/licenses/", name, ".txt")), "") << name;
  }
  EXPECT_NE(ReadFile(home + "/LICENSE"), "");

  std::filesystem::create_symlink(home + "/bin/pinwatch", dir / "link");
  Argv run = Java(25, {"cases.Cases", "jni-block"});
  run.insert(run.begin(), {dir / "link", "run", "--file", dir / "pins.jsonl", "--"});
  const Exit exit = RunProcess(run, {.directory = dir.path()});
  EXPECT_EQ(exit.status, 0) << exit.err;
  EXPECT_TRUE(absl::StrContains(exit.out + exit.err, "PinLib.block")) << exit.out << exit.err;
  const Log log = Log::Read(dir / "pins.jsonl");
  ASSERT_FALSE(log.PinsOf("jni-block").empty()) << log.text();
  EXPECT_EQ(log.PinsOf("jni-block").back()["reason"], "native-call");

  std::filesystem::remove(home + "/lib/libpinwatch.so");
  const Exit without_agent = RunProcess(run, {.directory = dir.path()});
  EXPECT_EQ(without_agent.status, 2) << "it must not fall back on the checkout's agent";
}

}  // namespace
}  // namespace pinwatch::testing
