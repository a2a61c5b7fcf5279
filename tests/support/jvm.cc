#include "tests/support/jvm.h"

#include <gtest/gtest.h>

#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {

using nlohmann::json;

Argv Java(int jdk, const Argv& rest) {
  Argv argv = {JdkTool(jdk, "java"),
               "-Xcheck:jni",
               "-Djdk.virtualThreadScheduler.parallelism=2",
               "--enable-native-access=ALL-UNNAMED",
               "--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED",
               absl::StrCat("-Djava.library.path=", kBuildDir),
               "-cp",
               absl::StrCat(kBuildDir, "/classes:", kBuildDir, "/test-classes:", kBuildDir,
                            "/test-classes-", jdk == 21 ? 21 : 22)};
  if (jdk == 21) argv.emplace_back("--enable-preview");
  argv.insert(argv.end(), rest.begin(), rest.end());
  return argv;
}

std::string AgentFlag(const std::string& options) {
  return absl::StrCat("-agentpath:", kAgent, options.empty() ? "" : "=", options);
}

Log Log::Read(const std::string& path) { return Log(ReadFile(path)); }

Log::Log(const std::string& text) : text_(text) {
  std::vector<std::string> lines = absl::StrSplit(text, '\n');
  lines.pop_back();
  for (const std::string& line : lines) {
    json record = json::parse(line, nullptr, /*allow_exceptions=*/false);
    EXPECT_TRUE(record.is_object()) << line;
    if (record.is_object()) lines_.push_back(std::move(record));
  }
}

std::vector<json> Log::Of(const std::string& type) const {
  std::vector<json> records;
  std::map<std::pair<std::string, int64_t>, size_t> places;
  for (const json& line : lines_) {
    if (line.at("type") != type) continue;
    const std::pair<std::string, int64_t> key(line.at("run"), line.value("id", 0));
    const auto [place, is_new] = places.emplace(key, records.size());
    if (is_new) records.emplace_back();
    records[place->second] = line;
  }
  return records;
}

std::vector<json> Log::PinsOf(const std::string& thread_name) const {
  std::vector<json> pins = Of("pin");
  std::erase_if(pins, [&](const json& pin) { return pin.at("thread").at("name") != thread_name; });
  return pins;
}

json Log::Summary() const {
  const std::vector<json> summaries = Of("summary");
  return summaries.empty() ? json() : summaries.back();
}

Watched RunWatched(int jdk, const Argv& rest, const std::string& options) {
  const TempDir dir;
  Argv arguments = {AgentFlag(absl::StrCat("file=", dir / "pins.jsonl", ",", options))};
  arguments.insert(arguments.end(), rest.begin(), rest.end());
  Exit exit = RunProcess(Java(jdk, arguments), {.directory = dir.path()});
  for (const char* complaint : {"in native method", "JNI local refs", "A fatal error"}) {
    EXPECT_FALSE(absl::StrContains(exit.out + exit.err, complaint)) << exit.out << exit.err;
  }
  return {std::move(exit), Log::Read(dir / "pins.jsonl")};
}

std::string MethodOf(const json& frame) {
  if (frame.is_null()) return "";
  return absl::StrCat(frame.at("class").get<std::string>(), ".",
                      frame.at("method").get<std::string>());
}

}  // namespace pinwatch::testing
