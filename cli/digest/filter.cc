#include "cli/digest/filter.h"

#include <algorithm>

#include "absl/strings/strip.h"
#include "agent/options/options.h"

namespace pinwatch {
namespace {

bool IsIn(const std::optional<Frame>& frame, std::string_view package) {
  if (!frame) return false;
  std::string_view rest = frame->class_name;
  return absl::ConsumePrefix(&rest, absl::StripSuffix(absl::StripSuffix(package, "*"), ".")) &&
         (rest.empty() || rest.front() == '.' || rest.front() == '$');
}

Nanos Uptime(const Moment& moment, absl::Time epoch) {
  const auto* time = std::get_if<absl::Time>(&moment);
  return time != nullptr ? absl::ToInt64Nanoseconds(*time - epoch) : std::get<Nanos>(moment);
}

}  // namespace

std::optional<Moment> ParseMoment(std::string_view text) {
  if (absl::Time time; absl::ParseTime(absl::RFC3339_full, text, &time, nullptr)) return time;
  return ParseDuration(text);
}

bool Filter::Passes(const SiteKey& site) const {
  const auto holds_site = [&](const std::string& package) {
    return IsIn(site.culprit, package) || IsIn(site.caller, package);
  };
  return (reasons.empty() || std::ranges::count(reasons, site.reason) > 0) &&
         (packages.empty() || std::ranges::any_of(packages, holds_site));
}

bool Filter::Passes(const Episode& episode) const {
  if (!HasTimes()) return true;
  const absl::Time epoch = episode.time - absl::Nanoseconds(episode.start_ns);
  return (!since || episode.ongoing || episode.end_ns >= Uptime(*since, epoch)) &&
         (!until || episode.start_ns <= Uptime(*until, epoch));
}

Nanos Filter::Overlap(Nanos from, Nanos to, absl::Time epoch) const {
  if (since) from = std::max(from, Uptime(*since, epoch));
  if (until) to = std::min(to, Uptime(*until, epoch));
  return to > from ? to - from : 0;
}

}  // namespace pinwatch
