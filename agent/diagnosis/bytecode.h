// What a method's bytecode says about the place where a frame stands.
#pragma once

#include <cstdint>
#include <string>

#include "absl/types/span.h"

namespace pinwatch {

using Bytes = absl::Span<const uint8_t>;

struct Instruction {
  bool enters_monitor = false;
  bool initialises = false;  // It needs `class_name` initialised, not just loaded.
  std::string class_name;    // Dotted; empty if it names no class.
  std::string member;        // The field or method, if it names one.
};

// `pool` is the constant pool as a class file lays it out. Malformed input gives an empty result.
Instruction InstructionAt(Bytes code, int64_t offset, Bytes pool);

bool InsideSynchronizedBlock(Bytes code, int64_t offset);

// The interpreter steps past `monitorenter` before it blocks. This undoes that step.
int64_t StepBackToMonitorEnter(Bytes code, int64_t offset);

}  // namespace pinwatch
