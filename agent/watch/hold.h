// A hold's time, divided among the sites at which it was spent.
//
// Time comes from two sources. The watchdog's samples see everything, coarsely. The hooks time
// some stretches exactly, but tell of them only afterwards. So the samples taken during a hook's
// span stand in for it, and give way when its stretch arrives.
#pragma once

#include <optional>
#include <vector>

#include "agent/hooks/stretch.h"
#include "agent/watch/finding.h"

namespace pinwatch {

// When a record that has not ended is next written.
struct Progress {
  int64_t id = 0;  // 0 until it has been written.
  Nanos next_age = 0;
  Nanos written_duration = 0;

  bool Due(Nanos age, Nanos duration, Nanos live) const {
    return age >= std::max(live, next_age) && duration > written_duration;
  }
  void Written(Nanos age, Nanos duration) {
    next_age = 2 * age;
    written_duration = duration;
  }
};

// The time of one hold at one site: a pin.
struct Part {
  FindingPtr finding;  // Of the longest stretch.
  Nanos start = 0;
  Nanos end = 0;
  TimeSpent settled;
  TimeSpent provisional;
  uint64_t provisional_span = 0;
  int64_t timed_calls = 0;
  int samples = 0;
  bool timed = false;      // A hook has timed some of it.
  bool estimated = false;  // Some of `settled` comes from samples.

  std::optional<Lock> lock;
  Detail detail;
  bool inspected = false;
  bool thinned = false;
  Progress progress;

  FindingPtr latest;  // With `run` and `longest_run`, picks `finding`.
  Nanos run = 0;
  Nanos longest_run = -1;

  TimeSpent total() const { return settled + provisional; }

  // One sample may have hit something that lasted a microsecond.
  bool believable() const { return timed || samples >= 2; }
};

class Hold {
 public:
  explicit Hold(uint64_t id) : id_(id) {}

  uint64_t id() const { return id_; }

  // `span` is 0 if no hook will report this time.
  Part& AddSample(const FindingPtr& finding, Nanos end, TimeSpent time, uint64_t span);

  // `finding` is null if the stretch turned out not to be a pin. If the native method is known to
  // call back into Java, only samples can tell its own time from the callback's.
  void AddStretch(const FindingPtr& finding, Stretch stretch, bool calls_back, Nanos tick);

  void AddBusy(Nanos end, TimeSpent time);

  ThreadRef thread;
  std::vector<Part> parts;

  TimeSpent busy;
  Nanos busy_start = 0;
  Nanos busy_end = 0;
  std::optional<ShownStack> busy_stack;
  Progress busy_progress;

 private:
  Part& Extend(const FindingPtr& finding, Nanos start, Nanos end, Nanos time);
  TimeSpent TakeProvisional(uint64_t span);

  uint64_t id_;
};

}  // namespace pinwatch
