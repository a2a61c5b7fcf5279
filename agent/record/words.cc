#include "agent/record/words.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace pinwatch {

std::string Printable(std::string_view text) {
  std::string printable;
  printable.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (absl::ascii_iscntrl(byte)) {
      printable += absl::CHexEscape(text.substr(i, 1));
    } else if (byte == 0xc2 && next >= 0x80 && next <= 0x9f) {  // Terminals obey C1 controls too.
      absl::StrAppendFormat(&printable, "\\u%04x", next);
      ++i;
    } else {
      printable += text[i];
    }
  }
  return printable;
}

std::string FormatDuration(Nanos duration) {
  for (const auto& [unit, name] :
       {std::pair{kSecond, "s"}, std::pair{kMillisecond, "ms"}, std::pair{kMicrosecond, "us"}}) {
    const double value = static_cast<double>(duration) / static_cast<double>(unit);
    if (value < 0.9995) continue;
    return absl::StrFormat("%.*f %s", value < 9.995 ? 2 : value < 99.95 ? 1 : 0, value, name);
  }
  return absl::StrCat(duration, " ns");
}

std::string FormatPercent(double part, double whole) {
  const double percent = whole > 0 ? 100 * part / whole : 0;
  return absl::StrFormat("%.*f%%", percent < 1 ? 2 : 1, percent);
}

std::string FormatInstant(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", time, absl::UTCTimeZone());
}

std::string FormatThread(const ThreadRef& thread) {
  if (thread.name.empty()) return absl::StrCat("#", thread.id);
  return absl::StrCat("\"", Printable(thread.name), "\" #", thread.id);
}

std::string FormatMethod(const Frame& frame) {
  return Printable(absl::StrCat(frame.class_name, ".", frame.method));
}

std::string FormatFrame(const Frame& frame) {
  std::string place = frame.file.empty() ? "Unknown Source" : Printable(frame.file);
  if (!frame.file.empty() && frame.line >= 0) absl::StrAppend(&place, ":", frame.line);
  return absl::StrCat(FormatMethod(frame), "(", frame.native ? "Native Method" : place, ")");
}

std::string FormatWaitEdge(const WaitEdge& edge) {
  const std::string waits =
      absl::StrCat(FormatThread(edge.thread), edge.timed ? " waits, with a timeout," : " waits",
                   " for ", Printable(edge.resource));
  if (!edge.holder) return absl::StrCat(waits, ", which has no owner that the JVM will name.");
  const std::string holder = FormatThread(*edge.holder);
  switch (edge.kind) {
    case ResourceKind::kCarrier:
      return absl::StrCat(waits, ", which ", holder, " keeps.");
    case ResourceKind::kFreeLock:
      return absl::StrCat(waits, ", which is free, but ", holder, " is first in its queue.");
    case ResourceKind::kClassInit:
    case ResourceKind::kPoller:
      return absl::StrCat(waits, ", which is the work of ", holder, ".");
    default:
      return absl::StrCat(waits, ", which ", holder, " holds.");
  }
}

std::string Plural(int64_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::vector<std::pair<std::string_view, std::string>> KnownDetails(const Detail& detail) {
  std::vector<std::pair<std::string_view, std::string>> known = {{"class", detail.class_name},
                                                                 {"library", detail.library},
                                                                 {"syscall", detail.syscall},
                                                                 {"file", detail.file},
                                                                 {"socket", detail.socket}};
  std::erase_if(known, [](const auto& entry) { return entry.second.empty(); });
  return known;
}

}  // namespace pinwatch
