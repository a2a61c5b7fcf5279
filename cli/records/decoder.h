// One JSON object to one record. Only `type`, `run`, and an episode's `id` and `duration_ns` have
// to be there.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "agent/record/record.h"

namespace pinwatch {

inline constexpr size_t kMaxNesting = 64;

// No number in a record passes this, so that a few of them can be added safely.
inline constexpr int64_t kMaxNumber = 1'000'000'000'000'000'000;

// What is costly to decode. Without it those members of a pin or busy record are empty.
struct Needs {
  bool stacks = false;  // With `also`, `lock` and `detail`.
  bool times = false;   // Ongoing records always get their `time`.
};

struct Decoded {
  enum class Kind {
    kRecord,
    kUnknownType,
    kForeign,  // JSON, but no record.
    kNotJson,
    kDamaged,  // A record with a field that cannot be right.
    kTooDeep,
    kNewerSchema,
  };

  Kind kind;
  // These two last until the next call. The record may be swapped for another of its type.
  std::string_view run;
  Record* record = nullptr;
  std::string problem;  // The damaged field's name, or the newer schema's number.
};

class RecordDecoder {
 public:
  explicit RecordDecoder(Needs needs);
  ~RecordDecoder();

  // kLinePadding bytes after `json` must be readable.
  Decoded Decode(std::string_view json);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pinwatch
