#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "agent/record/words.h"
#include "cli/compare/comparison.h"

namespace pinwatch {
namespace {

constexpr char kRow[] = "%10s %10s  %s\n";

std::string Row(std::string_view ours, std::string_view theirs, std::string_view what) {
  return absl::StrFormat(kRow, ours, theirs, what);
}

std::string Describe(const Pin& pin) {
  return absl::StrCat(FormatThread(pin.thread), ": ", Name(pin.site.reason), " at ",
                      pin.site.culprit ? FormatMethod(*pin.site.culprit) : "unknown code");
}

std::string Rows(const Comparison::Shared& shared) {
  const int64_t events = std::ssize(shared.events);
  return Row(FormatDuration(shared.pin.duration_ns), FormatDuration(shared.jfr_duration_ns()),
             absl::StrCat(Describe(shared.pin),
                          events > 1 ? absl::StrCat(" (", events, " JFR events)") : ""));
}

std::string Rows(const Comparison::Lone<Pin>& lone) {
  return Row(FormatDuration(lone.pin.duration_ns), "-", Describe(lone.pin)) +
         Row("", "", "  why: " + lone.explanation);
}

std::string Rows(const Comparison::Lone<JfrPin>& lone) {
  const JfrPin& pin = lone.pin;
  return Row("-", FormatDuration(pin.duration_ns),
             absl::StrCat(FormatThread(pin.thread),
                          pin.frame ? " in " + FormatMethod(*pin.frame) : "",
                          pin.reason.empty() ? "" : ": ", Printable(pin.reason))) +
         Row("", "", "  why: " + lone.explanation);
}

template <typename T>
std::string Section(std::string_view title, const std::vector<T>& entries, size_t top) {
  if (entries.empty()) return "";
  std::vector<const T*> shown;
  shown.reserve(entries.size());
  for (const T& entry : entries) shown.push_back(&entry);
  if (top > 0 && shown.size() > top) {
    std::ranges::sort(shown, {},
                      [](const T* one) { return std::pair(-one->pin.duration_ns, one); });
    shown.resize(top);
  }
  std::string text = absl::StrCat("\n", title, ":\n", Row("PINWATCH", "JFR", "THREAD AND CAUSE"));
  for (const T* entry : shown) text += Rows(*entry);
  if (shown.size() < entries.size()) {
    text += Row("", "",
                absl::StrCat("and ", entries.size() - shown.size(), " shorter; --top 0 shows all"));
  }
  return text;
}

}  // namespace

std::string ComparisonHeadline(const Comparison& comparison) {
  return absl::StrCat(comparison.jvm, ": both saw ", Plural(std::ssize(comparison.both), "pin"),
                      ", only pinwatch ", comparison.only_pinwatch.size(), ", only JFR ",
                      comparison.only_jfr.size(), ".");
}

std::string ComparisonText(const Comparison& comparison, size_t top) {
  std::string text = absl::StrCat(ComparisonHeadline(comparison), "\nThresholds: pinwatch ",
                                  FormatDuration(comparison.threshold_ns), ", JFR ",
                                  FormatDuration(comparison.jfr_threshold_ns), ".\n",
                                  Section("Both", comparison.both, top),
                                  Section("Only pinwatch", comparison.only_pinwatch, top),
                                  Section("Only JFR", comparison.only_jfr, top));
  if (!comparison.notes.empty()) text += "\nNotes:\n";
  for (const std::string& note : comparison.notes) absl::StrAppend(&text, "- ", note, "\n");
  return text;
}

}  // namespace pinwatch
