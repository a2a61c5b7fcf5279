#include <gtest/gtest.h>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace pinwatch::testing {
namespace {

constexpr char kUserProject[] = "tests/full/java/project";

class Maven : public ::testing::Test {
 protected:
  Exit RunTests(int jdk, const std::string& project, const Argv& flags) {
    Argv argv = {absl::StrCat(kSourceDir, "/tests/full/java/maven.sh"), absl::StrCat(jdk), project,
                 dir_.path(), "test"};
    argv.insert(argv.end(), flags.begin(), flags.end());
    return RunProcess(argv, {.deadline = absl::Minutes(9)});
  }

  std::string Report(std::string_view module, std::string_view test) const {
    return ReadFile(dir_ / absl::StrCat(module, "/target/surefire-reports/", test, ".txt"));
  }

  void ExpectOnlyThePinningTestFails(const Exit& exit) const {
    const std::string report = Report(".", "shop.PricesTest");
    EXPECT_EQ(exit.status, 1);
    for (const char* text :
         {"Tests run: 4, Failures: 1, Errors: 0", "shop.PricesTest.pins", "1 pin: native-frame in ",
          "called from shop.PricesTest.fetchInCallback(", "pinwatch-offload",
          "at shop.PricesTest.fetch("}) {
      EXPECT_TRUE(absl::StrContains(report, text)) << text << '\n'
                                                   << report << exit.out << exit.err;
    }
    EXPECT_TRUE(absl::StrContains(exit.out + exit.err,
                                  "left behind by shop.PricesTest.leavesAThreadBehind"));
  }

  TempDir dir_;
};

class MavenOnJdk : public Maven, public ::testing::WithParamInterface<int> {
 protected:
  static std::string Junit() {
    return GetParam() == 21 ? "-Djunit.version=5.14.5" : "-Djunit.version=6.1.3";
  }
};

TEST_P(MavenOnJdk, TheLibrariesPassTheirOwnTests) {
  const Exit exit = RunTests(GetParam(), "java", {Junit()});
  EXPECT_EQ(exit.status, 0) << exit.out << exit.err;
  EXPECT_TRUE(absl::StrContains(Report("junit", "pinwatch.junit.PinExtensionTest"), "Failures: 0"));
  EXPECT_TRUE(absl::StrContains(Report("offload", "pinwatch.offload.OffloadTest"), "Failures: 0"));
}

TEST_P(MavenOnJdk, OneDependencyFailsAPinningTestAndPassesItsTwin) {
  ExpectOnlyThePinningTestFails(RunTests(GetParam(), kUserProject, {Junit()}));
}

INSTANTIATE_TEST_SUITE_P(Jdk, MavenOnJdk, ::testing::Values(21, 25),
                         ::testing::PrintToStringParamName());

TEST_F(Maven, AnAgentThatIsAlreadyThereIsUsed) {
  ExpectOnlyThePinningTestFails(
      RunTests(24, kUserProject,
               {absl::StrCat("-DargLine=-agentpath:", kAgent, "=threshold=1m"),
                "-Dpinwatch.library=/missing.so"}));
}

TEST_F(Maven, WithoutAnAgentEveryWatchedTestFails) {
  const Exit exit = RunTests(25, kUserProject, {"-Dpinwatch.library=/missing.so"});
  const std::string report = Report(".", "shop.PricesTest");
  EXPECT_TRUE(absl::StrContains(report, "Tests run: 4, Failures: 0, Errors: 3"))
      << report << exit.out;
  EXPECT_TRUE(absl::StrContains(report, "pinwatch cannot load its agent"));
  EXPECT_TRUE(absl::StrContains(report, "/missing.so"));
}

}  // namespace
}  // namespace pinwatch::testing
