// Counters and gauges over a stream of records, in memory that does not grow with it.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "cli/records/id_table.h"
#include "cli/records/tally.h"
#include "cli/serve/exposition.h"

namespace pinwatch {

class Metrics {
 public:
  // Sites past the first `max_sites` share the label "other".
  explicit Metrics(size_t max_sites) : max_sites_(max_sites) {}

  // A new run from the same `source` with the same pid, as in a restarted container, ends the old.
  void Add(size_t source, std::string_view run_name, const Record& record);

  void Expose(absl::Time now, Exposition& out) const;

 private:
  using Series = std::pair<Reason, std::string>;  // With the site's label.

  struct Ongoing {
    absl::Time time;
    Nanos age_ns = 0;   // When its record was written.
    int64_t which = 0;  // A pin's carrier, or a starvation's verdict.

    bool IsFresh(absl::Time now) const;
  };

  struct Run {
    int64_t last_heard = 0;
    size_t source = 0;
    std::optional<Start> start;
    bool ended = false;
    std::map<Series, Tally> counted;  // Its part of the histograms.
    int64_t dropped = 0;
    IdTable ended_pins;
    IdTable ended_starvations;
    std::map<int64_t, Ongoing> pins;
    std::map<int64_t, Ongoing> starvations;
  };

  Run& RunNamed(std::string_view name);
  Series SeriesOf(const SiteKey& site);
  void Take(Run& run, const Start& start);
  void Take(Run& run, const Pin& pin);
  void Take(Run& run, const Busy& busy);
  void Take(Run& run, const Starvation& starvation);
  void Take(Run& run, const Summary& summary);
  void ExposeGauges(absl::Time now, Exposition& out) const;

  const size_t max_sites_;
  size_t named_sites_ = 0;
  size_t class_work_sites_ = 0;
  int64_t records_ = 0;
  std::map<std::string, Run, std::less<>> runs_;
  std::map<Series, Tally> histograms_;
  std::array<int64_t, kVerdictNames.size()> starvation_counts_{};
  std::array<Nanos, kVerdictNames.size()> starved_ns_{};
  int64_t dropped_ = 0;
};

}  // namespace pinwatch
