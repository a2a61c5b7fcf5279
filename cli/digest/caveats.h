// What a digest does not cover, in sentences, so that "no pins" can be trusted.
#pragma once

#include <string>
#include <vector>

#include "cli/digest/digest.h"

namespace pinwatch {

// Why there may be pins that the logs know nothing of: JVMs not watched, records dropped or
// damaged.
std::vector<std::string> BlindSpots(const Digest& digest);

// The blind spots, and whatever else a reader of the figures should know.
std::vector<std::string> Caveats(const Digest& digest);

// "JVM 4242 (JDK 25.0.1)"
std::string FormatRun(const RunDigest& run);

}  // namespace pinwatch
