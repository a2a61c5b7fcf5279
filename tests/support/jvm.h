// Real JVMs, with the agent or without, and the logs that it writes.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/process.h"

namespace pinwatch::testing {

inline constexpr int kJdks[] = {21, 24, 25};

// The base of suites that run on each of kJdks.
class OnEachJdk : public ::testing::TestWithParam<int> {
 protected:
  static int jdk() { return GetParam(); }
};

#define PINWATCH_ON_EACH_JDK(suite)                                \
  INSTANTIATE_TEST_SUITE_P(Jdk, suite, ::testing::ValuesIn(kJdks), \
                           ::testing::PrintToStringParamName())

// `java` under -Xcheck:jni, with two carriers, pinlib and every test class; then `rest`.
Argv Java(int jdk, const Argv& rest);

// The -agentpath flag.
std::string AgentFlag(const std::string& options);

// The finished lines of a JSON Lines log. A line that is not JSON fails the test.
class Log {
 public:
  static Log Read(const std::string& path);
  explicit Log(const std::string& text);

  // In order of first appearance; of those with one run and id, the last.
  std::vector<nlohmann::json> Of(const std::string& type) const;
  std::vector<nlohmann::json> PinsOf(const std::string& thread_name) const;
  nlohmann::json Summary() const;  // The last; null if there is none.

  const std::vector<nlohmann::json>& lines() const { return lines_; }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::vector<nlohmann::json> lines_;
};

struct Watched {
  Exit exit;
  Log log;
};

// Runs Java(jdk, rest) to its end under the agent. Any complaint from -Xcheck:jni fails the test.
Watched RunWatched(int jdk, const Argv& rest, const std::string& options = "");

// "class.method", or "" for null.
std::string MethodOf(const nlohmann::json& frame);

}  // namespace pinwatch::testing
