#include "agent/record/json.h"
#include "cli/dump/thread_dump.h"

namespace pinwatch {
namespace {

// Leaves the object open for more members. A million threads are written one at a time, not built
// into one tree.
void Open(const Json& object, std::ostream& out) {
  const std::string line = ToLine(object);
  out << std::string_view(line).substr(0, line.rfind('}'));
}

void WriteGroup(const StackGroup& group, std::ostream& out) {
  Open({{"count", group.threads.size()}, {"stack", group.stack}}, out);
  out << R"(,"threads":[)";
  for (const DumpedThread& thread : group.threads) {
    Json json = thread.thread;
    json["state"] = thread.state;
    json["lock"] = OrNull(thread.lock);
    json["carrier"] = OrNull(thread.carrier);
    Open(json, out);
    out << (&thread == &group.threads.back() ? "}" : "},");
  }
  out << "]}";
}

}  // namespace

void WriteJson(const ThreadDump& dump, std::ostream& out) {
  Json deadlocks = Json::array();
  for (const Deadlock& deadlock : dump.deadlocks) {
    deadlocks.push_back({{"explanation", deadlock.explanation}, {"waits_for", deadlock.waits_for}});
  }
  Open({{"pid", dump.pid},
        {"jdk", dump.jdk},
        {"time", dump.time},
        {"complete", dump.complete},
        {"threads", dump.threads},
        {"unavailable", dump.unavailable},
        {"deadlocks", deadlocks}},
       out);
  out << R"(,"groups":[)";
  for (const StackGroup& group : dump.groups) {
    if (&group != &dump.groups.front()) out << ',';
    WriteGroup(group, out);
  }
  out << "]}\n";
}

}  // namespace pinwatch
