#include "agent/diagnosis/bytecode.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_replace.h"

namespace pinwatch {
namespace {

enum Opcode : uint8_t {
  kLdc = 0x12,
  kLdcWide = 0x13,
  kIinc = 0x84,
  kTableSwitch = 0xaa,
  kLookupSwitch = 0xab,
  kGetStatic = 0xb2,
  kPutStatic = 0xb3,
  kInvokeStatic = 0xb8,
  kInvokeInterface = 0xb9,
  kNew = 0xbb,
  kNewObjectArray = 0xbd,
  kThrow = 0xbf,
  kCheckCast = 0xc0,
  kInstanceOf = 0xc1,
  kMonitorEnter = 0xc2,
  kMonitorExit = 0xc3,
  kWide = 0xc4,
  kMultiNewArray = 0xc5,
};

enum PoolTag : uint8_t { kUtf8 = 1, kLong = 5, kDouble = 6, kClass = 7 };

// Big-endian; bytes past the end read as zero.
int64_t Read(Bytes bytes, int64_t at, int width) {
  uint32_t value = 0;
  for (int64_t i = at; i < at + width; ++i) {
    value = value << 8 | (i >= 0 && i < std::ssize(bytes) ? bytes[i] : 0);
  }
  return static_cast<int32_t>(value);
}

int64_t NextOffset(Bytes code, int64_t at) {
  struct Range {
    uint8_t first, last, length;
  };
  constexpr Range kLongerThanOneByte[] = {
      {0x10, 0x10, 2}, {0x11, 0x11, 3}, {0x12, 0x12, 2}, {0x13, 0x14, 3}, {0x15, 0x19, 2},
      {0x36, 0x3a, 2}, {0x84, 0x84, 3}, {0x99, 0xa8, 3}, {0xa9, 0xa9, 2}, {0xb2, 0xb8, 3},
      {0xb9, 0xba, 5}, {0xbb, 0xbb, 3}, {0xbc, 0xbc, 2}, {0xbd, 0xbd, 3}, {0xc0, 0xc1, 3},
      {0xc5, 0xc5, 4}, {0xc6, 0xc7, 3}, {0xc8, 0xc9, 5}};
  const int64_t opcode = Read(code, at, 1);
  const int64_t table = (at + 4) & ~int64_t{3};
  if (opcode == kWide) return at + (Read(code, at + 1, 1) == kIinc ? 6 : 4);
  if (opcode == kLookupSwitch)
    return table + 8 + 8 * std::max<int64_t>(Read(code, table + 4, 4), 0);
  if (opcode == kTableSwitch) {
    const int64_t cases = Read(code, table + 8, 4) - Read(code, table + 4, 4) + 1;
    return table + 12 + 4 * std::max<int64_t>(cases, 0);
  }
  for (const Range& range : kLongerThanOneByte) {
    if (opcode >= range.first && opcode <= range.last) return at + range.length;
  }
  return at + 1;
}

class ConstantPool {
 public:
  explicit ConstantPool(Bytes bytes) : bytes_(bytes) {
    constexpr uint8_t kSizeByTag[] = {0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5,
                                      5, 5, 0, 0, 4, 3, 5, 5, 3, 3};
    for (int64_t at = 0; at < std::ssize(bytes);) {
      const uint8_t tag = bytes[at];
      if (tag >= std::size(kSizeByTag) || kSizeByTag[tag] == 0) break;
      offsets_.push_back(at);
      if (tag == kLong || tag == kDouble) offsets_.push_back(kNowhere);
      at += kSizeByTag[tag] + (tag == kUtf8 ? Read(bytes, at + 1, 2) : 0);
    }
  }

  // The index that an entry holds in its first or second place.
  int64_t First(int64_t index) const { return Read(bytes_, Offset(index) + 1, 2); }
  int64_t Second(int64_t index) const { return Read(bytes_, Offset(index) + 3, 2); }

  std::string Text(int64_t index) const {
    if (Tag(index) != kUtf8 || Offset(index) + 3 > std::ssize(bytes_)) return "";
    const Bytes text = bytes_.subspan(Offset(index) + 3, First(index));
    return {text.begin(), text.end()};
  }

  std::string ClassName(int64_t index) const {
    return Tag(index) == kClass ? absl::StrReplaceAll(Text(First(index)), {{"/", "."}}) : "";
  }

 private:
  static constexpr int64_t kNowhere = -8;

  int64_t Offset(int64_t index) const {
    return index < std::ssize(offsets_) ? offsets_[index] : kNowhere;
  }
  int64_t Tag(int64_t index) const { return Read(bytes_, Offset(index), 1); }

  Bytes bytes_;
  std::vector<int64_t> offsets_ = {kNowhere};
};

}  // namespace

Instruction InstructionAt(Bytes code, int64_t offset, Bytes pool_bytes) {
  const int64_t opcode = Read(code, offset, 1);
  const int64_t index = Read(code, offset + 1, opcode == kLdc ? 1 : 2);
  const ConstantPool pool(pool_bytes);
  Instruction instruction;
  instruction.enters_monitor = opcode == kMonitorEnter;
  instruction.initialises =
      opcode == kNew || opcode == kGetStatic || opcode == kPutStatic || opcode == kInvokeStatic;
  if (opcode >= kGetStatic && opcode <= kInvokeInterface) {
    instruction.class_name = pool.ClassName(pool.First(index));
    instruction.member = pool.Text(pool.First(pool.Second(index)));
  }
  for (Opcode names_class :
       {kLdc, kLdcWide, kNew, kNewObjectArray, kCheckCast, kInstanceOf, kMultiNewArray}) {
    if (opcode == names_class) instruction.class_name = pool.ClassName(index);
  }
  return instruction;
}

// JVMTI has no exception tables, but compilers end each block with the handler that unlocks and
// rethrows: monitorexit, a load, athrow. Any other monitorexit is a way out of a block that goes
// on.
bool InsideSynchronizedBlock(Bytes code, int64_t offset) {
  int depth = 0;
  for (int64_t at = 0; at < std::min(offset, std::ssize(code)); at = NextOffset(code, at)) {
    if (code[at] == kMonitorEnter) ++depth;
    if (code[at] == kMonitorExit && Read(code, NextOffset(code, at + 1), 1) == kThrow) --depth;
  }
  return depth > 0;
}

int64_t StepBackToMonitorEnter(Bytes code, int64_t offset) {
  int64_t at = 0;
  while (at < std::min(offset - 1, std::ssize(code))) at = NextOffset(code, at);
  return at == offset - 1 && Read(code, at, 1) == kMonitorEnter ? at : offset;
}

}  // namespace pinwatch
