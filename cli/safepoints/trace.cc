#include "cli/safepoints/trace.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "agent/record/words.h"

namespace pinwatch::safepoints {
namespace {

constexpr size_t kMaxFlags = 5;

struct Identity {
  std::string key;  // Names need not be unique.
  std::string name;
};

Identity ByTid(int64_t tid) { return {absl::StrCat(tid), absl::StrCat("tid ", tid)}; }

// `"name" [0xADDRESS]` from JDK 26 on, and `0xADDRESS  [0xTID]` before.
std::optional<Identity> Identify(const Message& message, const Decorators& begin) {
  if (message.kind == Kind::kPolled) {
    const std::optional<int64_t> tid = message.decorators.last_id;
    if (!tid || tid == begin.last_id) return std::nullopt;  // Equal ids are the pid.
    return ByTid(*tid);
  }
  const std::string_view text = message.rest;
  const size_t open = text.rfind(" [0x");
  const size_t close = text.find(']', open);
  if (close == std::string_view::npos) return std::nullopt;
  uint64_t number = 0;
  if (!absl::SimpleHexAtoi(text.substr(open + 2, close - open - 2), &number)) return std::nullopt;
  if (!text.starts_with('"')) return ByTid(static_cast<int64_t>(number));
  const size_t name_bytes = open < 2 ? 0 : std::min(open - 2, kMaxNameBytes);
  return Identity{absl::StrCat("@", number), std::string(text.substr(1, name_bytes))};
}

std::optional<Nanos> Elapsed(std::optional<Nanos> from, std::optional<Nanos> to) {
  if (!from || !to || *to < *from) return std::nullopt;
  return *to - *from;
}

}  // namespace

Trace::Trace(const Message& begin, int64_t line) : begin_(begin.decorators), line_(line) {}

void Trace::Add(const Message& message, int64_t line) {
  if (message.kind == Kind::kBlocking || message.kind == Kind::kResuming ||
      message.kind == Kind::kPolled) {
    AddThreadLine(message, OffsetOf(message), line);
    return;
  }
  const Offset offset = AdvanceOwnClock(message, line);
  switch (message.kind) {
    case Kind::kStopRequested:
      requested_at_ = offset;
      break;
    case Kind::kCheck:
      ++checks_;
      break;
    case Kind::kAllStopped:
      stopped_at_ = offset;
      break;
    case Kind::kLeaving:
      leaving_at_ = offset;
      break;
    case Kind::kComplete:
      complete_ = true;
      complete_at_ = offset;
      break;
    case Kind::kSeenRunning:
      AddThreadLine(message, offset, line);
      break;
    default:
      break;
  }
}

Trace::Offset Trace::OffsetOf(const Message& message) const {
  if (!begin_.clock || !message.decorators.clock) return std::nullopt;
  return CappedSum(*message.decorators.clock - *begin_.clock, setback_);
}

// Other threads' lines overtake each other, but one thread's cannot. Where they seem to, the clock
// was set back: that step counts as no time, and what follows is moved up to match.
Trace::Offset Trace::AdvanceOwnClock(const Message& message, int64_t line) {
  const Offset offset = OffsetOf(message);
  if (!offset) return std::nullopt;
  if (*offset < latest_) {
    Flag(line, absl::StrCat("the clock jumps back by ", FormatDuration(latest_ - *offset),
                            "; later times are moved up by as much"));
    setback_ = CappedSum(setback_, latest_ - *offset);
  }
  latest_ = std::max(latest_, *offset);
  return latest_;
}

void Trace::AddThreadLine(const Message& message, Offset offset, int64_t line) {
  std::optional<Identity> identity = Identify(message, begin_);
  if (!identity) return;
  if (threads_.size() >= kMaxThreads && !threads_.contains(identity->key)) {
    ++threads_dropped_;
    return;
  }
  // A poll may also answer a handshake, which can come just before the request to stop.
  if (message.kind == Kind::kPolled && offset && *offset < requested_at_.value_or(0)) return;
  Thread& thread = threads_[identity->key];
  thread.name = std::move(identity->name);
  if (message.kind == Kind::kResuming) {
    if (offset && leaving_at_ && *offset < *leaving_at_) {
      Flag(line, "a thread resumes before the operation ends");
    }
    thread.resumed = true;
    thread.resumed_at = offset;
  } else if (message.kind == Kind::kSeenRunning) {
    thread.seen_at = offset;
    if (!thread.blocked) thread.last_line = line;
  } else if (!thread.blocked) {
    if (offset && *offset < 0) Flag(line, "a thread blocks before the safepoint begins");
    thread.blocked = true;
    thread.blocked_at = offset;
    thread.last_line = line;
  }
}

bool Trace::Awaits(const Message& resuming) const {
  const std::optional<Identity> identity = Identify(resuming, begin_);
  const auto found = identity ? threads_.find(identity->key) : threads_.end();
  return found != threads_.end() && found->second.blocked && !found->second.resumed;
}

void Trace::Flag(int64_t line, std::string_view what) {
  if (impossible_.size() < kMaxFlags)
    impossible_.push_back(absl::StrCat("line ", line, ": ", what));
}

void Trace::Measure(Safepoint& safepoint) const {
  safepoint.total_ns = complete_at_.value_or(0);
  safepoint.reaching_ns = std::min(stopped_at_.value_or(0), safepoint.total_ns);
  const Nanos after = safepoint.total_ns - safepoint.reaching_ns;
  safepoint.leaving_ns = std::min(Elapsed(leaving_at_, complete_at_).value_or(0), after);
  safepoint.at_ns = after - safepoint.leaving_ns;
}

void Trace::Tell(Safepoint& safepoint) const {
  safepoint.impossible.insert(safepoint.impossible.end(), impossible_.begin(), impossible_.end());
  Story& story = safepoint.story;
  story.checks = checks_;
  story.threads_dropped = threads_dropped_;

  // Before JDK 26 no line marks the later phases, but the summary gives their lengths.
  const Nanos requested = requested_at_.value_or(0);
  const Nanos stopped = stopped_at_.value_or(safepoint.reaching_ns);
  const Nanos leaving = leaving_at_.value_or(safepoint.reaching_ns + safepoint.at_ns);

  std::vector<std::pair<ThreadDelay, int64_t>> delays;  // With each one's last line.
  Offset first_block, last_block, last_resume;
  for (const auto& [key, thread] : threads_) {
    // Compiled code also polls for handshakes, so a poll after all had stopped is no blocking.
    const bool late_poll = !stopped_at_ && begin_.nanosecond_clock && thread.blocked_at > stopped;
    if (late_poll && !thread.seen_at) continue;
    const bool blocked = thread.blocked && !late_poll;
    ThreadDelay delay{.name = thread.name,
                      .to_block = Elapsed(requested, blocked ? thread.blocked_at : thread.seen_at),
                      .blocked = blocked,
                      .to_resume = Elapsed(leaving, thread.resumed_at)};
    if (delay.to_resume) last_resume = std::max(last_resume, thread.resumed_at);
    if (blocked && delay.to_block) {
      first_block = std::min(first_block.value_or(kMaxNanos), *thread.blocked_at);
      last_block = std::max(last_block, thread.blocked_at);
    }
    delays.emplace_back(std::move(delay), thread.last_line);
  }
  std::ranges::sort(delays, std::greater(), [](const auto& entry) {
    return std::tie(entry.first.to_block, entry.second, entry.first.name);
  });
  for (auto& [delay, line] : delays) story.threads.push_back(std::move(delay));

  const std::pair<std::string_view, Offset> phases[] = {
      {"threads are asked to stop", requested_at_},
      {"the first thread blocks", first_block},
      {"the last thread blocks", last_block == first_block ? std::nullopt : last_block},
      {"all have stopped, and the operation begins", stopped},
      {"the operation ends", leaving},
      {"all threads have been woken", complete_at_.value_or(safepoint.total_ns)},
      {"the last thread runs again", last_resume}};
  for (const auto& [name, offset] : phases) {
    if (!offset) continue;
    const auto later = std::ranges::upper_bound(story.phases, *offset, {}, &Phase::offset);
    story.phases.insert(later, {name, *offset});
  }
}

}  // namespace pinwatch::safepoints
