#pragma once

#include "cli/report/report.h"

namespace pinwatch {

// Adds the request's safepoints to a report on one JVM: their sum, and in HTML a lane.
absl::Status LaySafepoints(const ReportRequest& request, Report& report);

}  // namespace pinwatch
