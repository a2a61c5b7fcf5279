#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace pinwatch::testing {
namespace {

constexpr char kExpected[] =
    "right 16, timed 5 and 5, untimed 10\n"
    "depth 100, calls left 0\n"
    "timed adds 1 frame\n"
    "untimed adds 1 frame\n";

TEST(Trampoline, WorksOnThisMachine) {
  EXPECT_EQ(RunProcess({absl::StrCat(kBuildDir, "/trampoline_exercise")}).out, kExpected);
}

TEST(Trampoline, WorksOnAarch64) {
  const TempDir dir;
  const Exit built =
      RunProcess({"aarch64-linux-gnu-g++", "-std=c++20", "-O2", "-static", "-I.", "-isystem",
                  ABSEIL_SOURCE, "-isystem", absl::StrCat(kJdk25Home, "/include"), "-isystem",
                  absl::StrCat(kJdk25Home, "/include/linux"), "tests/full/trampoline/exercise.cc",
                  "agent/hooks/trampoline_aarch64.S", "-o", dir / "exercise"},
                 {.directory = kSourceDir});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(RunProcess({"qemu-aarch64", dir / "exercise"}).out, kExpected);
}

}  // namespace
}  // namespace pinwatch::testing
