#include "agent/record/json.h"

#include "agent/record/json_line.h"
#include "agent/record/words.h"

namespace pinwatch {
namespace {

Json Head(std::string_view type, std::string_view run) { return {{"type", type}, {"run", run}}; }

Json Head(std::string_view type, std::string_view run, const Episode& episode) {
  Json json = Head(type, run);
  json["id"] = episode.id;
  json["ongoing"] = episode.ongoing;
  json["time"] = FormatInstant(episode.time);
  json["start_ns"] = episode.start_ns;
  json["end_ns"] = episode.end_ns;
  json["duration_ns"] = episode.duration_ns;
  json["paused_ns"] = episode.paused_ns;
  return json;
}

void AddSiteKey(Json& json, const SiteKey& key) {
  json["reason"] = Name(key.reason);
  json["culprit"] = OrNull(key.culprit);
  json["caller"] = OrNull(key.caller);
}

Json DetailJson(const Detail& detail) {
  Json json = Json::object();
  for (const auto& [key, value] : KnownDetails(detail)) json[std::string(key)] = value;
  return json;
}

Json Whole(const Start& start, std::string_view run) {
  Json json = Head("start", run);
  json["schema"] = kSchema;
  json["version"] = PINWATCH_VERSION;
  json["pid"] = start.pid;
  json["jdk"] = start.jdk;
  json["java_home"] = start.java_home;
  json["time"] = FormatInstant(start.time);
  json["start_ns"] = start.start_ns;
  json["carriers"] = start.carriers;
  json["watching"] = start.watching;
  json["threshold_ns"] = start.threshold_ns;
  Json options = {{"file", Json::array()}, {"app", Json::array()}};
  for (const auto& [name, value] : start.options) {
    if (options[name].is_array()) {
      options[name].push_back(value);
    } else {
      options[name] = value;
    }
  }
  json["options"] = std::move(options);
  json["unavailable"] = start.unavailable;
  return json;
}

Json Whole(const Pin& pin, std::string_view run) {
  Json json = Head("pin", run, pin);
  json["cpu_ns"] = pin.cpu_ns;
  AddSiteKey(json, pin.site);
  json["also"] = pin.also;
  json["operation"] = Name(pin.operation);
  json["warmup"] = pin.warmup;
  json["thread"] = pin.thread;
  json["carrier"] = pin.carrier;
  json["lock"] = OrNull(pin.lock);
  json["detail"] = DetailJson(pin.detail);
  json["advice"] = pin.advice;
  json["stack"] = pin.stack;
  return json;
}

Json Whole(const Busy& busy, std::string_view run) {
  Json json = Head("busy", run, busy);
  json["cpu_ns"] = busy.cpu_ns;
  json["thread"] = busy.thread;
  json["carrier"] = busy.carrier;
  json["stack"] = busy.stack;
  return json;
}

Json Whole(const Starvation& starvation, std::string_view run) {
  Json json = Head("starvation", run, starvation);
  json["verdict"] = Name(starvation.verdict);
  json["explanation"] = starvation.explanation;
  json["pins"] = starvation.pins;
  json["queued"] = starvation.queued;
  json["carriers"] = starvation.carriers;
  json["spare_carriers"] = starvation.spare_carriers;
  json["waits_for"] = starvation.waits_for;
  return json;
}

Json Whole(const Summary& summary, std::string_view run) {
  Json json = Head("summary", run);
  json["id"] = 0;
  json["time"] = FormatInstant(summary.time);
  json["end_ns"] = summary.end_ns;
  json["final"] = summary.final;
  json["pins"] = summary.pins;
  json["pinned_ns"] = summary.pinned_ns;
  json["carrier_ns"] = summary.carrier_ns;
  json["paused_ns"] = summary.paused_ns;
  json["dropped"] = summary.dropped;
  json["drops"] = summary.drops;
  json["thinned"] = summary.thinned;
  json["unwrapped_natives"] = summary.unwrapped_natives;
  json["cpu"] = {{"process_ns", summary.cpu.process_ns},
                 {"gc_ns", summary.cpu.gc_ns},
                 {"agent_ns", summary.cpu.agent_ns}};
  json["sites"] = summary.sites;
  return json;
}

template <typename T>
Json WholeRecords(const std::vector<T>& records, std::string_view run) {
  Json list = Json::array();
  for (const T& record : records) list.push_back(Whole(record, run));
  return list;
}

}  // namespace

void to_json(Json& json, const ThreadRef& thread) {
  json["id"] = thread.id;
  json["name"] = thread.name;
  json["virtual"] = thread.is_virtual;
}

void to_json(Json& json, const Carrier& carrier) {
  json = carrier.thread;
  json["tid"] = carrier.os_tid;
}

void to_json(Json& json, const Frame& frame) {
  json["class"] = frame.class_name;
  json["method"] = frame.method;
  json["file"] = frame.file.empty() ? Json() : Json(frame.file);
  json["line"] = frame.line < 0 ? Json() : Json(frame.line);
  json["native"] = frame.native;
  if (frame.omitted_above > 0) json["omitted_above"] = frame.omitted_above;
}

void to_json(Json& json, const Cause& cause) {
  json = {{"reason", Name(cause.reason)}, {"culprit", cause.culprit}};
}

void to_json(Json& json, const Lock& lock) {
  json = {{"class", lock.class_name}, {"owner", OrNull(lock.owner)}};
}

void to_json(Json& json, const WaitEdge& edge) {
  json = {{"thread", edge.thread},
          {"resource", edge.resource},
          {"holder", OrNull(edge.holder)},
          {"kind", Name(edge.kind)},
          {"timed", edge.timed}};
}

void to_json(Json& json, const Site& site) {
  AddSiteKey(json, site.key);
  json["count"] = site.count;
  json["total_ns"] = site.total_ns;
  json["max_ns"] = site.max_ns;
  json["estimated"] = site.estimated;
  json["warmup"] = site.warmup;
  json["buckets"] = site.buckets;
  json["advice"] = site.advice;
}

Json ToJson(const Record& record, std::string_view run) {
  return std::visit([run](const auto& typed) { return Whole(typed, run); }, record);
}

Json ToJson(const Status& status, std::string_view run) {
  return {{"verdict", Name(status.verdict)},
          {"explanation", status.explanation},
          {"carriers", status.carriers},
          {"queued", status.queued},
          {"pins", WholeRecords(status.pins, run)},
          {"busy", WholeRecords(status.busy, run)},
          {"waits_for", status.waits_for},
          {"unavailable", status.unavailable}};
}

std::string ToLine(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string ToJsonLine(const Record& record, std::string_view run) {
  return ToLine(ToJson(record, run));
}

std::string ToJsonLine(const Status& status, std::string_view run) {
  return ToLine(ToJson(status, run));
}

}  // namespace pinwatch
