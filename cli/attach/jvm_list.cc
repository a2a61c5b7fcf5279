#include "cli/attach/jvm_list.h"

#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "agent/record/json.h"
#include "agent/record/words.h"
#include "cli/attach/process_facts.h"

namespace pinwatch {
namespace {

std::string AsJson(const std::vector<ProcessFacts>& jvms) {
  Json list = Json::array();
  for (const ProcessFacts& jvm : jvms) {
    list.push_back({{"pid", jvm.pid},
                    {"user", UserName(jvm.uid)},
                    {"jdk", jvm.jdk.empty() ? Json() : Json(jvm.jdk)},
                    {"agent_loaded", jvm.readable ? Json(!jvm.agents.empty()) : Json()},
                    {"command", jvm.readable ? Json(jvm.command) : Json()}});
  }
  return ToLine({{"jvms", list}});
}

std::string AsTable(const std::vector<ProcessFacts>& jvms) {
  if (jvms.empty()) return "No JVM is running here.\n";
  constexpr char kRow[] = "%-8s %-12s %-10s %-7s %s\n";
  std::string table = absl::StrFormat(kRow, "PID", "USER", "JDK", "AGENT", "COMMAND");
  for (const ProcessFacts& jvm : jvms) {
    absl::StrAppendFormat(&table, kRow, absl::StrCat(jvm.pid), Printable(UserName(jvm.uid)),
                          jvm.jdk.empty() ? "?" : Printable(jvm.jdk),
                          jvm.agents.empty() ? "-" : "loaded",
                          jvm.readable ? Printable(jvm.command) : "(not readable by this user)");
  }
  return table;
}

}  // namespace

Outcome PrintJvms(bool as_json) {
  const std::vector<ProcessFacts> jvms = FindJvms();
  std::cout << (as_json ? AsJson(jvms) : AsTable(jvms));
  return kExitDone;
}

}  // namespace pinwatch
