#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/types/span.h"

namespace pinwatch {

// Writes to `path`, or to standard output if that is empty or "-". Never overwrites an input.
absl::Status WriteOutput(const std::string& path, std::string_view text,
                         absl::Span<const std::string> inputs);

// `format` unless it is "auto"; then what `path` ends in, such as "html", if anything.
std::string FormatFor(const std::string& format, const std::string& path);

// Makes the folder of `path` if it is missing. An error unless the file can then be written.
absl::Status MakeRoomFor(const std::string& path);

// Whether output to `path` goes to a terminal whose user has not turned colour off.
bool WantsColour(const std::string& path);

}  // namespace pinwatch
