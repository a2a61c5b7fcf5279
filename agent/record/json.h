// Records as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "agent/record/record.h"

namespace pinwatch {

using Json = nlohmann::ordered_json;

// Found by nlohmann::json, so that these types, and vectors of them, convert to Json.
void to_json(Json& json, const ThreadRef& thread);
void to_json(Json& json, const Carrier& carrier);
void to_json(Json& json, const Frame& frame);
void to_json(Json& json, const Cause& cause);
void to_json(Json& json, const Lock& lock);
void to_json(Json& json, const WaitEdge& edge);
void to_json(Json& json, const Site& site);

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json ToJson(const Record& record, std::string_view run);
Json ToJson(const Status& status, std::string_view run);

// With its newline. Bytes that are not UTF-8 become U+FFFD.
std::string ToLine(const Json& json);

}  // namespace pinwatch
