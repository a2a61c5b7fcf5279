#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "agent/record/text.h"
#include "agent/record/words.h"
#include "cli/dump/thread_dump.h"

namespace pinwatch {
namespace {

constexpr int64_t kNamedAlike = 5;

std::string StateInWords(const std::string& state) {
  return Printable(absl::StrReplaceAll(state, {{"-for-", " for a "}, {"-", " "}}));
}

// All that is said of a thread but its name. Threads are alike where this is equal.
std::string Condition(const DumpedThread& thread) {
  std::string text = absl::StrCat(thread.thread.is_virtual ? "virtual, " : "platform, ",
                                  StateInWords(thread.state));
  if (thread.lock) {
    absl::StrAppend(
        &text, " on ", Printable(thread.lock->class_name),
        thread.lock->owner ? " held by " + FormatThread(*thread.lock->owner) : " (no known owner)");
  }
  if (thread.carrier) absl::StrAppend(&text, ", keeping carrier ", FormatThread(*thread.carrier));
  return text;
}

void WriteHead(const ThreadDump& dump, std::ostream& out) {
  int64_t virtual_threads = 0;
  std::map<std::string, int64_t> states;
  for (const StackGroup& group : dump.groups) {
    for (const DumpedThread& thread : group.threads) {
      virtual_threads += thread.thread.is_virtual ? 1 : 0;
      ++states[thread.state];
    }
  }
  const auto tally = [](std::string* text, const auto& state) {
    absl::StrAppend(text, state.second, " ", StateInWords(state.first));
  };
  out << "JVM " << dump.pid << " (JDK " << Printable(dump.jdk) << ") at " << Printable(dump.time)
      << ": " << Plural(dump.threads, "thread") << ", " << virtual_threads
      << " of them virtual, with " << Plural(std::ssize(dump.groups), "distinct stack") << ".\n  "
      << absl::StrJoin(states, ", ", tally) << "\n";
  if (!dump.complete) out << "  This dump was cut short: threads are missing.\n";
  for (const std::string& item : dump.unavailable) {
    out << "  Cannot be seen here: " << Printable(item) << "\n";
  }
}

void WriteGroup(const StackGroup& group, bool every_thread, std::ostream& out) {
  out << "\n" << Plural(std::ssize(group.threads), "thread") << ":\n";
  std::map<std::string, int64_t> alike;
  for (const DumpedThread& thread : group.threads) {
    const std::string condition = Condition(thread);
    if (every_thread || ++alike[condition] <= kNamedAlike) {
      out << "  " << FormatThread(thread.thread) << ": " << condition << "\n";
    }
  }
  for (const auto& [condition, count] : alike) {
    if (count > kNamedAlike)
      out << "  and " << count - kNamedAlike << " more: " << condition << "\n";
  }
  out << (group.stack.empty() ? "\t(no Java frames)\n" : ToText(group.stack));
}

}  // namespace

void WriteText(const ThreadDump& dump, bool every_thread, std::ostream& out) {
  WriteHead(dump, out);
  for (const Deadlock& deadlock : dump.deadlocks) {
    out << "\nDEADLOCK: " << Printable(absl::StripPrefix(deadlock.explanation, "Deadlock: "))
        << "\n"
        << ToText(deadlock.waits_for);
  }
  for (const StackGroup& group : dump.groups) WriteGroup(group, every_thread, out);
}

}  // namespace pinwatch
