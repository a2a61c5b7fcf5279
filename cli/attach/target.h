// A running JVM that has passed the checks of refusals.h, and its file system.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "cli/attach/descriptor.h"
#include "cli/attach/process_facts.h"

namespace pinwatch {

class Target {
 public:
  // Gives a JVM that is still starting a moment to get ready.
  static absl::StatusOr<Target> Open(int64_t pid, bool may_signal);

  const ProcessFacts& facts() const { return facts_; }
  const Descriptor& process() const { return process_; }
  const Descriptor& tmp() const { return tmp_; }
  bool may_signal() const { return may_signal_; }
  bool Alive() const;

  // Our name for one of the JVM's absolute paths, which differs in another mount namespace.
  std::string Outside(const std::string& path) const;

  // Whether `path` is the same file to the JVM as to us.
  bool Shares(const std::string& path) const;

  // A new file in `folder`, for the JVM's user alone.
  absl::StatusOr<Descriptor> CreateFile(const Descriptor& folder, const std::string& name) const;

  absl::Status SendQuit() const;

 private:
  Target() = default;

  Descriptor process_;
  Descriptor tmp_;
  ProcessFacts facts_;
  bool may_signal_ = false;
};

}  // namespace pinwatch
