// A log is refused with a message, or else: each site's figures are in order, no format lets a
// control character or an element through, and passing the log twice records no pin twice.
#include "absl/strings/match.h"
#include "cli/check/gate.h"
#include "cli/report/report.h"
#include "cli/serve/metrics.h"
#include "tests/fuzz/memory_file.h"

namespace pinwatch {
namespace {

void Require(bool holds) {
  if (!holds) std::abort();
}

void RequireMarkup(std::string_view text) {
  Require(text.find_first_of("\x1b\r") == text.npos && !absl::StrContains(text, "<b>"));
}

void RequireTerminalText(std::string_view text) {
  Require(text.find_first_of("\x1b\r") == text.npos);
}

int64_t Recorded(const Digest& digest) {
  int64_t count = 0;
  for (const SiteDigest& site : digest.sites) count += site.recorded.count;
  return count;
}

void CheckMetrics(const std::string& path) {
  Metrics metrics(/*max_sites=*/2);
  const auto take = [&](std::string_view run, const Record& record) {
    metrics.Add(0, run, record);
    return absl::OkStatus();
  };
  Require(ReadLogs({path}, {}, take).ok());
  Exposition page;
  metrics.Expose(absl::FromUnixSeconds(1'700'000'000), page);
  RequireTerminalText(page.text());
}

void Check(const std::string& path, bool with_html) {
  const absl::StatusOr<Report> report = MakeReport({path}, {ReportFormat::kHtml});
  if (!report.ok()) return Require(!report.status().message().empty());
  for (const SiteDigest& site : report->digest.sites) {
    Require(0 <= site.median_ns && site.median_ns <= site.p99_ns && site.p99_ns <= site.all.max_ns);
    Require(site.recorded.count <= site.all.count);
  }
  RequireTerminalText(ReportText(*report, 0, /*colour=*/false));
  RequireTerminalText(ReportJson(*report));
  RequireTerminalText(report->flames.ToCollapsed());
  if (with_html) RequireMarkup(ReportHtml(*report));
  Require(Recorded(DigestLogs({path, path}, {.needs = {.stacks = true}}).value()) ==
          Recorded(report->digest));

  // These read more of a record's fields, and so may refuse what a report takes.
  const absl::StatusOr<Ruling> ruling = CheckLogs({path}, {});
  if (!ruling.ok()) return Require(!ruling.status().message().empty());
  RequireTerminalText(RulingText(*ruling));
  RequireMarkup(RulingJunit(*ruling));
  CheckMetrics(path);
}

}  // namespace
}  // namespace pinwatch

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  // The page holds D3, and takes longer than all the rest.
  pinwatch::Check(pinwatch::MemoryFile({reinterpret_cast<const char*>(data), size}).path(),
                  size % 16 == 0);
  return 0;
}
