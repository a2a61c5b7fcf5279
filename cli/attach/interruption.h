#pragma once

#include <array>
#include <csignal>

namespace pinwatch {

// While one exists, the signals that would end this program are only noted, so that it can remove
// the files that it made in a JVM's /tmp. They do not nest.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  // Whether a signal has come since the last call.
  static bool Take();

 private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  std::array<sighandler_t, kSignals.size()> previous_{};
};

}  // namespace pinwatch
