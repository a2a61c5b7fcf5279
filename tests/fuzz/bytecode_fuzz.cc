// Invariant: no bytecode or constant pool makes the readers leave their input or loop for ever.
#include <cstdlib>

#include "agent/diagnosis/bytecode.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace pinwatch;
  if (size < 2) return 0;
  const Bytes rest(data + 2, size - 2);
  const Bytes code = rest.subspan(0, data[0]);
  const int64_t offset = data[1] - 1;
  if (InstructionAt(code, offset, rest.subspan(code.size())).class_name.size() > size) std::abort();
  const int64_t stepped = StepBackToMonitorEnter(code, offset);
  if (stepped != offset && stepped != offset - 1) std::abort();
  if (offset <= 0 && InsideSynchronizedBlock(code, offset)) std::abort();
  InsideSynchronizedBlock(code, offset);
  return 0;
}
