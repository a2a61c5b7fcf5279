#include "cli/serve/exposition.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace pinwatch {

void Exposition::Begin(std::string_view name, std::string_view type, std::string_view help) {
  name_ = name;
  absl::StrAppend(&text_, "# HELP ", name, " ", help, "\n# TYPE ", name, " ", type, "\n");
}

void Exposition::AddHistogram(const Tally& durations, Labels labels) {
  Sample("_sum", Seconds(durations.total_ns), labels);
  Sample("_count", static_cast<double>(durations.count), labels);
  labels.emplace_back("le", "");
  int64_t below = 0;
  for (size_t i = 0; i < kBucketBounds.size(); ++i) {
    AddCapped(below, durations.buckets[i]);
    labels.back().second = absl::StrCat(Seconds(kBucketBounds[i]));
    Sample("_bucket", static_cast<double>(std::min(below, durations.count)), labels);
  }
  labels.back().second = "+Inf";
  Sample("_bucket", static_cast<double>(durations.count), labels);
}

void Exposition::Sample(std::string_view suffix, double value, const Labels& labels) {
  absl::StrAppend(&text_, name_, suffix);
  std::string_view separator = "{";
  for (const auto& [name, label] : labels) {
    absl::StrAppend(&text_, std::exchange(separator, ","), name, "=\"",
                    absl::StrReplaceAll(label, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}),
                    "\"");
  }
  absl::StrAppendFormat(&text_, "%s %.15g\n", labels.empty() ? "" : "}", value);
}

}  // namespace pinwatch
