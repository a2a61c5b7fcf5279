#include "cli/compare/json.h"

#include "agent/record/words.h"

namespace pinwatch {
namespace {

Json PinJson(const Pin& pin) {
  return {{"id", pin.id},
          {"ongoing", pin.ongoing},
          {"time", FormatInstant(pin.time)},
          {"duration_ns", pin.duration_ns},
          {"thread", pin.thread},
          {"reason", Name(pin.site.reason)},
          {"operation", Name(pin.operation)},
          {"culprit", OrNull(pin.site.culprit)},
          {"caller", OrNull(pin.site.caller)}};
}

Json PinJson(const JfrPin& pin) {
  return {{"time", FormatInstant(pin.time)},
          {"duration_ns", pin.duration_ns},
          {"thread", pin.thread},
          {"jfr_reason", pin.reason.empty() ? Json() : Json(pin.reason)},
          {"frame", OrNull(pin.frame)}};
}

template <typename T>
Json LoneJson(const std::vector<Comparison::Lone<T>>& entries) {
  Json list = Json::array();
  for (const auto& [pin, gap, explanation] : entries) {
    Json& entry = list.emplace_back(PinJson(pin));
    entry["why"] = Name(gap);
    entry["explanation"] = explanation;
  }
  return list;
}

}  // namespace

Json ComparisonJson(const Comparison& comparison) {
  Json both = Json::array();
  for (const Comparison::Shared& shared : comparison.both) {
    Json& entry = both.emplace_back(PinJson(shared.pin));
    entry["jfr_duration_ns"] = shared.jfr_duration_ns();
    entry["jfr_events"] = shared.events.size();
  }
  return {{"jvm", comparison.jvm},
          {"threshold_ns", comparison.threshold_ns},
          {"jfr_threshold_ns", comparison.jfr_threshold_ns},
          {"both", std::move(both)},
          {"only_pinwatch", LoneJson(comparison.only_pinwatch)},
          {"only_jfr", LoneJson(comparison.only_jfr)},
          {"notes", comparison.notes}};
}

}  // namespace pinwatch
