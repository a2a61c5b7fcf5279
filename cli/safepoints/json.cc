#include <nlohmann/json.hpp>

#include "agent/record/words.h"
#include "cli/safepoints/render.h"

namespace pinwatch::safepoints {
namespace {

using Json = nlohmann::ordered_json;

Json OrNull(std::optional<Nanos> value) { return value ? Json(*value) : Json(); }
Json NameOrNull(const ThreadDelay* thread) { return thread ? Json(thread->name) : Json(); }

Json ToJson(const Distribution& times) {
  return {{"total_ns", times.total()},
          {"median_ns", times.Percentile(50)},
          {"p99_ns", times.Percentile(99)},
          {"max_ns", times.longest()}};
}

Json ToJson(const Operation& operation) {
  Json json = {{"name", operation.name}, {"count", operation.total.count()}};
  json.update(ToJson(operation.total));
  json["reaching"] = ToJson(operation.reaching);
  json["at"] = ToJson(operation.at);
  json["leaving"] = ToJson(operation.leaving);
  return json;
}

Json ToJson(const Story& story) {
  if (story.phases.empty()) return nullptr;
  Json phases = Json::array();
  for (const Phase& phase : story.phases) {
    phases.push_back({{"name", phase.name}, {"offset_ns", phase.offset}});
  }
  Json threads = Json::array();
  for (const ThreadDelay& thread : story.threads) {
    threads.push_back({{"name", thread.name},
                       {"to_block_ns", OrNull(thread.to_block)},
                       {"at_least", !thread.blocked},
                       {"to_resume_ns", OrNull(thread.to_resume)}});
  }
  return {{"phases", phases},
          {"checks", story.checks},
          {"slowest_to_block", NameOrNull(SlowestToBlock(story))},
          {"slowest_to_resume", NameOrNull(SlowestToResume(story))},
          {"threads", threads},
          {"thread_lines_dropped", story.threads_dropped}};
}

Json ToJson(const Safepoint& safepoint) {
  return {{"operation", safepoint.operation},
          {"file", safepoint.file},
          {"line", safepoint.line},
          {"start_ns", safepoint.start_ns},
          {"start_estimated", !safepoint.has_uptime},
          {"time", safepoint.time ? Json(FormatTime(*safepoint.time)) : Json()},
          {"total_ns", safepoint.total_ns},
          {"reaching_ns", safepoint.reaching_ns},
          {"at_ns", safepoint.at_ns},
          {"leaving_ns", safepoint.leaving_ns},
          {"story", ToJson(safepoint.story)},
          {"impossible", safepoint.impossible}};
}

Json ListOf(const auto& items) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(ToJson(item));
  return list;
}

}  // namespace

std::string RenderJson(const Digest& digest) {
  const Coverage& coverage = digest.coverage;
  const double share = static_cast<double>(digest.total_ns) /
                       static_cast<double>(std::max<Nanos>(coverage.run_ns, 1));
  const Json json = {{"count", coverage.count},
                     {"total_ns", digest.total_ns},
                     {"run_ns", coverage.run_ns},
                     {"stopped_share", share},
                     {"operations", ListOf(digest.operations)},
                     {"worst", ListOf(digest.worst)},
                     {"impossible", digest.impossible_count},
                     {"unfinished", coverage.unfinished},
                     {"unreadable", coverage.unreadable},
                     {"async_dropped", coverage.async_dropped},
                     {"warnings", digest.warnings}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace pinwatch::safepoints
