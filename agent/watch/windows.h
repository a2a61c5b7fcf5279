// Every pin, however short, between two moments: what a test wants to know.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "agent/record/record.h"

namespace pinwatch {

class Windows {
 public:
  static constexpr size_t kMaxOpen = 256;
  static constexpr size_t kMaxRows = 1'000;

  struct Row {
    Pin pin;
    int64_t count = 1;
  };
  struct Window {
    Nanos opened_at = 0;
    int64_t dropped_before = 0;
    bool overflowed = false;
    std::vector<Row> rows;

    // Once full, a pin is merged into the row of its site.
    void Add(Nanos start, int64_t count, absl::FunctionRef<Pin()> make_pin);
  };

  // Nothing if too many are open.
  std::optional<int64_t> Open(Nanos now, int64_t dropped);
  std::optional<Window> Close(int64_t token);

  void Add(Nanos start, int64_t count, absl::FunctionRef<Pin()> make_pin);

 private:
  std::map<int64_t, Window> open_;
};

}  // namespace pinwatch
