#pragma once

#include "absl/container/flat_hash_map.h"
#include "cli/records/tally.h"

namespace pinwatch {

// A site's durations: those of its records, to three digits, and a histogram of the rest.
class Quantiles {
 public:
  void Add(Nanos duration);

  // The smallest duration that `fraction` of `all` do not exceed. `recorded` are those added.
  Nanos At(double fraction, const Tally& all, const Tally& recorded) const;

 private:
  absl::flat_hash_map<Nanos, int64_t> counts_;
};

}  // namespace pinwatch
