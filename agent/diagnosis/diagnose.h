// From a stack, and what the thread does at its top, to the reason for a pin.
#pragma once

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "agent/diagnosis/bytecode.h"
#include "agent/diagnosis/code_frame.h"

namespace pinwatch {

enum class Activity {
  kParked,
  kEnteringMonitor,
  kEnteringLoaderMonitor,  // The monitor is a class loader's.
  kWaiting,
  kYielding,
  kInNative,
  kAsleepInNative,  // The kernel has it blocked, so even a native that should not block counts.
  kWaitingForClass,
};

struct Diagnosis {
  SiteKey site;
  std::vector<Cause> also;
  Operation operation = Operation::kPark;
  bool warmup = false;
  std::string class_name;  // Of the static initialiser that runs, or that the thread waits for.
  size_t culprit_depth = 0;
  std::optional<size_t> caller_depth;
  std::optional<size_t> needs_class_depth;  // The frame for which the VM loads a class.
};

using InstructionReader = absl::FunctionRef<Instruction(size_t depth)>;

// `stack` is a mounted virtual thread's, whole. Nothing is returned if it is not pinned.
// `monitors_pin` holds before JDK 24.
std::optional<Diagnosis> Diagnose(const CodeStack& stack, Activity activity, bool monitors_pin,
                                  InstructionReader instruction_at);

// Natives in which the VM initialises a class on its caller's behalf.
bool IsClassInitialisingNative(const Frame& frame);

}  // namespace pinwatch
