#pragma once

#include <cstdint>
#include <string>

namespace pinwatch {

// One line on standard error, if that is a terminal, that says how far a long read has come. It is
// erased at the end of the scope.
class Progress {
 public:
  Progress(std::string name, int descriptor) : name_(std::move(name)), descriptor_(descriptor) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void Advance(int64_t bytes) {
    bytes_ += bytes;
    if (bytes_ >= next_) Show();
  }

 private:
  static constexpr int64_t kStep = int64_t{32} << 20;

  void Show();

  std::string name_;
  int descriptor_;
  int64_t bytes_ = 0;
  int64_t next_ = kStep;
  bool shown_ = false;
};

}  // namespace pinwatch
