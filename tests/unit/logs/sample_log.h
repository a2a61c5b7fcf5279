// Logs that hold only the documented fields, for tests of the commands that read them.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/process.h"

namespace pinwatch::testing {

using nlohmann::json;

inline constexpr int64_t kMs = 1'000'000;
inline constexpr char kHostileName[] = "</script><b>\"x\"\n\x1b[31m\U0001F9F5";

// The time of day at which the sample JVM's uptime is `millis`.
std::string TimeAt(double millis);

json SampleFrame(const std::string& class_name, const std::string& method, int line = 10);
json SampleStart();

// At the site whose caller is com.example.Store.`method`, from second `id` of uptime on.
json SamplePin(int id, double millis, const std::string& method = "load");
json SampleStarvation(int id, const std::string& verdict, const std::vector<int>& pins);
json SampleSite(const std::string& method, int64_t count, double total_millis, double max_millis);
json SampleSummary(const std::vector<json>& sites);

// `record` with the members of `changes` replaced.
json With(json record, const json& changes);

std::string Lines(const std::vector<json>& records);

// A deadlock with kHostileName wherever a record holds users' text.
std::vector<json> HostileRecords();

class SampleLogTest : public ::testing::Test {
 protected:
  // Each returns the path of a new file.
  std::string Text(const std::string& text);
  std::string LogOf(const std::vector<json>& records) { return Text(Lines(records)); }

  // Runs the command with --format json, which has to succeed.
  static json JsonOf(Argv arguments, const Launch& launch = {});

  // Runs the command, which has to exit with 2, and returns its message.
  static std::string RefusalOf(const Argv& arguments);

  TempDir dir_;

 private:
  int files_ = 0;
};

}  // namespace pinwatch::testing
