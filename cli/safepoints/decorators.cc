#include "cli/safepoints/decorators.h"

#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/time/time.h"
#include "cli/safepoints/safepoint.h"

namespace pinwatch::safepoints {
namespace {

// As uptime this would be over 30 years, so a larger count of milliseconds is a date.
constexpr int64_t kFirstEpochMillis = 1'000'000'000'000;

struct Fields {
  std::optional<Nanos> coarse_uptime;
  std::optional<Nanos> nanos;  // uptimenanos, which comes last, or else timenanos.
  std::optional<Nanos> wall;
  std::optional<int64_t> id;
};

std::optional<Nanos> ParseDate(std::string_view text) {
  absl::Time time;
  if (!absl::ParseTime("%Y-%m-%dT%H:%M:%E*S%z", text, &time, nullptr)) return std::nullopt;
  return std::clamp<Nanos>(absl::ToUnixNanos(time), 0, kMaxNanos);
}

// Fields are read from right to left, and the first of each kind stands.
void ReadField(std::string_view text, Fields& fields) {
  if (text.empty() || !absl::ascii_isdigit(text.front())) return;
  text = absl::StripTrailingAsciiWhitespace(text);
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || number > kMaxNanos) return;
  const std::string_view unit(end, text.end());
  const auto keep = [](std::optional<int64_t>& field, int64_t value) {
    if (!field) field = value;
  };
  uint32_t millis = 0;
  if (unit.empty()) {
    keep(fields.id, number);
  } else if (unit == "ns") {
    keep(fields.nanos, number);
  } else if (unit == "ms" && number <= kMaxNanos / kMillisecond) {
    keep(number < kFirstEpochMillis ? fields.coarse_uptime : fields.wall, number * kMillisecond);
  } else if (unit.front() == '-') {
    if (!fields.wall) fields.wall = ParseDate(text);
  } else if (unit.size() == 5 && unit.back() == 's' && number < kMaxNanos / kSecond &&
             absl::SimpleAtoi(unit.substr(1, 3), &millis)) {
    // The decimal mark is the locale's.
    keep(fields.coarse_uptime, number * kSecond + millis * kMillisecond);
  }
}

}  // namespace

Decorators ParseDecorators(std::string_view prefix) {
  Fields fields;
  if (prefix.ends_with(' ')) prefix.remove_suffix(1);
  while (prefix.ends_with(']')) {
    const size_t open = prefix.rfind('[');
    if (open == std::string_view::npos) break;
    ReadField(prefix.substr(open + 1, prefix.size() - open - 2), fields);
    prefix = prefix.substr(0, open);
  }
  const bool nanos_are_uptime =
      fields.nanos &&
      (!fields.coarse_uptime || std::abs(*fields.nanos - *fields.coarse_uptime) < kSecond);
  const std::optional<Nanos> uptime = nanos_are_uptime ? fields.nanos : fields.coarse_uptime;
  return {.uptime = uptime,
          .wall = fields.wall,
          .clock = fields.nanos ? fields.nanos : (uptime ? uptime : fields.wall),
          .nanosecond_clock = fields.nanos.has_value(),
          .last_id = fields.id};
}

}  // namespace pinwatch::safepoints
