// cpp-httplib, kept to one file because it is slow to compile.
#pragma once

#include <functional>
#include <string>

#include "absl/status/status.h"

namespace pinwatch {

// Answers GET /metrics with `page`, from several threads, until the program ends. `listening` gets
// the port, which the system chooses if `port` is 0.
absl::Status ServeMetricsPage(const std::string& host, int port,
                              const std::function<std::string()>& page,
                              const std::function<void(int port)>& listening);

}  // namespace pinwatch
