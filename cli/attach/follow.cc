#include "cli/attach/follow.h"

#include <iostream>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "agent/options/options.h"
#include "agent/record/words.h"
#include "cli/attach/private_folder.h"

namespace pinwatch {
namespace {

// How long after its time the agent may take to stop by itself.
constexpr absl::Duration kGrace = absl::Seconds(5);

// Users' text cannot pass for these: it never begins a line, and in JSON its quotes are escaped.
bool HasLastSummary(std::string_view lines) {
  return absl::StrContains(absl::StrCat("\n", lines), "\n[pinwatch] SUMMARY") ||
         (lines.starts_with('{') && absl::StrContains(lines, R"(,"final":true)"));
}

class LogCopier {
 public:
  LogCopier(const Descriptor& log, std::ostream& out) : log_(log), out_(out) {}

  // Copies the lines that are new, and returns whether the log has reached its end.
  bool Copy() {
    pending_ += log_.ReadRest();
    const std::string_view lines(pending_.data(), pending_.rfind('\n') + 1);
    ended_ = ended_ || HasLastSummary(lines);
    out_ << lines << std::flush;
    pending_.erase(0, lines.size());
    return ended_;
  }

 private:
  const Descriptor& log_;
  std::ostream& out_;
  std::string pending_;
  bool ended_ = false;
};

}  // namespace

absl::Status Follow(const AgentLink& link, const std::string& options, Nanos duration,
                    std::ostream& out) {
  const Target& target = link.target();
  const absl::StatusOr<std::unique_ptr<PrivateFolder>> folder = PrivateFolder::Create(target);
  if (!folder.ok()) return folder.status();
  const absl::StatusOr<PrivateFolder::File> log = (*folder)->CreateFile("log");
  if (!log.ok()) return log.status();
  // A rotation would take the log away from our descriptor.
  absl::Status started =
      link.Ask(absl::StrCat(options, ",maxsize=1000g,file=", EscapePath(log->path))).status();
  if (!started.ok()) return started;
  std::cerr << "pinwatch: watching JVM " << target.facts().pid << " for "
            << FormatDuration(duration) << "; Ctrl-C stops sooner\n";

  LogCopier copier(log->descriptor, out);
  const absl::Time overdue = absl::Now() + absl::Nanoseconds(duration) + kGrace;
  absl::Status stopped;
  while (!copier.Copy() && target.Alive()) {
    if (Interruption::Take() || !out || absl::Now() > overdue) {
      stopped = link.Ask("request=stop").status();
      break;
    }
    absl::SleepFor(absl::Milliseconds(50));
  }
  if (copier.Copy()) return absl::OkStatus();
  if (!stopped.ok()) return stopped;
  return absl::AbortedError(
      absl::StrCat("the log has no summary: JVM ", target.facts().pid,
                   target.Alive() ? " could not write to its /tmp" : " was killed meanwhile"));
}

}  // namespace pinwatch
