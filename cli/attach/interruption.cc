#include "cli/attach/interruption.h"

#include <atomic>

namespace pinwatch {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

Interruption::Interruption() {
  for (size_t i = 0; i < kSignals.size(); ++i) {
    previous_[i] = std::signal(kSignals[i], [](int) { interrupted = true; });
    if (previous_[i] == SIG_IGN) std::signal(kSignals[i], SIG_IGN);  // As under nohup.
  }
}

Interruption::~Interruption() {
  for (size_t i = 0; i < kSignals.size(); ++i) std::signal(kSignals[i], previous_[i]);
}

bool Interruption::Take() { return interrupted.exchange(false); }

}  // namespace pinwatch
