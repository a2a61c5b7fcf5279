#pragma once

#include <gmock/gmock.h>

#include "agent/record/record.h"
#include "tests/support/jvm.h"

namespace pinwatch::testing {

using nlohmann::json;

inline constexpr char kCallBack[] = "pinwatch.pinlib.PinLib.callBack";

// A loaded machine can turn one-off class loading, or a print, into a true pin of its own.
inline std::vector<json> WithoutIncidentalPins(std::vector<json> pins,
                                               std::string_view wanted = "") {
  std::erase_if(pins, [wanted](const json& pin) {
    const bool by_jdk = pin["warmup"] == true || pin["reason"] == "jdk-io";
    return by_jdk && (pin["reason"] != wanted || pin["duration_ns"] < 150 * kMillisecond);
  });
  return pins;
}

inline json SiteOf(const Log& log, const std::string& reason, const std::string& culprit) {
  const json summary = log.Summary();
  for (const json& site : summary.at("sites")) {
    if (site["reason"] == reason && MethodOf(site["culprit"]) == culprit) return site;
  }
  return nullptr;
}

}  // namespace pinwatch::testing
