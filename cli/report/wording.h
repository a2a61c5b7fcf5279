// What the formats of the report say alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/report/report.h"

namespace pinwatch {

// From best to worst. kUnsure is "no pins" from logs that have blind spots.
enum class Finding { kClean, kUnsure, kShortPins, kPins, kStarvation, kDeadlock };

Finding FindingOf(const Digest& digest);
std::string_view Name(Finding finding);

std::string Headline(const Digest& digest);

// What was watched, and the totals.
std::vector<std::string> Overview(const Report& report);

// How many of the costliest sites to show: up to `limit`, without a tail of negligible short pins.
size_t SitesWorthShowing(const Digest& digest, size_t limit);

// Such as "starved other threads" and "warm-up".
std::vector<std::string> Remarks(const SiteDigest& site);

std::string FormatCulprit(const SiteKey& site);
std::string FormatShare(Nanos time, const Digest& digest);

// With "~" before it where it rests on a histogram or on samples.
std::string FormatQuantile(Nanos duration, const SiteDigest& site);
std::string FormatTotal(const SiteDigest& site);

// One line, without the explanation.
std::string FormatStarvation(const RunStarvation& worst, const Digest& digest);

}  // namespace pinwatch
