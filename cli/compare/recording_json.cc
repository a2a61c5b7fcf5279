#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "agent/options/options.h"
#include "cli/compare/recording.h"
#include "cli/records/decoder.h"

namespace pinwatch {
namespace {

using nlohmann::json;

constexpr int kEventDepth = 3;  // {"recording": {"events": [EVENT]}}

struct Refusal {
  std::string problem;
};

// Null where it is absent.
const json& Member(const json& object, const char* key) {
  static const json kNull;
  return object.contains(key) ? object[key] : kNull;
}

std::string Text(const json& value) { return value.is_string() ? value.get<std::string>() : ""; }

absl::Time Instant(const json& value) {
  // Java leaves out seconds that are zero.
  for (const char* format : {absl::RFC3339_full, "%Y-%m-%d%ET%H:%M%Ez"}) {
    if (absl::Time time; absl::ParseTime(format, Text(value), &time, nullptr)) return time;
  }
  throw Refusal{"has an event whose time is not valid"};
}

// ISO 8601, such as "PT1M2.5S".
Nanos Length(const json& value) {
  const std::string text = absl::AsciiStrToLower(Text(value));
  absl::Duration length;
  if (!absl::ParseDuration(absl::StripPrefix(text, "pt"), &length)) {
    throw Refusal{"has an event whose duration is not valid"};
  }
  return std::clamp<Nanos>(absl::ToInt64Nanoseconds(length), 0, kMaxNumber);
}

std::optional<Frame> TopFrameOutsideJdk(const json& stack_trace) {
  for (const json& frame : Member(stack_trace, "frames")) {
    const json& method = Member(frame, "method");
    const std::string name = Text(Member(Member(method, "type"), "name"));
    const std::string class_name = absl::StrReplaceAll(name, {{"/", "."}});
    const auto is_in = [&](const char* prefix) { return class_name.starts_with(prefix); };
    if (std::ranges::any_of(std::array{"java.", "jdk.", "sun."}, is_in)) continue;
    return Frame{.class_name = class_name,
                 .method = Text(Member(method, "name")),
                 .line = frame.value("lineNumber", -1),
                 .native = Member(frame, "type") == "Native"};
  }
  return std::nullopt;
}

JfrPin ToPin(const json& values) {
  const json& thread = Member(values, "eventThread");
  return {.time = Instant(Member(values, "startTime")),
          .duration_ns = Length(Member(values, "duration")),
          .thread = {thread.is_object() ? thread.value("javaThreadId", int64_t{0}) : 0,
                     Text(Member(thread, "javaName")), true},
          .reason = Text(Member(values, "pinnedReason")),
          .frame = TopFrameOutsideJdk(Member(values, "stackTrace"))};
}

void AddSetting(const json& values, Recording& recording) {
  const std::string value = absl::StrReplaceAll(Text(Member(values, "value")), {{" ", ""}});
  if (Member(values, "name") == "enabled") {
    recording.enabled = recording.enabled.value_or(false) || value == "true";
  } else if (Member(values, "name") == "threshold") {
    recording.threshold_ns = std::max(recording.threshold_ns, ParseDuration(value));
  }
}

void AddEvent(const json& event, std::optional<int64_t> pinned_event_id, Recording& recording) {
  const json& type = Member(event, "type");
  const json& values = Member(event, "values");
  if (type == "jdk.VirtualThreadPinned") {
    if (recording.pins.size() == kMaxComparedPins) {
      throw Refusal{absl::StrCat("has more than the limit of ", kMaxComparedPins, " pins")};
    }
    recording.pins.push_back(ToPin(values));
  } else if (type == "jdk.JVMInformation") {
    if (values.contains("pid")) recording.pid = values["pid"].get<int64_t>();
    if (values.contains("jvmStartTime")) recording.jvm_start = Instant(values["jvmStartTime"]);
  } else if (type == "jdk.ActiveSetting") {
    if (pinned_event_id && Member(values, "id") == *pinned_event_id) AddSetting(values, recording);
  } else if (type == "jdk.PhysicalMemory") {  // Written at both ends of every chunk.
    const absl::Time time = Instant(Member(values, "startTime"));
    recording.begin = std::min(recording.begin.value_or(time), time);
    recording.end = std::max(recording.end.value_or(time), time);
  }
}

}  // namespace

absl::StatusOr<Recording> ParseRecording(std::string name, std::FILE* input,
                                         std::optional<int64_t> pinned_event_id) {
  Recording recording = {.name = std::move(name)};
  // Each event is dropped from the document as soon as it has been read.
  const auto on_part = [&](int depth, json::parse_event_t part, json& parsed) {
    if (std::cmp_greater(depth, kMaxNesting)) {
      throw Refusal{absl::StrCat("nests deeper than the limit of ", kMaxNesting, " levels")};
    }
    if (depth != kEventDepth || part != json::parse_event_t::object_end) return true;
    AddEvent(parsed, pinned_event_id, recording);
    return false;
  };
  std::string problem = "is neither a JFR recording nor the whole output of `jfr print --json`";
  try {
    const json document = json::parse(input, on_part);
    if (Member(Member(document, "recording"), "events").is_array()) {
      if (recording.begin == recording.end) recording.end.reset();  // Its JVM was killed.
      return recording;
    }
  } catch (const Refusal& refusal) {
    problem = refusal.problem;
  } catch (const json::parse_error& error) {
    absl::StrAppend(&problem, " (see byte ", error.byte, ")");
  } catch (const json::exception&) {
    problem = "has an event with a field of the wrong type";
  }
  return absl::InvalidArgumentError(absl::StrCat(recording.name, " ", problem));
}

}  // namespace pinwatch
