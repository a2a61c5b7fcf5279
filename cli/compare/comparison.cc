#include "cli/compare/comparison.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "agent/record/words.h"
#include "cli/digest/caveats.h"

namespace pinwatch {
namespace {

constexpr Nanos kDefaultJfrThreshold = 20 * kMillisecond;

// The two sides read different clocks, at slightly different points of a park.
constexpr Nanos kSlack = kMillisecond;

// JFR's start time of a JVM is the end of its start-up, not uptime 0.
constexpr absl::Duration kLongestStartUp = absl::Seconds(15);
constexpr absl::Duration kClockDrift = absl::Seconds(2);

absl::Time End(const Pin& pin) { return pin.time + absl::Nanoseconds(pin.end_ns - pin.start_ns); }

// Pids repeat, and in containers all are 1, so the JVM's start has to agree as well.
bool IsRecordedJvm(const RunDigest& run, const Recording& recording) {
  if (!run.start || !recording.pid) return true;
  if (run.start->pid != *recording.pid) return false;
  if (!recording.jvm_start || run.start->start_ns == 0) return true;
  const absl::Time epoch = run.start->time - absl::Nanoseconds(run.start->start_ns);
  return *recording.jvm_start > epoch - kClockDrift &&
         *recording.jvm_start < epoch + kLongestStartUp;
}

absl::Status OfAnotherProcess(const Digest& digest, const Recording& recording) {
  const RunDigest& run = digest.runs.front();
  return absl::InvalidArgumentError(absl::StrCat(
      recording.name, " is a recording of another process: JVM ", *recording.pid,
      recording.jvm_start ? ", started " + FormatInstant(*recording.jvm_start) : "",
      ". The log is of ", FormatRun(run), ", watched from ", FormatInstant(run.start->time),
      digest.runs.size() > 1 ? ", and of others" : ""));
}

// Empty where JFR has an event for such a pin.
std::string_view WhyJfrIsBlind(const Pin& pin, const Start& start) {
  switch (pin.operation) {
    case Operation::kNative:
      return "JFR has no event for time in native code";
    case Operation::kYield:
      return "JFR has no event for a yield that fails";
    case Operation::kClassInitWait:
      return "JFR has no event for waiting on a class";
    case Operation::kMonitorEnter:
    case Operation::kWait:
      return start.jdk < "24" ? "before JDK 24, JFR has no pin event for waiting on a monitor" : "";
    default:
      return "";
  }
}

class Matcher {
 public:
  Matcher(const std::vector<const RunDigest*>& runs, const Recording& recording)
      : runs_(runs), start_(runs.front()->start.value_or(Start())), recording_(recording) {}

  Comparison Match(std::vector<Pin> pins) const {
    Comparison comparison = {.jvm = FormatRun(*runs_.front()),
                             .threshold_ns = start_.threshold_ns,
                             .jfr_threshold_ns = JfrThreshold()};
    std::ranges::sort(pins, {}, [](const Pin& pin) { return std::tie(pin.time, pin.id); });
    std::map<int64_t, std::vector<Candidate>> by_thread;
    for (size_t i = 0; i < pins.size(); ++i) {
      std::vector<Candidate>& candidates = by_thread[pins[i].thread.id];
      const absl::Time before = candidates.empty() ? absl::InfinitePast() : candidates.back().reach;
      candidates.push_back({i, std::max(before, End(pins[i]))});
    }
    std::vector<JfrPin> events = recording_.pins;
    std::ranges::sort(events, {}, &JfrPin::time);
    std::vector<std::vector<JfrPin>> matches(pins.size());
    for (const JfrPin& event : events) {
      if (const std::optional<size_t> best = BestMatch(event, by_thread[event.thread.id], pins)) {
        matches[*best].push_back(event);
      } else {
        comparison.only_jfr.push_back(Explain(event));
      }
    }
    for (size_t i = 0; i < pins.size(); ++i) {
      if (matches[i].empty()) {
        comparison.only_pinwatch.push_back(Explain(pins[i]));
      } else {
        comparison.both.push_back({std::move(pins[i]), std::move(matches[i])});
      }
    }
    return comparison;
  }

 private:
  struct Candidate {
    size_t pin;
    absl::Time reach;  // The latest end of this pin and those before it.
  };

  Nanos JfrThreshold() const { return recording_.threshold_ns.value_or(kDefaultJfrThreshold); }

  // The pins of one hold may interleave, so a pin of a kind that JFR sees wins over a longer
  // overlap.
  std::optional<size_t> BestMatch(const JfrPin& event, const std::vector<Candidate>& candidates,
                                  const std::vector<Pin>& pins) const {
    const absl::Duration slack = absl::Nanoseconds(kSlack);
    std::optional<size_t> best;
    std::pair<bool, absl::Duration> best_score;
    for (auto it = std::ranges::lower_bound(candidates, event.time - slack, {}, &Candidate::reach);
         it != candidates.end() && pins[it->pin].time < event.end() + slack; ++it) {
      const Pin& pin = pins[it->pin];
      const absl::Duration overlap =
          std::min(End(pin), event.end()) - std::max(pin.time, event.time);
      const bool visible = WhyJfrIsBlind(pin, start_).empty();
      const absl::Duration shorter =
          absl::Nanoseconds(std::min(pin.duration_ns, event.duration_ns));
      // A mere touch is a neighbour: threads often go from one pin straight into the next.
      if (overlap < std::min(shorter / 2 - slack, slack) || (!visible && overlap < shorter / 2))
        continue;
      if (const std::pair score(visible, overlap); !best || score > best_score) {
        best = it->pin;
        best_score = score;
      }
    }
    return best;
  }

  Comparison::Lone<Pin> Explain(const Pin& pin) const {
    if (pin.ongoing)
      return {pin, Gap::kNeverEnded, "it never ended, and JFR writes a pin at its end"};
    if (const std::string_view why = WhyJfrIsBlind(pin, start_); !why.empty()) {
      return {pin, Gap::kNoJfrEvent, std::string(why)};
    }
    if ((recording_.begin && pin.time < *recording_.begin) ||
        (recording_.end && End(pin) > *recording_.end)) {
      return {pin, Gap::kOutsideRecording, "it lies outside the recording"};
    }
    const std::string threshold = "JFR's threshold of " + FormatDuration(JfrThreshold());
    if (pin.duration_ns < JfrThreshold() + kSlack) {
      return {pin, Gap::kUnderThreshold, "it is under " + threshold};
    }
    if (pin.end_ns - pin.start_ns > pin.duration_ns) {
      return {pin, Gap::kUnderThreshold, "it is a sum of stretches, each under " + threshold};
    }
    return {pin, Gap::kUnexplained, "JFR has no event that overlaps it"};
  }

  Comparison::Lone<JfrPin> Explain(const JfrPin& event) const {
    const auto watching = std::ranges::find_if(runs_, [&](const RunDigest* run) {
      const bool ended = run->summary && run->summary->final && event.end() > run->summary->time;
      return !ended && (!run->start || (run->start->watching && event.time >= run->start->time));
    });
    if (watching == runs_.end())
      return {event, Gap::kOutsideWatch, "the agent was not watching then"};
    const RunDigest& run = **watching;
    const Nanos threshold = run.start ? run.start->threshold_ns : 0;
    if (event.duration_ns < threshold + kSlack) {
      return {event, Gap::kUnderThreshold,
              absl::StrCat("it is ", event.duration_ns < threshold ? "under" : "at",
                           " pinwatch's threshold of ", FormatDuration(threshold),
                           ", so it counts only in its site")};
    }
    if (run.summary && (run.summary->thinned > 0 || run.summary->dropped > 0)) {
      return {event, Gap::kNotRecorded, "the agent thinned out or dropped records in this run"};
    }
    return {event, Gap::kUnexplained,
            "unless a pause of the JVM stretched it past the threshold, pinwatch missed it"};
  }

  const std::vector<const RunDigest*>& runs_;
  const Start start_;
  const Recording& recording_;
};

std::vector<std::string> Notes(const Digest& digest, const Recording& recording) {
  std::vector<std::string> notes = Caveats(digest);
  if (!recording.pid) {
    notes.emplace_back(
        "The recording has no jdk.JVMInformation, so its process is taken on trust.");
  }
  if (!recording.threshold_ns) {
    notes.emplace_back("The recording does not give its threshold; JFR's default is assumed.");
  }
  if (!recording.enabled && recording.pins.empty()) {
    notes.emplace_back(
        "The recording has no jdk.VirtualThreadPinned events: the event may be off.");
  }
  return notes;
}

}  // namespace

std::string_view Name(Gap gap) {
  return std::array{"no-jfr-event",  "under-threshold", "never-ended", "outside-recording",
                    "outside-watch", "not-recorded",    "unexplained"}[static_cast<int>(gap)];
}

Nanos Comparison::Shared::jfr_duration_ns() const {
  Nanos sum = 0;
  for (const JfrPin& event : events) AddCapped(sum, event.duration_ns);
  return sum;
}

std::vector<std::string> LoggedPins::JavaHomes() const {
  std::vector<std::string> homes;
  for (const RunDigest& run : digest.runs) {
    if (run.start && run.start->watching) homes.push_back(run.start->java_home);
  }
  return homes;
}

absl::StatusOr<LoggedPins> ReadLoggedPins(absl::Span<const std::string> logs,
                                          const Filter& filter) {
  LoggedPins logged;
  const auto keep = [&](int run, const Pin& pin) {
    if (logged.pins.size() <= kMaxComparedPins)
      logged.pins.emplace_back(run, pin).second.advice = std::string();
  };
  absl::StatusOr<Digest> digest =
      DigestLogs(logs, {.filter = filter, .needs = {.times = true}, .on_pin = keep});
  if (!digest.ok()) return digest.status();
  if (logged.pins.size() > kMaxComparedPins) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the log has more than the ", kMaxComparedPins,
                     " pins that can be compared; pass a shorter one"));
  }
  logged.digest = *std::move(digest);
  return logged;
}

absl::StatusOr<Comparison> Compare(const LoggedPins& logged, const Recording& recording) {
  const Digest& digest = logged.digest;
  std::vector<const RunDigest*> runs;
  for (const RunDigest& run : digest.runs) {
    if (IsRecordedJvm(run, recording)) runs.push_back(&run);
  }
  if (runs.empty()) return OfAnotherProcess(digest, recording);
  if (recording.enabled == false && recording.pins.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(recording.name,
                     " was recorded with the event jdk.VirtualThreadPinned off (disabled); add "
                     "jdk.VirtualThreadPinned#enabled=true to -XX:StartFlightRecording"));
  }
  std::vector<Pin> pins;
  for (const auto& [run, pin] : logged.pins) {
    if (IsRecordedJvm(digest.runs[run], recording)) pins.push_back(pin);
  }
  Comparison comparison = Matcher(runs, recording).Match(std::move(pins));
  comparison.notes = Notes(digest, recording);
  return comparison;
}

}  // namespace pinwatch
