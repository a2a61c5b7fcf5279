#include "cli/safepoints/message.h"

#include <charconv>

#include "absl/strings/strip.h"
#include "cli/safepoints/safepoint.h"

namespace pinwatch::safepoints {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kSummaryWords = "Safepoint \"";

constexpr std::pair<std::string_view, Kind> kOpenings[] = {
    {kSummaryWords, Kind::kSummary},
    {"Safepoint synchronization initiated", Kind::kBegin},
    {"Safepoint synchronization begins", Kind::kBegin},
    {"Setting thread local yield flag", Kind::kStopRequested},
    {"Checking thread status", Kind::kCheck},
    {"Waiting for threads to block", Kind::kProgress},
    {"Safepoint synchronization finished", Kind::kAllStopped},
    {"Leaving safepoint", Kind::kLeaving},
    {"Safepoint complete", Kind::kComplete},
    {"Blocking thread ", Kind::kBlocking},
    {"Resuming thread ", Kind::kResuming},
    {"... found polling page ", Kind::kPolled},
};

std::optional<Kind> ConsumeOpening(std::string_view& text) {
  for (const auto& [words, kind] : kOpenings) {
    if (text.starts_with(words.front()) && absl::ConsumePrefix(&text, words)) return kind;
  }
  if ((text.starts_with("Thread: 0x") && absl::StrContains(text, "] State: _running")) ||
      (text.starts_with("Thread \"") && absl::StrContains(text, "] is still running"))) {
    text.remove_prefix(text.find(' ') + 1);
    return Kind::kSeenRunning;
  }
  if (text.starts_with("Thread \"") && absl::StrContains(text, "] is now blocked")) {
    return Kind::kProgress;
  }
  if (text.ends_with(" messages dropped due to async logging")) return Kind::kDropped;
  return std::nullopt;
}

// Where the message begins if `line` has decorators at `from` or later.
size_t AfterDecorators(std::string_view line, size_t from) {
  const size_t end = line.find("] ", from);
  return end == kNone ? kNone : end + 2;
}

}  // namespace

std::optional<Message> FindMessage(std::string_view line) {
  const auto message_at = [line](size_t start) -> std::optional<Message> {
    std::string_view rest = line.substr(start);
    const std::optional<Kind> kind = ConsumeOpening(rest);
    if (!kind) return std::nullopt;
    return Message{*kind, ParseDecorators(line.substr(0, start)), rest};
  };
  // A launcher or a log collector may add brackets of its own, but not without end.
  size_t start = line.starts_with('[') ? AfterDecorators(line, 0) : 0;
  for (int tries = 0; start != kNone && tries < 4; ++tries) {
    if (std::optional<Message> message = message_at(start)) return message;
    start = AfterDecorators(line, start);
  }
  start = line.find(kSummaryWords);
  return start == kNone ? std::nullopt : message_at(start);
}

std::optional<Summary> ParseSummary(std::string_view rest) {
  const size_t quote = rest.find('"');
  if (quote == kNone) return std::nullopt;
  Summary summary{.operation = rest.substr(0, quote)};
  rest.remove_prefix(quote + 1);
  if (!rest.starts_with(", Time since last: ")) return std::nullopt;
  while (absl::ConsumePrefix(&rest, ", ")) {
    const size_t colon = rest.find(": ");
    if (colon == kNone) break;
    const std::string_view name = rest.substr(0, colon);
    Nanos value = 0;
    const auto [end, error] = std::from_chars(rest.begin() + colon + 2, rest.end(), value);
    rest = {end, rest.end()};
    if (error != std::errc() || value < 0 || value > kMaxNanos) break;
    if (!absl::ConsumePrefix(&rest, " ns")) break;
    if (name == "Time since last") {
      summary.since_last = value;
    } else if (name == "Reaching safepoint") {
      summary.reaching = value;
    } else if (name == "Leaving safepoint") {
      summary.leaving = value;
    } else if (name == "Total") {
      summary.total = value;
      return summary;
    } else {
      summary.at = CappedSum(summary.at, value);
    }
  }
  return std::nullopt;
}

}  // namespace pinwatch::safepoints
