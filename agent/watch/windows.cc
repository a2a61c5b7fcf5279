#include "agent/watch/windows.h"

#include <algorithm>

namespace pinwatch {

void Windows::Window::Add(Nanos start, int64_t count, absl::FunctionRef<Pin()> make_pin) {
  if (start < opened_at) return;
  Pin pin = make_pin();
  const auto same_site = [&](const Row& row) { return row.pin.site == pin.site; };
  const auto row = rows.size() < kMaxRows ? rows.end() : std::ranges::find_if(rows, same_site);
  if (row != rows.end()) {
    row->count += count;
    row->pin.duration_ns += pin.duration_ns;
  } else if (rows.size() < 2 * kMaxRows) {
    rows.push_back({std::move(pin), count});
  } else {
    overflowed = true;
  }
}

std::optional<int64_t> Windows::Open(Nanos now, int64_t dropped) {
  // A clock reading is a token that no window of an earlier watch can have had.
  if (open_.size() == kMaxOpen || !open_.try_emplace(now, Window{now, dropped}).second) {
    return std::nullopt;
  }
  return now;
}

std::optional<Windows::Window> Windows::Close(int64_t token) {
  auto node = open_.extract(token);
  return node ? std::optional(std::move(node.mapped())) : std::nullopt;
}

void Windows::Add(Nanos start, int64_t count, absl::FunctionRef<Pin()> make_pin) {
  for (auto& [token, window] : open_) window.Add(start, count, make_pin);
}

}  // namespace pinwatch
