#include "tests/unit/logs/sample_log.h"

#include <cmath>

#include "absl/strings/str_cat.h"

namespace pinwatch::testing {
namespace {

int64_t Nanos(double millis) { return std::llround(millis * kMs); }

json Thread(int id, const std::string& name) {
  return {{"id", id}, {"name", name}, {"virtual", true}};
}

json Episode(const std::string& type, int id, double millis) {
  return {{"type", type},
          {"run", "a"},
          {"id", id},
          {"ongoing", false},
          {"time", TimeAt(id * 1000)},
          {"start_ns", Nanos(id * 1000)},
          {"duration_ns", Nanos(millis)}};
}

json SiteKey(const std::string& method) {
  return {{"reason", "native-call"},
          {"culprit", SampleFrame("org.db.Native", "step")},
          {"caller", SampleFrame("com.example.Store", method)}};
}

}  // namespace

std::string TimeAt(double millis) {
  return absl::FormatTime(absl::FromUnixSeconds(1'700'000'000) + absl::Milliseconds(millis),
                          absl::UTCTimeZone());
}

json SampleFrame(const std::string& class_name, const std::string& method, int line) {
  return {{"class", class_name},
          {"method", method},
          {"file", "F.java"},
          {"line", line},
          {"native", false}};
}

json SampleStart() {
  return {{"type", "start"},
          {"run", "a"},
          {"schema", 1},
          {"version", "0.1.0"},
          {"pid", 42},
          {"jdk", "21.0.5"},
          {"java_home", "/nowhere"},
          {"time", TimeAt(0)},
          {"carriers", 2},
          {"options", {{"threshold", "20ms"}}},
          {"unavailable", json::array()}};
}

json SamplePin(int id, double millis, const std::string& method) {
  const json key = SiteKey(method);
  return With(With(Episode("pin", id, millis), key),
              {{"cpu_ns", 0},
               {"also", json::array()},
               {"operation", "native"},
               {"thread", Thread(100, "worker")},
               {"carrier", {{"id", 7}, {"name", "carrier-1"}, {"virtual", false}, {"tid", 43}}},
               {"stack", {key["culprit"], key["caller"], SampleFrame("java.lang.Thread", "run")}},
               {"lock", nullptr},
               {"detail", json::object()},
               {"advice", "Offload it."}});
}

json SampleStarvation(int id, const std::string& verdict, const std::vector<int>& pins) {
  return With(Episode("starvation", id, 500), {{"verdict", verdict},
                                               {"explanation", "No carrier is free."},
                                               {"pins", pins},
                                               {"queued", 3},
                                               {"waits_for",
                                                {{{"thread", Thread(100, "worker")},
                                                  {"resource", "a lock"},
                                                  {"holder", Thread(101, "owner")}},
                                                 {{"thread", Thread(101, "owner")},
                                                  {"resource", "a carrier"},
                                                  {"holder", Thread(100, "worker")}}}}});
}

json SampleSite(const std::string& method, int64_t count, double total_millis, double max_millis) {
  return With(SiteKey(method),
              {{"count", count}, {"total_ns", Nanos(total_millis)}, {"max_ns", Nanos(max_millis)}});
}

json SampleSummary(const std::vector<json>& sites) {
  int64_t pins = 0;
  int64_t pinned = 0;
  for (const json& site : sites) {
    pins += site["count"].get<int64_t>();
    pinned += site["total_ns"].get<int64_t>();
  }
  return {{"type", "summary"},
          {"run", "a"},
          {"id", 0},
          {"pins", pins},
          {"pinned_ns", pinned},
          {"carrier_ns", Nanos(20'000)},
          {"dropped", 0},
          {"sites", sites},
          {"cpu", {{"process_ns", 3}, {"gc_ns", 2}, {"agent_ns", 1}}}};
}

json With(json record, const json& changes) {
  record.update(changes);
  return record;
}

std::string Lines(const std::vector<json>& records) {
  std::string text;
  for (const json& record : records) absl::StrAppend(&text, record.dump(), "\n");
  return text;
}

std::vector<json> HostileRecords() {
  json pin = With(SamplePin(1, 50, kHostileName), {{"advice", kHostileName}});
  pin["thread"]["name"] = pin["carrier"]["name"] = kHostileName;
  json deadlock = With(SampleStarvation(2, "deadlock", {1}), {{"explanation", kHostileName}});
  deadlock["waits_for"][0]["thread"] = deadlock["waits_for"][1]["holder"] = pin["thread"];
  deadlock["waits_for"][0]["resource"] = kHostileName;
  return {With(SampleStart(), {{"jdk", kHostileName}, {"unavailable", {kHostileName}}}), pin,
          deadlock};
}

std::string SampleLogTest::Text(const std::string& text) {
  return dir_.Write(absl::StrCat("file", ++files_), text);
}

json SampleLogTest::JsonOf(Argv arguments, const Launch& launch) {
  arguments.insert(arguments.begin() + 1, {"--format", "json"});
  const Exit exit = RunCli(arguments, launch);
  EXPECT_EQ(exit.status, 0) << exit.err;
  return json::parse(exit.out);
}

std::string SampleLogTest::RefusalOf(const Argv& arguments) {
  const Exit exit = RunCli(arguments);
  EXPECT_EQ(exit.status, 2) << exit.out << exit.err;
  return exit.err;
}

}  // namespace pinwatch::testing
