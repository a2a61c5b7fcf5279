#include "cli/report/report.h"

#include "absl/strings/str_cat.h"
#include "agent/record/words.h"
#include "cli/digest/caveats.h"
#include "cli/report/safepoint_overlay.h"

namespace pinwatch {
namespace {

std::string LaneOf(const Carrier& carrier) {
  return carrier.thread.name.empty() ? absl::StrCat("carrier #", carrier.thread.id)
                                     : Printable(carrier.thread.name);
}

std::string Label(const Pin& pin) {
  std::string label = absl::StrCat("Pin ", pin.id, " of ", FormatThread(pin.thread),
                                   pin.ongoing ? ", which never ended" : "");
  if (pin.end_ns - pin.start_ns > pin.duration_ns) {
    absl::StrAppend(&label, ", in stretches of ", FormatDuration(pin.duration_ns), " in all");
  }
  if (pin.site.culprit) absl::StrAppend(&label, "\n", FormatFrame(*pin.site.culprit));
  if (pin.site.caller) absl::StrAppend(&label, "\nfrom ", FormatFrame(*pin.site.caller));
  return label;
}

// Builds the paths of a flame graph, each of which ends in its pin's reason.
class FlamePaths {
 public:
  explicit FlamePaths(FlameGraph& graph) : graph_(graph) {}

  void Add(const Pin& pin) {
    if (pin.stack.empty()) return AddStackless(pin.site, pin.duration_ns);
    for (auto frame = pin.stack.rbegin(); frame != pin.stack.rend(); ++frame) {
      Push(*frame);
      if (frame->omitted_above > 0) Next() = "[frames omitted]";
    }
    Finish(pin.site, pin.duration_ns);
  }

  void AddStackless(const SiteKey& site, Nanos time) {
    Next() = "[no stack recorded]";
    if (site.caller && site.caller != site.culprit) Push(*site.caller);
    if (site.culprit) Push(*site.culprit);
    Finish(site, time);
  }

 private:
  // The names keep their storage from path to path.
  std::string& Next() {
    return depth_++ < names_.size() ? names_[depth_ - 1] : names_.emplace_back();
  }

  void Push(const Frame& frame) {
    Next().assign(frame.class_name).append(".").append(frame.method);
  }

  void Finish(const SiteKey& site, Nanos time) {
    Next().assign("[").append(Name(site.reason)).append("]");
    graph_.Add({names_.data(), std::exchange(depth_, 0)}, time);
  }

  FlameGraph& graph_;
  std::vector<std::string> names_;
  size_t depth_ = 0;
};

void AddSpan(Report& report, int run, const Episode& episode, TimelineSpan span) {
  if (report.timelines.size() == Report::kMaxTimelines && !report.timelines.contains(run)) return;
  span.start_ns = episode.start_ns;
  span.end_ns = episode.end_ns;
  report.timelines[run].Add(std::move(span));
}

}  // namespace

absl::StatusOr<Report> MakeReport(absl::Span<const std::string> logs,
                                  const ReportRequest& request) {
  Report report = {.format = request.format};
  const bool with_timelines = request.format == ReportFormat::kHtml;
  const bool with_flames = with_timelines || request.format == ReportFormat::kCollapsed;
  FlamePaths paths(report.flames);
  DigestRequest reading = {.filter = request.filter, .needs = {.stacks = with_flames}};
  reading.on_pin = [&](int run, const Pin& pin) {
    if (with_flames) paths.Add(pin);
    if (!with_timelines) return;
    AddSpan(report, run, pin,
            {.lane = LaneOf(pin.carrier), .kind = Name(pin.site.reason), .label = Label(pin)});
  };
  if (with_timelines) {
    reading.on_busy = [&](int run, const Busy& busy) {
      AddSpan(report, run, busy,
              {.lane = LaneOf(busy.carrier),
               .kind = "busy",
               .label = absl::StrCat(FormatThread(busy.thread), " ran Java code; not a pin")});
    };
    reading.on_starvation = [&](int run, const Starvation& starvation) {
      AddSpan(report, run, starvation,
              {.lane = "starvation",
               .kind = starvation.verdict == Verdict::kDeadlock ? "deadlock" : "starvation",
               .label = Printable(starvation.explanation),
               .across = true});
    };
  }
  absl::StatusOr<Digest> digest = DigestLogs(logs, reading);
  if (!digest.ok()) return digest.status();
  report.digest = *std::move(digest);
  report.caveats = Caveats(report.digest);

  for (const SiteDigest& site : report.digest.sites) {
    const Nanos unrecorded = site.all.Without(site.recorded).total_ns;
    if (with_flames && unrecorded > 0) paths.AddStackless(site.key, unrecorded);
  }
  if (!request.safepoint_logs.empty()) {
    if (absl::Status laid = LaySafepoints(request, report); !laid.ok()) return laid;
  }
  for (auto& [index, timeline] : report.timelines) {
    const RunDigest& run = report.digest.runs[index];
    if (report.digest.time_filtered || !run.start) continue;
    timeline.Include(run.start->start_ns);
    timeline.Include(run.last_ns);
  }
  return report;
}

std::string Render(const Report& report, size_t top, bool colour) {
  switch (report.format) {
    case ReportFormat::kJson:
      return ReportJson(report);
    case ReportFormat::kHtml:
      return ReportHtml(report);
    case ReportFormat::kCollapsed:
      return report.flames.ToCollapsed();
    case ReportFormat::kText:
      break;
  }
  return ReportText(report, top, colour);
}

}  // namespace pinwatch
