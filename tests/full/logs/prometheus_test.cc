#include <gmock/gmock.h>
#include <netinet/in.h>
#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/support/jvm.h"
#include "tests/support/paths.h"
#include "tests/unit/logs/sample_log.h"
#include "tests/unit/logs/served.h"

namespace pinwatch::testing {
namespace {

std::string Source(std::string_view path) { return absl::StrCat(kSourceDir, "/", path); }

// Prometheus does not tell which port it was given for 0.
std::string FreeAddress() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  EXPECT_EQ(bind(probe, reinterpret_cast<sockaddr*>(&address), size), 0);
  getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size);
  close(probe);
  return absl::StrCat("127.0.0.1:", ntohs(address.sin_port));
}

class Prometheus {
 public:
  explicit Prometheus(const Served& target)
      : process_({"prometheus", "--config.file=" + dir_.Write("config.yml", Config(target).dump()),
                  "--storage.tsdb.path=" + dir_ / "data", "--web.listen-address=" + address_},
                 {.deadline = 3 * kDeadline}) {}

  // Whether the query has a result.
  bool Finds(const std::string& query) const {
    const json answer = json::parse(
        HttpGet("http://" + address_ + "/api/v1/query", {"--data-urlencode", "query=" + query}),
        nullptr, false);
    return answer.is_object() && !answer.value("/data/result"_json_pointer, json::array()).empty();
  }

 private:
  static json Config(const Served& target) {
    const json job = {{"job_name", "pinwatch"},
                      {"static_configs", {{{"targets", {target.address()}}}}}};
    return {{"global", {{"scrape_interval", "1s"}, {"evaluation_interval", "1s"}}},
            {"rule_files", {Source("monitoring/alerts.yml")}},
            {"scrape_configs", json::array({job})}};
  }

  TempDir dir_;
  std::string address_ = FreeAddress();
  Process process_;
};

using PrometheusTest = SampleLogTest;

TEST_F(PrometheusTest, EachRuleFiresOnItsCaseAndNotOnItsTwin) {
  const Exit exit =
      RunProcess({"promtool", "test", "rules", Source("tests/full/logs/alerts_test.yml")});
  EXPECT_EQ(exit.status, 0) << exit.out << exit.err;
}

TEST_F(PrometheusTest, ThePagePassesPromtoolWithUsersTextInItsLabels) {
  const std::string page = Served({LogOf(HostileRecords())}).Page();
  EXPECT_THAT(page, ::testing::HasSubstr("</script>"));
  const Exit exit = RunProcess({"promtool", "check", "metrics"}, {.input = page});
  EXPECT_EQ(exit.status, 0) << exit.out << exit.err;
}

TEST_F(PrometheusTest, TheAlertFiresOnARealHangAndEveryPanelHasData) {
  const std::string log = dir_ / "pins.jsonl";
  const Served served({log});
  const Prometheus prometheus(served);
  RunProcess(Java(21, {AgentFlag("file=" + log), "cases.Cases", "jni-block"}));
  const std::string alert = R"(ALERTS{alertname="PinwatchDeadlock",alertstate="firing"})";
  ASSERT_TRUE(
      Eventually([&] { return prometheus.Finds("pinwatch_pin_duration_seconds_count > 0"); }));
  EXPECT_FALSE(prometheus.Finds(alert));

  const Process hung(Java(21, {AgentFlag("file=" + log), "hangs.Hangs", "free-lock-synchronized"}),
                     {.deadline = 3 * kDeadline});
  ASSERT_TRUE(Eventually([&] { return prometheus.Finds(alert); })) << served.Page();
  EXPECT_TRUE(Eventually([&] { return prometheus.Finds("pinwatch_carriers_pinned == 2"); }));

  const json dashboard = json::parse(ReadFile(Source("monitoring/grafana-dashboard.json")));
  ASSERT_FALSE(dashboard.at("panels").empty());
  for (const json& panel : dashboard.at("panels")) {
    for (const json& target : panel.at("targets")) {
      const std::string query = absl::StrReplaceAll(
          target.at("expr").get<std::string>(),
          {{"$instance", ".*"}, {"$__rate_interval", "1m"}, {"$__range", "1h"}});
      ASSERT_TRUE(Eventually([&] { return prometheus.Finds(query); })) << query;
    }
  }
}

}  // namespace
}  // namespace pinwatch::testing
