#include <filesystem>
#include <memory>

#include "absl/strings/str_cat.h"
#include "cli/command.h"
#include "cli/input/output.h"
#include "cli/safepoints/render.h"

namespace pinwatch::safepoints_command {
namespace {

struct Flags {
  std::vector<std::string> logs;
  std::string format;
  std::string output;
  int64_t top = 5;
};

// The JVM also rotates a log when it starts, so LOG.0 may be another run's, and is not read
// unasked.
void MentionRotatedFiles(const std::vector<std::string>& logs, safepoints::Digest& digest) {
  std::error_code error;
  if (logs.size() > 1 || !std::filesystem::exists(logs[0] + ".0", error)) return;
  digest.warnings.push_back(
      absl::StrCat("Rotated files were not read. To include them, name ", InputName(logs[0]), "*"));
}

Outcome Run(const Flags& flags) {
  if (flags.top > static_cast<int64_t>(safepoints::kMaxWorst)) {
    return absl::InvalidArgumentError(absl::StrCat("--top is at most ", safepoints::kMaxWorst));
  }
  const std::string format = FormatFor(flags.format, flags.output);
  const bool html = format == "html";
  safepoints::Digester digester(flags.top);
  Timeline timeline;
  const absl::StatusOr<safepoints::Coverage> coverage =
      safepoints::ReadSafepoints(flags.logs, [&](const safepoints::Safepoint& safepoint) {
        digester.Add(safepoint);
        if (html) safepoints::AddToTimeline(safepoint, timeline);
      });
  if (!coverage.ok()) return coverage.status();
  safepoints::Digest digest = std::move(digester).Finish(*coverage);
  MentionRotatedFiles(flags.logs, digest);
  const std::string text = html               ? safepoints::RenderHtml(digest, timeline)
                           : format == "json" ? safepoints::RenderJson(digest)
                                              : safepoints::RenderText(digest);
  if (absl::Status written = WriteOutput(flags.output, text, flags.logs); !written.ok())
    return written;
  return kExitDone;
}

void Define(Command& command) {
  const auto flags = std::make_shared<Flags>();
  command.Describe("Digest a -Xlog:safepoint log: how long the JVM stopped, and why.",
                   {"java -Xlog:safepoint:file=safepoint.log:uptimenanos -jar app.jar",
                    "pinwatch safepoints safepoint.log*",
                    "pinwatch safepoints safepoint.log --format html -o safepoints.html"});
  command.Option("LOG", flags->logs, "Logs, plain or gzipped, in any order; - is standard input");
  command.Require("LOG");
  command.Choice("--format", flags->format, {"auto", "text", "json", "html"},
                 "What to write; auto goes by the name after -o, and else is text");
  command.Option("-o,--output", flags->output, "Write to this file");
  command.Option("--top", flags->top, "How many of the longest safepoints to show (5)");
  command.OnRun([flags] { return Run(*flags); });
}

const CommandRegistration kRegistration("safepoints", Define);

}  // namespace
}  // namespace pinwatch::safepoints_command
