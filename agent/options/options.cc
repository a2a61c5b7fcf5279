#include "agent/options/options.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/types/span.h"

namespace pinwatch {
namespace {

struct Unit {
  std::string_view suffix;
  int64_t size;
};
// Largest first.
constexpr Unit kTimeUnits[] = {
    {"m", 60'000'000'000}, {"s", 1'000'000'000}, {"ms", 1'000'000}, {"us", 1'000}, {"ns", 1}};
constexpr Unit kSizeUnits[] = {{"g", 1 << 30}, {"m", 1 << 20}, {"k", 1 << 10}, {"", 1}};

// Leaves room to double an age or add two clock readings without overflow.
constexpr double kMaxQuantity = 1e18;
constexpr int64_t kMinLogSize = 1024;
constexpr int64_t kMinPeriod = 1'000'000;

std::optional<int64_t> ParseQuantity(std::string_view text, absl::Span<const Unit> units) {
  if (text == "0") return 0;
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  double number = 0;
  if (!absl::SimpleAtod(text.substr(0, digits), &number)) return std::nullopt;
  for (const Unit& unit : units) {
    const double value = number * static_cast<double>(unit.size);
    if (text.substr(digits) == unit.suffix && value <= kMaxQuantity) return std::llround(value);
  }
  return std::nullopt;
}

std::string PrintQuantity(int64_t value, absl::Span<const Unit> units) {
  const Unit& unit =
      *std::ranges::find_if(units, [value](const Unit& u) { return value % u.size == 0; });
  return value == 0 ? "0" : absl::StrCat(value / unit.size, unit.suffix);
}

bool Store(std::optional<int64_t> value, int64_t minimum, int64_t& field) {
  if (!value || *value < minimum) return false;
  field = *value;
  return true;
}

struct Option {
  std::string_view name;
  std::string_view valid;
  bool (*set)(std::string_view value, Options& options);
};

constexpr std::string_view kAnyDuration = "a number with ns, us, ms, s or m, such as 20ms";
constexpr std::string_view kPeriod = "a number with ns, us, ms, s or m, of at least 1ms";

constexpr Option kOptions[] = {
    {"file", "a path, given at most twice",
     [](std::string_view value, Options& o) {
       o.files.emplace_back(value);
       return !value.empty() && o.files.size() <= Options::kMaxFiles;
     }},
    {"format", "text or jsonl",
     [](std::string_view value, Options& o) {
       o.format = value == "jsonl" ? LogFormat::kJsonl : LogFormat::kText;
       return value == "jsonl" || value == "text";
     }},
    {"threshold", kAnyDuration,
     [](std::string_view v, Options& o) { return Store(ParseDuration(v), 0, o.threshold_ns); }},
    {"stall", kPeriod,
     [](std::string_view v, Options& o) {
       return Store(ParseDuration(v), kMinPeriod, o.stall_ns);
     }},
    {"live", kPeriod,
     [](std::string_view v, Options& o) { return Store(ParseDuration(v), kMinPeriod, o.live_ns); }},
    {"duration", kAnyDuration,
     [](std::string_view v, Options& o) { return Store(ParseDuration(v), 0, o.duration_ns); }},
    {"app", "the start of a class name, such as com.example",
     [](std::string_view value, Options& o) {
       o.app_prefixes.emplace_back(value);
       return !value.empty() && value.find_first_of("/* ") == std::string_view::npos;
     }},
    {"maxsize", "a number of bytes, or one with k, m or g, of at least 1k",
     [](std::string_view value, Options& o) {
       return Store(ParseQuantity(absl::AsciiStrToLower(value), kSizeUnits), kMinLogSize,
                    o.max_size);
     }},
    {"mounts", "on or off",
     [](std::string_view value, Options& o) {
       o.mounts = value == "on";
       return value == "on" || value == "off";
     }},
    {"request", "start, stop, why or dump",
     [](std::string_view value, Options& o) {
       constexpr std::array<std::string_view, 4> kNames = {"start", "stop", "why", "dump"};
       const auto* found = std::ranges::find(kNames, value);
       if (found != kNames.end()) o.request = static_cast<Request>(found - kNames.begin());
       return found != kNames.end();
     }},
    {"answer", "a path",
     [](std::string_view value, Options& o) {
       o.answer = value;
       return !value.empty();
     }},
};

absl::Status Apply(std::string_view item, Options& options) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(item, absl::MaxSplits('=', 1));
  const auto* option = std::ranges::find(kOptions, parts.first, &Option::name);
  if (option == std::end(kOptions)) {
    std::string names;
    for (const Option& known : kOptions)
      absl::StrAppend(&names, names.empty() ? "" : ", ", known.name);
    return absl::InvalidArgumentError(absl::StrCat(
        "unknown option '", absl::Utf8SafeCHexEscape(parts.first), "'; the options are ", names));
  }
  if (option->set(parts.second, options)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("bad option '", absl::Utf8SafeCHexEscape(item),
                                                 "'; ", option->name, " takes ", option->valid));
}

// The C library's idea of local time, which is the application's too.
std::string LocalStamp(absl::Time time) {
  const time_t seconds = absl::ToTimeT(time);
  tm local{};
  localtime_r(&seconds, &local);
  std::array<char, 32> stamp{};
  return {stamp.data(), strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", &local)};
}

}  // namespace

absl::StatusOr<Options> ParseOptions(std::string_view text) {
  Options options;
  for (std::string_view item : absl::StrSplit(text, ',', absl::SkipEmpty())) {
    if (absl::Status status = Apply(item, options); !status.ok()) return status;
  }
  return options;
}

std::vector<std::pair<std::string, std::string>> EffectiveSettings(const Options& options) {
  std::vector<std::pair<std::string, std::string>> settings = {
      {"threshold", PrintQuantity(options.threshold_ns, kTimeUnits)},
      {"stall", PrintQuantity(options.stall_ns, kTimeUnits)},
      {"live", PrintQuantity(options.live_ns, kTimeUnits)},
      {"maxsize", PrintQuantity(options.max_size, kSizeUnits)}};
  if (options.duration_ns > 0) {
    settings.emplace_back("duration", PrintQuantity(options.duration_ns, kTimeUnits));
  }
  if (!options.mounts) settings.emplace_back("mounts", "off");
  if (options.format) {
    settings.emplace_back("format", options.format == LogFormat::kJsonl ? "jsonl" : "text");
  }
  for (const std::string& prefix : options.app_prefixes) settings.emplace_back("app", prefix);
  for (const std::string& file : options.files) settings.emplace_back("file", file);
  return settings;
}

std::optional<int64_t> ParseDuration(std::string_view text) {
  return ParseQuantity(text, kTimeUnits);
}

std::string EscapePath(std::string_view path) {
  std::string escaped;
  for (const unsigned char c : path) {
    if (absl::ascii_isalnum(c) || absl::StrContains("/._-+", static_cast<char>(c))) {
      escaped += static_cast<char>(c);
    } else {
      absl::StrAppendFormat(&escaped, "%%%02X", c);
    }
  }
  return escaped;
}

std::string ExpandPath(std::string_view pattern, int pid, absl::Time start) {
  std::string path;
  while (!pattern.empty()) {
    if (absl::ConsumePrefix(&pattern, "%p")) {
      absl::StrAppend(&path, pid);
    } else if (absl::ConsumePrefix(&pattern, "%t")) {
      path += LocalStamp(start);
    } else if (absl::ConsumePrefix(&pattern, "%%")) {
      path += '%';
    } else if (pattern.size() >= 3 && pattern[0] == '%' && absl::ascii_isxdigit(pattern[1]) &&
               absl::ascii_isxdigit(pattern[2])) {
      path += absl::HexStringToBytes(pattern.substr(1, 2));
      pattern.remove_prefix(3);
    } else {
      path += pattern.front();
      pattern.remove_prefix(1);
    }
  }
  return path;
}

LogFormat FormatOf(const Options& options, std::string_view file) {
  return options.format.value_or(absl::EndsWith(file, ".jsonl") ? LogFormat::kJsonl
                                                                : LogFormat::kText);
}

}  // namespace pinwatch
