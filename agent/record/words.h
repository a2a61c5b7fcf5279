// How values read in text for people. Whatever these return is safe to print on a terminal.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "agent/record/record.h"

namespace pinwatch {

// Users' text with its control characters spelt out, so that it cannot move the cursor or begin a
// line of its own.
std::string Printable(std::string_view text);

std::string FormatDuration(Nanos duration);  // "1.25 s", "20.1 ms", "850 us"
std::string FormatPercent(double part, double whole);
std::string FormatInstant(absl::Time time);         // RFC 3339, in UTC.
std::string FormatThread(const ThreadRef& thread);  // "\"worker\" #42"
std::string FormatMethod(const Frame& frame);       // "com.example.Store.load"
std::string FormatFrame(const Frame& frame);        // "com.example.Store.load(Store.java:12)"
std::string FormatWaitEdge(const WaitEdge& edge);   // One sentence.
std::string Plural(int64_t count, std::string_view noun);  // "1 pin", "2 pins"

// The members of `detail` that are known, under their JSON names. The values are not yet Printable.
std::vector<std::pair<std::string_view, std::string>> KnownDetails(const Detail& detail);

}  // namespace pinwatch
