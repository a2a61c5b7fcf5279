#include "agent/watch/ledger.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "agent/jvm/os.h"

namespace pinwatch {
namespace {

// A call that a hook timed is a pin however short; samples have to be believed first.
bool ConcernsTests(const Part& part) {
  return part.timed_calls > 0 || (part.believable() && part.total().own() > 0);
}

int64_t CountOf(const Part& part) { return std::max<int64_t>(part.timed_calls, 1); }

}  // namespace

Episode Ledger::MakeEpisode(int64_t id, bool ongoing, Nanos start, Nanos end,
                            TimeSpent time) const {
  return {id,
          ongoing,
          absl::Now() - absl::Nanoseconds(os::Now() - start),
          start - jvm_started_at_,
          std::max(end, start + time.wall) - jvm_started_at_,
          time.wall,
          time.paused};
}

Pin Ledger::MakePin(const Hold& hold, const Part& part, const Carrier& carrier,
                    bool ongoing) const {
  const Finding& finding = *part.finding;
  const Diagnosis& diagnosis = finding.diagnosis;
  const TimeSpent time = part.total();
  Pin pin{MakeEpisode(part.progress.id, ongoing, part.start, part.end, time),
          time.cpu,
          diagnosis.site,
          diagnosis.also,
          diagnosis.operation,
          diagnosis.warmup,
          hold.thread,
          carrier,
          finding.stack.Frames(),
          part.lock,
          part.detail,
          std::string(finding.advice)};
  pin.thread.is_virtual = true;
  if (!diagnosis.class_name.empty()) pin.detail.class_name = diagnosis.class_name;
  if (finding.native >= 0) pin.detail.library = natives_.LibraryOf(finding.native);
  return pin;
}

Busy Ledger::MakeBusy(const Hold& hold, const Carrier& carrier, bool ongoing) const {
  return {MakeEpisode(hold.busy_progress.id, ongoing, hold.busy_start, hold.busy_end, hold.busy),
          hold.busy.cpu, hold.thread, carrier,
          hold.busy_stack ? hold.busy_stack->Frames() : Stack()};
}

bool Ledger::Admit(Part& part, Nanos now) {
  if (part.progress.id != 0) return true;
  const Nanos own = part.total().own();
  if (part.thinned || !part.believable() || own <= 0 || own < options_.threshold_ns) return false;
  part.thinned = !sites_.AdmitRecord(*part.finding, now);
  if (!part.thinned) part.progress.id = NextId();
  return !part.thinned;
}

bool Ledger::WriteOngoing(Hold& hold, Part& part, const Carrier& carrier, Nanos now) {
  if (!Admit(part, now)) return false;
  if (part.total().wall > part.progress.written_duration)
    write_(MakePin(hold, part, carrier, true));
  part.progress.Written(now - part.start, part.total().wall);
  part.inspected = false;  // The lock may change hands before the next record.
  return true;
}

bool Ledger::WantsBusyStack(const Hold& hold, Nanos now) const {
  return hold.busy.own() >= options_.stall_ns &&
         (!hold.busy_stack ||
          hold.busy_progress.Due(now - hold.busy_start, hold.busy.wall, options_.live_ns));
}

void Ledger::WriteBusy(Hold& hold, const Carrier& carrier, bool ongoing) {
  if (hold.busy_progress.id == 0) hold.busy_progress.id = NextId();
  write_(MakeBusy(hold, carrier, ongoing));
}

void Ledger::Update(Hold& hold, const Carrier& carrier, Nanos now) {
  while (hold.parts.size() > kMaxPartsInHold) {
    const auto oldest = std::ranges::min_element(hold.parts, {}, &Part::end);
    ClosePart(hold, *oldest, carrier, now);
    hold.parts.erase(oldest);
  }
  for (Part& part : hold.parts) {
    if (part.progress.Due(now - part.start, part.total().wall, options_.live_ns)) {
      WriteOngoing(hold, part, carrier, now);
    }
  }
  const Nanos busy_age = now - hold.busy_start;
  if (hold.busy_stack && hold.busy.own() >= options_.stall_ns &&
      hold.busy_progress.Due(busy_age, hold.busy.wall, options_.live_ns)) {
    WriteBusy(hold, carrier, true);
    hold.busy_progress.Written(busy_age, hold.busy.wall);
  }
}

void Ledger::ClosePart(Hold& hold, Part& part, const Carrier& carrier, Nanos now) {
  const TimeSpent time = part.total();
  if (time.own() <= 0 && part.timed_calls == 0 && part.progress.id == 0) return;
  const bool recorded = Admit(part, now);
  if (recorded) write_(MakePin(hold, part, carrier, false));
  thinned_ += part.thinned ? 1 : 0;
  sites_.Add(part, recorded || part.thinned ? time.wall : time.own());
  if (ConcernsTests(part)) {
    windows_.Add(part.start, CountOf(part), [&] { return MakePin(hold, part, carrier, false); });
  }
}

void Ledger::Close(Hold& hold, const Carrier& carrier, Nanos now, const Part* unfinished) {
  for (Part& part : hold.parts) {
    if (&part != unfinished || !WriteOngoing(hold, part, carrier, now)) {
      ClosePart(hold, part, carrier, now);
    }
  }
  if (hold.busy_stack && hold.busy.own() >= options_.stall_ns) WriteBusy(hold, carrier, false);
}

void Ledger::AddOpenParts(const Hold& hold, const Carrier& carrier, Windows::Window& window) const {
  for (const Part& part : hold.parts) {
    if (!ConcernsTests(part)) continue;
    window.Add(part.start, CountOf(part), [&] { return MakePin(hold, part, carrier, false); });
  }
}

}  // namespace pinwatch
