#include <gmock/gmock.h>

#include <fstream>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "tests/unit/logs/sample_log.h"
#include "tests/unit/logs/served.h"

namespace pinwatch::testing {
namespace {

using ::testing::HasSubstr;

constexpr char kCount[] = "pinwatch_pin_duration_seconds_count";

class ServeTest : public SampleLogTest {
 protected:
  void Append(const std::string& text) const { std::ofstream(log_, std::ios::app) << text; }

  // As if written just now, or `silence` ago.
  static json Ongoing(const json& record, absl::Duration silence = absl::ZeroDuration()) {
    return With(record, {{"ongoing", true},
                         {"duration_ns", 100'000 * kMs},
                         {"time", absl::FormatTime(absl::Now() - absl::Seconds(100) - silence)}});
  }

  const std::string log_ = dir_ / "pins.jsonl";
};

TEST_F(ServeTest, CountsEachPinOnceWithOrWithoutARecord) {
  Append(Lines({SampleStart(), SamplePin(1, 30), SamplePin(1, 30)}));
  const Served served({log_});
  EXPECT_THAT(served.address(), ::testing::StartsWith("127.0.0.1:"));
  EXPECT_EQ(served.Sum(kCount), 1);
  const json summary = With(SampleSummary({SampleSite("load", 5, 34, 30)}), {{"dropped", 2}});
  Append(Lines({summary, summary, SamplePin(2, 40)}));
  const std::string labels =
      R"({reason="native-call",site="org.db.Native.step from com.example.Store.load")";
  EXPECT_THAT(
      served.Page(),
      AllOf(HasSubstr("_count" + labels + "} 6\n"), HasSubstr("_sum" + labels + "} 0.074\n"),
            HasSubstr(labels + ",le=\"0.02\"} 4\n"), HasSubstr(labels + ",le=\"0.05\"} 6\n"),
            HasSubstr("\npinwatch_records_dropped_total 2\n")));
}

TEST_F(ServeTest, FollowsCreationTornWritesRotationAndTruncation) {
  const Served served({dir_ / "*.jsonl"});
  const std::string pin = Lines({SamplePin(1, 30)});
  Append(Lines({SampleStart()}) + pin.substr(0, 100));
  EXPECT_EQ(served.Sum(kCount), 0);
  Append(pin.substr(100));
  std::filesystem::rename(log_, log_ + ".1");
  Append(Lines({SampleStart(), SamplePin(2, 30), SamplePin(3, 30)}));
  EXPECT_EQ(served.Sum(kCount), 3);
  std::ofstream(log_) << Lines({SamplePin(4, 30)});
  EXPECT_EQ(served.Sum(kCount), 4);
  std::ofstream(log_) << Lines({SampleStart(), SamplePin(5, 30), SamplePin(6, 30)});
  EXPECT_EQ(served.Sum(kCount), 6);
  EXPECT_EQ(served.Sum("pinwatch_log_lines_skipped_total"), 0);
}

TEST_F(ServeTest, GaugesMoveDuringAHangAndFallAfterIt) {
  const json deadlock = SampleStarvation(2, "deadlock", {1});
  Append(Lines({SampleStart(), Ongoing(SamplePin(1, 0)), Ongoing(deadlock), Ongoing(deadlock)}));
  const Served served({log_});
  EXPECT_EQ(served.Sum("pinwatch_carriers_pinned"), 1);
  EXPECT_EQ(served.Sum("pinwatch_starving{verdict=\"deadlock\"}"), 1);
  const double age = served.Sum("pinwatch_oldest_pin_age_seconds");
  EXPECT_GE(age, 100);
  EXPECT_GT(served.Sum("pinwatch_oldest_pin_age_seconds"), age);
  Append(Lines({SamplePin(1, 101'000), With(deadlock, {{"duration_ns", 101'000 * kMs}})}));
  EXPECT_EQ(served.Sum("pinwatch_carriers_pinned") + served.Sum("pinwatch_starving"), 0);
  EXPECT_EQ(served.Sum("pinwatch_starvations_total"), 1);
  EXPECT_EQ(served.Sum("pinwatch_starved_seconds_total"), 101);
}

TEST_F(ServeTest, ForgetsTheHangOfAJvmThatIsGone) {
  Append(Lines({SampleStart(), Ongoing(SamplePin(1, 0), absl::Seconds(120))}));
  const Served served({log_});
  EXPECT_EQ(served.Sum("pinwatch_carriers_pinned"), 0);
  Append(Lines({Ongoing(SamplePin(2, 0))}));
  EXPECT_EQ(served.Sum("pinwatch_carriers_pinned"), 1);
  Append(Lines({With(SampleStart(), {{"run", "restarted"}, {"time", TimeAt(5000)}})}));
  EXPECT_EQ(served.Sum("pinwatch_carriers_pinned"), 0);
  EXPECT_EQ(served.Sum("pinwatch_carriers "), 2);
}

TEST_F(ServeTest, BoundsAndEscapesItsLabels) {
  Append(Lines(HostileRecords()));
  for (int id = 10; id < 20; ++id) Append(Lines({SamplePin(id, 30, absl::StrCat("m", id))}));
  EXPECT_THAT(Served({log_, "--max-sites", "3"}).Page(),
              AllOf(HasSubstr(R"(_count{reason="native-call",site="other"} 8)"),
                    HasSubstr(R"(Store.</script><b>\"x\"\\n\\x1b[31m)")));
}

TEST_F(ServeTest, RefusesWhatItCannotServe) {
  EXPECT_THAT(RefusalOf({"serve", "--port", "0", Text("[pinwatch] PIN 1\n")}),
              HasSubstr("text log"));
  EXPECT_THAT(RefusalOf({"serve", "--port", "0", dir_ / "absent/log"}),
              HasSubstr("folder does not exist"));
  EXPECT_THAT(RefusalOf({"serve", "--port", "0", dir_.path()}), HasSubstr("no regular file"));
  const Served first({log_});
  const std::string port = first.address().substr(first.address().find(':') + 1);
  EXPECT_THAT(RefusalOf({"serve", log_, "--port", port}), HasSubstr("already in use"));
}

}  // namespace
}  // namespace pinwatch::testing
