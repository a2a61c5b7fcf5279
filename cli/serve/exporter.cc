#include "cli/serve/exporter.h"

#include <iostream>

#include "absl/time/clock.h"

namespace pinwatch {

Exporter::Exporter(std::vector<std::string> patterns, size_t max_sites)
    : metrics_(max_sites),
      follower_(std::move(patterns), std::bind_front(&Metrics::Add, &metrics_)) {}

absl::Status Exporter::Begin() {
  const absl::MutexLock lock(&mutex_);
  absl::Status status = follower_.Poll();
  status.Update(follower_.CheckHasLog());
  if (status.ok() && follower_.files() == 0) std::cerr << "pinwatch: waiting for a log to appear\n";
  return status;
}

void Exporter::Poll() {
  const absl::MutexLock lock(&mutex_);
  absl::Status status = follower_.Poll();
  status.Update(follower_.CheckHasLog());
  if (std::exchange(problem_, status) != status && !status.ok()) {
    std::cerr << "pinwatch: " << status.message() << '\n';
  }
}

std::string Exporter::Page() {
  Poll();
  const absl::MutexLock lock(&mutex_);
  Exposition out;
  metrics_.Expose(absl::Now(), out);
  out.Begin("pinwatch_log_files", "gauge", "Files being followed.");
  out.Add(static_cast<double>(follower_.files()));
  out.Begin("pinwatch_log_files_unreadable", "gauge", "Files that cannot be followed.");
  out.Add(static_cast<double>(follower_.failed_files()));
  out.Begin("pinwatch_log_lines_skipped_total", "counter", "Lines that were no records.");
  out.Add(static_cast<double>(follower_.lines().skipped));
  return out.text();
}

}  // namespace pinwatch
