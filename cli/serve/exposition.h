// Prometheus's text format.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/records/tally.h"

namespace pinwatch {

class Exposition {
 public:
  using Labels = std::vector<std::pair<std::string_view, std::string>>;

  // The samples that follow belong to this metric.
  void Begin(std::string_view name, std::string_view type, std::string_view help);

  void Add(double value, const Labels& labels = {}) { Sample("", value, labels); }
  void AddHistogram(const Tally& durations, Labels labels);

  const std::string& text() const { return text_; }

 private:
  void Sample(std::string_view suffix, double value, const Labels& labels);

  std::string name_;
  std::string text_;
};

inline double Seconds(Nanos duration) { return static_cast<double>(duration) / kSecond; }

}  // namespace pinwatch
