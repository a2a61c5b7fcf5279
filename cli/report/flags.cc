#include "cli/report/flags.h"

#include <iostream>

#include "cli/input/output.h"

namespace pinwatch {

void ReportFlags::AddTo(Command& command) {
  command.Choice("--format", format_, {"auto", "text", "json", "html", "collapsed"},
                 "The report's format; auto goes by the name after -o, and else is text");
  command.Option("-o,--output", output_, "Write the report to this file");
  command.Option("--top", top_, "How many sites the text shows (20); 0 is all");
}

ReportFormat ReportFlags::Format() const {
  const std::string name = FormatFor(format_, output_);
  if (name == "json") return ReportFormat::kJson;
  if (name == "html") return ReportFormat::kHtml;
  if (name == "collapsed" || name == "folded") return ReportFormat::kCollapsed;
  return ReportFormat::kText;
}

absl::Status ReportFlags::Write(const Report& report, absl::Span<const std::string> inputs) const {
  if (report.format == ReportFormat::kCollapsed) {  // It has no place for them.
    for (const std::string& caveat : report.caveats) std::cerr << "pinwatch: " << caveat << '\n';
  }
  return WriteOutput(output_, Render(report, top_, WantsColour(output_)), inputs);
}

}  // namespace pinwatch
