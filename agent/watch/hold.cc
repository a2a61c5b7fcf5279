#include "agent/watch/hold.h"

#include <algorithm>

namespace pinwatch {

Part& Hold::Extend(const FindingPtr& finding, Nanos start, Nanos end, Nanos time) {
  auto part = std::ranges::find(parts, finding->site_hash,
                                [](const Part& known) { return known.finding->site_hash; });
  if (part == parts.end()) part = parts.insert(part, {.finding = finding, .start = start});
  part->start = std::min(part->start, start);
  part->end = std::max(part->end, end);
  part->run = (std::exchange(part->latest, finding) == finding ? part->run : 0) + time;
  if (part->run > part->longest_run) {
    part->longest_run = part->run;
    if (std::exchange(part->finding, finding) != finding) {
      part->lock.reset();
      part->detail = {};
      part->inspected = false;
    }
  }
  return *part;
}

TimeSpent Hold::TakeProvisional(uint64_t span) {
  TimeSpent taken;
  for (Part& part : parts) {
    if (span == 0 || part.provisional_span != span) continue;
    part.run -= std::min(part.run, part.provisional.wall);
    taken += std::exchange(part.provisional, {});
    part.provisional_span = 0;
  }
  return taken;
}

Part& Hold::AddSample(const FindingPtr& finding, Nanos end, TimeSpent time, uint64_t span) {
  Part& part = Extend(finding, end - time.wall, end, time.wall);
  ++part.samples;
  if (span == 0) {
    part.settled += time;
    part.estimated = true;
    return part;
  }
  if (part.provisional_span != span && part.provisional.wall > 0) {
    // The earlier span's stretch was dropped, so its samples are all there is.
    part.settled += std::exchange(part.provisional, {});
    part.estimated = true;
  }
  part.provisional_span = span;
  part.provisional += time;
  return part;
}

void Hold::AddStretch(const FindingPtr& finding, Stretch stretch, bool calls_back, Nanos tick) {
  const TimeSpent sampled = TakeProvisional(stretch.span);
  if (thread.id == 0) thread = std::move(stretch.thread);
  if (finding == nullptr) return;

  TimeSpent time = stretch.time;
  const bool call = stretch.blocking == Blocking::kNative;
  const bool by_samples = call && (calls_back || stretch.blocked_in_callback);
  // A call that blocked in its callback counts once, as that, unless it also lasted by itself.
  if (stretch.blocked_in_callback && std::min(sampled.wall, time.wall) < tick) return;
  if (by_samples) {
    const Nanos wall = std::min(sampled.wall, time.wall);
    time = {wall, std::min(sampled.cpu, wall), std::min(sampled.paused, wall),
            std::min(sampled.excused, wall)};
  } else if (sampled.paused > 0) {
    // Native code that the samples saw running through a pause was not kept by it.
    time.excused = std::clamp<Nanos>(time.wall - sampled.own(), 0, time.excused);
  }
  Part& part = Extend(finding, stretch.start, stretch.end, time.wall);
  part.settled += time;
  part.timed |= !by_samples;
  part.estimated |= by_samples || stretch.like_sample;
  part.timed_calls += call && !stretch.blocked_in_callback ? 1 : 0;
  if (part.finding == finding && stretch.lock && !(part.lock && part.lock->owner)) {
    part.lock = std::move(stretch.lock);
  }
}

void Hold::AddBusy(Nanos end, TimeSpent time) {
  if (busy.wall == 0) busy_start = end - time.wall;
  busy_end = end;
  busy += time;
}

}  // namespace pinwatch
