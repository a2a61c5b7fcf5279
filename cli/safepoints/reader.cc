#include "cli/safepoints/reader.h"

#include <filesystem>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "agent/record/words.h"

namespace pinwatch::safepoints {
namespace {

// The JVM's first gap begins once it has set up its heap. One that begins later follows a safepoint
// in a file that is not at hand.
constexpr Nanos kLongestSetUp = kSecond;
constexpr size_t kMaxDecoratorBytes = 512;

}  // namespace

void Reader::Add(std::string_view file, const Line& line) {
  file_ = file;
  // Any line with a clock shows how long the JVM ran, also behind a prefix such as docker's.
  const size_t end = line.text.substr(0, kMaxDecoratorBytes).find("] ");
  const std::string_view head = line.text.substr(0, end + 1);
  if (head.starts_with('[') ? absl::ascii_isdigit(head[1])
                            : absl::StrContains(head, "s][") || head.ends_with("ns]")) {
    last_decorators_ = head;
  }
  const std::optional<Message> message = FindMessage(line.text);
  if (!message) return;
  if (message->kind == Kind::kSummary) {
    AddSummary(*message, line.number);
  } else if (message->kind == Kind::kDropped) {
    std::string_view count = absl::StripLeadingAsciiWhitespace(message->rest);
    count = count.substr(0, count.find(' '));
    uint32_t lines = 0;
    if (absl::SimpleAtoi(count, &lines)) coverage_.async_dropped += lines;
  } else if (message->kind == Kind::kBegin) {
    Close(previous_);
    previous_ = std::move(current_);
    current_ = Open{Trace(*message, line.number)};
    coverage_.coarse_stories |= !message->decorators.nanosecond_clock;
  } else if (message->kind == Kind::kResuming) {
    std::optional<Open>& owner =
        previous_ && previous_->trace.Awaits(*message) && !current_->trace.Awaits(*message)
            ? previous_
            : current_;
    if (owner) owner->trace.Add(*message, line.number);
  } else if (current_ && !current_->safepoint) {
    current_->trace.Add(*message, line.number);
  }
}

void Reader::AddSummary(const Message& message, int64_t line) {
  const std::optional<Summary> summary = ParseSummary(message.rest);
  if (!summary) {
    ++coverage_.unreadable;
    return;
  }
  has_summaries_ = true;
  Safepoint safepoint{.operation = std::string(summary->operation.substr(0, kMaxNameBytes)),
                      .file = file_,
                      .line = line,
                      .reaching_ns = summary->reaching,
                      .at_ns = summary->at,
                      .leaving_ns = summary->leaving,
                      .total_ns = summary->total};
  if (summary->reaching + summary->at + summary->leaving != summary->total) {
    safepoint.impossible.push_back(
        absl::StrCat("line ", line, ": the phases do not add up to the total"));
  }
  Place(safepoint, message.decorators, summary->total, summary->since_last);
  if (current_ && !current_->safepoint) {
    current_->safepoint = std::move(safepoint);
    return;
  }
  Close(previous_);
  Close(current_);
  Emit(safepoint);
}

// `stamp` was taken `before_stamp` after the safepoint began, and that was `gap` after the last.
void Reader::Place(Safepoint& safepoint, const Decorators& stamp, Nanos before_stamp, Nanos gap) {
  chain_ns_ = CappedSum(chain_ns_, gap);
  safepoint.has_uptime = file_has_uptime_ = stamp.uptime.has_value();
  safepoint.start_ns = stamp.uptime ? std::max<Nanos>(*stamp.uptime - before_stamp, 0) : chain_ns_;
  if (stamp.wall) safepoint.time = absl::FromUnixNanos(*stamp.wall - before_stamp);
  chain_ns_ = CappedSum(chain_ns_, safepoint.total_ns);
  if (stamp.clock) file_end_ = CappedSum(*stamp.clock - before_stamp, safepoint.total_ns);
  if (stamp.uptime && has_summaries_) {
    head_ns_ = std::clamp<Nanos>(safepoint.start_ns - gap, 0, head_ns_.value_or(kMaxNanos));
  }
}

void Reader::Close(std::optional<Open>& open) {
  if (!open) return;
  const Trace& trace = open->trace;
  // Where the JVM gives totals, only those count.
  if (!open->safepoint && trace.complete() && !has_summaries_) {
    Safepoint& measured = open->safepoint.emplace(
        Safepoint{.operation = "unknown", .file = file_, .line = trace.line()});
    trace.Measure(measured);
    const std::optional<Nanos> clock = trace.begin().clock;
    const Nanos gap = clock && file_end_ ? std::clamp<Nanos>(*clock - *file_end_, 0, kMaxNanos) : 0;
    Place(measured, trace.begin(), 0, gap);
  }
  if (open->safepoint) {
    trace.Tell(*open->safepoint);
    Emit(*open->safepoint);
  } else {
    ++coverage_.unfinished;
  }
  open.reset();
}

void Reader::Emit(const Safepoint& safepoint) {
  ++coverage_.count;
  take_(safepoint);
}

void Reader::EndFile() {
  Close(previous_);
  Close(current_);
  // What follows an earlier file's last safepoint is in the next file's first gap.
  if (file_end_ > latest_end_) {
    latest_end_ = file_end_;
    const Decorators last = ParseDecorators(last_decorators_);
    const bool same_clock = last.clock && last.uptime.has_value() == file_has_uptime_;
    tail_ns_ = same_clock ? std::clamp<Nanos>(*last.clock - *file_end_, 0, kMaxNanos) : 0;
  }
  file_end_.reset();
  last_decorators_.clear();
}

Coverage Reader::coverage() const {
  Coverage coverage = coverage_;
  const Nanos head = head_ns_ && *head_ns_ < kLongestSetUp ? *head_ns_ : 0;
  coverage.run_ns = CappedSum(chain_ns_ + head, tail_ns_);
  return coverage;
}

absl::StatusOr<Coverage> ReadSafepoints(absl::Span<const std::string> paths, Sink take) {
  Reader reader(take);
  std::set<std::filesystem::path> seen;
  std::map<std::string, std::string> first_safepoints;  // To their files.
  for (const std::string& path : paths) {
    std::error_code unresolved;
    const std::filesystem::path file = std::filesystem::canonical(path, unresolved);
    if (!unresolved && !seen.insert(file).second) continue;  // `gc.log gc.log*` names one twice.
    bool begun = false;
    absl::Status status = ReadLines(path, [&](const Line& line) {
      if (!begun && absl::StrContains(line.text, "Time since last")) {
        begun = true;
        const auto [first, is_new] = first_safepoints.emplace(line.text, path);
        if (!is_new) {
          return absl::InvalidArgumentError(
              absl::StrCat(InputName(path), " begins with the same safepoint as ",
                           InputName(first->second), "; pass only one copy"));
        }
      }
      reader.Add(path, line);
      return absl::OkStatus();
    });
    if (!status.ok()) return status;
    reader.EndFile();
  }
  const Coverage coverage = reader.coverage();
  if (coverage.count > 0) return coverage;
  const auto name = [](std::string* out, const std::string& path) { *out += InputName(path); };
  return absl::InvalidArgumentError(absl::StrCat(
      "no ",
      coverage.unfinished + coverage.unreadable > 0 ? "finished safepoint" : "safepoint lines",
      " in ", absl::StrJoin(paths, ", ", name),
      "; start the JVM with -Xlog:safepoint:file=safepoint.log:uptimenanos, or with "
      "-Xlog:safepoint=trace:file=safepoint.log:uptimenanos,tid for each thread's delay "
      "(a JVM that has the flag but never stopped writes none)"));
}

}  // namespace pinwatch::safepoints
