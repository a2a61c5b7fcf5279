// The report on a set of logs, in each of its formats.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/compare/comparison.h"
#include "cli/digest/digest.h"
#include "cli/html/flame_graph.h"
#include "cli/html/timeline.h"

namespace pinwatch {

enum class ReportFormat { kText, kJson, kHtml, kCollapsed };

struct ReportRequest {
  ReportFormat format = ReportFormat::kText;
  Filter filter;
  std::vector<std::string> safepoint_logs;
};

struct Report {
  // Runs past this many get no timeline.
  static constexpr size_t kMaxTimelines = 32;

  ReportFormat format = ReportFormat::kText;
  Digest digest;
  std::vector<std::string> caveats;
  std::optional<Tally> safepoints;
  std::vector<Comparison> comparisons;

  // Filled only for the formats that show them.
  FlameGraph flames;
  std::map<int, Timeline> timelines;  // By run.
};

absl::StatusOr<Report> MakeReport(absl::Span<const std::string> logs, const ReportRequest& request);

// `top` limits the sites of the text format.
std::string Render(const Report& report, size_t top, bool colour);

std::string ReportText(const Report& report, size_t top, bool colour);
std::string ReportJson(const Report& report);
std::string ReportHtml(const Report& report);

}  // namespace pinwatch
