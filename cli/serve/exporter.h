#pragma once

#include <string>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "cli/serve/follower.h"
#include "cli/serve/metrics.h"

namespace pinwatch {

// The metrics of logs that are being written. Any thread may call it.
class Exporter {
 public:
  Exporter(std::vector<std::string> patterns, size_t max_sites);

  // Reads what the logs hold already. An error means that the user passed the wrong files.
  absl::Status Begin() ABSL_LOCKS_EXCLUDED(mutex_);

  // Reads what is new, and tells standard error of a new problem.
  void Poll() ABSL_LOCKS_EXCLUDED(mutex_);

  std::string Page() ABSL_LOCKS_EXCLUDED(mutex_);

 private:
  absl::Mutex mutex_;
  Metrics metrics_;  // Written by follower_.
  Follower follower_ ABSL_GUARDED_BY(mutex_);
  absl::Status problem_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace pinwatch
