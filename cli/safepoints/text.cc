#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "agent/record/words.h"
#include "cli/safepoints/render.h"

namespace pinwatch::safepoints {
namespace {

constexpr size_t kThreadsShown = 20;

void AppendOperations(const std::vector<Operation>& operations, std::string& out) {
  int width = 12;
  for (const Operation& operation : operations) {
    width = std::max(width, static_cast<int>(Printable(operation.name).size()));
  }
  static constexpr char kRow[] = "%-*s %8s %9s %9s %9s %9s\n";
  absl::StrAppendFormat(&out, kRow, width, "operation", "count", "total", "median", "p99",
                        "longest");
  const auto row = [&](std::string_view name, std::string_view count, const Distribution& times) {
    absl::StrAppendFormat(&out, kRow, width, name, count, FormatDuration(times.total()),
                          FormatDuration(times.Percentile(50)),
                          FormatDuration(times.Percentile(99)), FormatDuration(times.longest()));
  };
  for (const Operation& operation : operations) {
    row(Printable(operation.name), absl::StrCat(operation.total.count()), operation.total);
    row("  reaching", "", operation.reaching);
    row("  at", "", operation.at);
    if (operation.leaving.total() > 0) row("  leaving", "", operation.leaving);
  }
}

std::string BlockDelay(const ThreadDelay& thread) {
  if (!thread.to_block) return "-";
  return absl::StrCat(thread.blocked ? "" : "> ", FormatDuration(*thread.to_block));
}

void AppendStory(const Story& story, std::string& out) {
  for (const Phase& phase : story.phases) {
    absl::StrAppendFormat(&out, "   %10s  %s\n", "+" + FormatDuration(phase.offset), phase.name);
  }
  if (const ThreadDelay* slowest = SlowestToBlock(story)) {
    absl::StrAppend(&out, "   Slowest to block: ", Printable(slowest->name),
                    slowest->to_block ? ", " + BlockDelay(*slowest) : "",
                    story.checks > 0 ? "; the JVM checked " + Plural(story.checks, "time") : "",
                    "\n");
  }
  if (const ThreadDelay* slowest = SlowestToResume(story)) {
    absl::StrAppend(&out, "   Slowest to resume: ", Printable(slowest->name), ", ",
                    FormatDuration(*slowest->to_resume), "\n");
  }
  if (story.threads.size() < 2) return;
  static constexpr char kRow[] = "   %10s %10s  %s\n";
  absl::StrAppendFormat(&out, kRow, "to block", "to resume", "thread");
  for (const ThreadDelay& thread : absl::MakeSpan(story.threads).subspan(0, kThreadsShown)) {
    absl::StrAppendFormat(&out, kRow, BlockDelay(thread),
                          thread.to_resume ? FormatDuration(*thread.to_resume) : "-",
                          Printable(thread.name));
  }
  if (story.threads.size() > kThreadsShown) {
    absl::StrAppend(&out, "   and ", story.threads.size() - kThreadsShown,
                    " more, which --format json lists\n");
  }
  if (story.threads_dropped > 0) {
    absl::StrAppend(&out, "   ", Plural(story.threads_dropped, "line"),
                    " of threads past the first ", kMaxThreads, " left out\n");
  }
}

}  // namespace

std::string DescribeSafepoint(const Safepoint& safepoint) {
  const std::string when = safepoint.time && !safepoint.has_uptime
                               ? FormatTime(*safepoint.time)
                               : absl::StrFormat("%s%.3f s", safepoint.has_uptime ? "" : "about ",
                                                 static_cast<double>(safepoint.start_ns) / kSecond);
  return absl::StrCat(
      FormatDuration(safepoint.total_ns), " ", Printable(safepoint.operation), " at ", when, " (",
      InputName(std::string(safepoint.file)), ":", safepoint.line, "): reaching ",
      FormatDuration(safepoint.reaching_ns), ", at ", FormatDuration(safepoint.at_ns),
      safepoint.leaving_ns > 0 ? ", leaving " + FormatDuration(safepoint.leaving_ns) : "");
}

std::string DescribeStory(const Safepoint& safepoint) {
  std::string out;
  AppendStory(safepoint.story, out);
  for (const std::string& flag : safepoint.impossible) {
    absl::StrAppend(&out, "   Impossible time, ", flag, "\n");
  }
  return out;
}

std::string Headline(const Digest& digest) {
  return absl::StrCat(Plural(digest.coverage.count, "safepoint"), " stopped the JVM for ",
                      FormatDuration(digest.total_ns), ": ",
                      FormatPercent(static_cast<double>(digest.total_ns),
                                    static_cast<double>(digest.coverage.run_ns)),
                      " of the ", FormatDuration(digest.coverage.run_ns), " that the log covers.");
}

std::string RenderText(const Digest& digest) {
  std::string out = Headline(digest) + "\n";
  for (const std::string& warning : digest.warnings) absl::StrAppend(&out, warning, "\n");
  out += '\n';
  AppendOperations(digest.operations, out);
  if (!digest.worst.empty()) out += "\nThe longest:\n";
  int rank = 0;
  for (const Safepoint& safepoint : digest.worst) {
    absl::StrAppend(&out, safepoint.story.phases.empty() ? "" : "\n", ++rank, ". ",
                    DescribeSafepoint(safepoint), "\n", DescribeStory(safepoint));
  }
  return out;
}

}  // namespace pinwatch::safepoints
