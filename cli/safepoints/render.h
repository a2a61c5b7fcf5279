#pragma once

#include <string>

#include "cli/html/timeline.h"
#include "cli/safepoints/digest.h"

namespace pinwatch::safepoints {

std::string RenderText(const Digest& digest);
std::string RenderJson(const Digest& digest);
std::string RenderHtml(const Digest& digest, const Timeline& timeline);

// Draws the safepoint's phases in its operation's lane.
void AddToTimeline(const Safepoint& safepoint, Timeline& timeline);

// The words that the text and the page share. All are Printable.
std::string Headline(const Digest& digest);
std::string DescribeSafepoint(const Safepoint& safepoint);  // One line.
std::string DescribeStory(const Safepoint& safepoint);      // Indented lines, or nothing.

}  // namespace pinwatch::safepoints
