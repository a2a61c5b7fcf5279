#include "absl/strings/str_cat.h"
#include "agent/record/words.h"
#include "cli/html/page.h"
#include "cli/safepoints/render.h"

namespace pinwatch::safepoints {
namespace {

// The whole stop's figure, with each phase's below it.
Page::Cell ByPhase(const Operation& operation, Nanos (*figure)(const Distribution&)) {
  Page::Cell cell{.text = FormatDuration(figure(operation.total)),
                  .notes = {"reaching " + FormatDuration(figure(operation.reaching)),
                            "at " + FormatDuration(figure(operation.at))}};
  if (operation.leaving.total() > 0) {
    cell.notes.push_back("leaving " + FormatDuration(figure(operation.leaving)));
  }
  return cell;
}

void AddOperations(const Digest& digest, Page& page) {
  std::vector<std::vector<Page::Cell>> rows;
  rows.reserve(digest.operations.size());
  for (const Operation& operation : digest.operations) {
    rows.push_back({{operation.name},
                    {absl::StrCat(operation.total.count())},
                    ByPhase(operation, [](const Distribution& d) { return d.total(); }),
                    ByPhase(operation, [](const Distribution& d) { return d.Percentile(50); }),
                    ByPhase(operation, [](const Distribution& d) { return d.Percentile(99); }),
                    ByPhase(operation, [](const Distribution& d) { return d.longest(); })});
  }
  constexpr Page::CellKind kNumber = Page::CellKind::kNumber;
  page.AddHeading("Operations");
  page.AddTable({{"Operation", Page::CellKind::kCode},
                 {"Count", kNumber},
                 {"Total", kNumber},
                 {"Median", kNumber},
                 {"p99", kNumber},
                 {"Longest", kNumber}},
                rows);
}

}  // namespace

void AddToTimeline(const Safepoint& safepoint, Timeline& timeline) {
  const std::string label =
      absl::StrCat(FormatDuration(safepoint.total_ns), " in all, at line ", safepoint.line);
  Nanos start = safepoint.start_ns;
  for (const auto& [kind, length] :
       {std::pair{"reaching", safepoint.reaching_ns}, std::pair{"at safepoint", safepoint.at_ns},
        std::pair{"leaving", safepoint.leaving_ns}}) {
    const Nanos end = CappedSum(start, length);
    if (length > 0) timeline.Add({safepoint.operation, kind, start, end, label});
    start = end;
  }
}

std::string RenderHtml(const Digest& digest, const Timeline& timeline) {
  Page page("Safepoints");
  page.AddParagraph(Headline(digest));
  if (!digest.warnings.empty()) page.AddList(digest.warnings);
  if (!timeline.empty()) {
    page.AddHeading("Timeline");
    page.AddTimeline(timeline);
  }
  AddOperations(digest, page);
  if (!digest.worst.empty()) page.AddHeading("The longest");
  for (const Safepoint& safepoint : digest.worst) {
    const std::string story = DescribeStory(safepoint);
    if (story.empty()) {
      page.AddParagraph(DescribeSafepoint(safepoint));
    } else {
      page.AddFold(DescribeSafepoint(safepoint), story);
    }
  }
  return page.ToHtml();
}

}  // namespace pinwatch::safepoints
