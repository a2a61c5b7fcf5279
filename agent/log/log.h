// The log: records go into bounded queues, and a thread for each file writes them, so that a slow
// or stuck file holds up nothing else.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "agent/options/options.h"
#include "agent/record/record.h"

namespace pinwatch {

// For one thread at a time. No call waits for a file, except Open and, within its limit, Close.
class Log {
 public:
  static constexpr size_t kMaxQueuedBytes = 4 << 20;

  // A log that writes nothing.
  Log();
  // A file that cannot be opened is named on standard error, which then takes its place.
  Log(const Options& options, const Start& start);
  Log(Log&&) noexcept;
  ~Log();

  // Names this watch in every record.
  const std::string& run() const { return run_; }

  // Text logs get only the final summary.
  void Write(const Record& record);

  // Waits at most this long for what is queued, and then leaves it to the writers.
  void Close(absl::Duration patience);

  int64_t lost_to_full_queue() const;
  int64_t lost_to_write_errors() const;
  Nanos cpu() const;

 private:
  class Writer;

  std::string run_;
  std::vector<std::shared_ptr<Writer>> writers_;
};

}  // namespace pinwatch
