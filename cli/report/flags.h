// The flags that `report` and `run` share.
#pragma once

#include <string>

#include "cli/command.h"
#include "cli/report/report.h"

namespace pinwatch {

class ReportFlags {
 public:
  void AddTo(Command& command);

  ReportFormat Format() const;
  const std::string& output() const { return output_; }
  absl::Status Write(const Report& report, absl::Span<const std::string> inputs) const;

 private:
  std::string format_;
  std::string output_;
  int64_t top_ = 20;
};

}  // namespace pinwatch
