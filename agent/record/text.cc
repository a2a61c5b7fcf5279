#include "agent/record/text.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "agent/record/words.h"

namespace pinwatch {
namespace {

constexpr std::string_view kTag = "[pinwatch] ";
constexpr size_t kMaxRankedSites = 20;
constexpr size_t kMaxSentences = 16;

std::string_view Activity(Operation operation) {
  constexpr std::array<std::string_view, kOperationNames.size()> kActivities = {
      "sleeps",
      "waits",
      "waits to enter a synchronized block",
      "waits in Object.wait()",
      "waits on a socket",
      "spins on Thread.yield()",
      "waits for a class",
      "runs native code"};
  return kActivities[static_cast<int>(operation)];
}

// Why the thread cannot let go of its carrier, to follow "it".
std::string Why(const Pin& pin) {
  const std::string culprit = pin.site.culprit ? FormatMethod(*pin.site.culprit) : "unknown code";
  const std::string_view activity = Activity(pin.operation);
  const std::string class_name =
      pin.detail.class_name.empty() ? "a class" : Printable(pin.detail.class_name);
  switch (pin.site.reason) {
    case Reason::kNativeFrame:
      return absl::StrCat(activity, " in Java code called back from the native call in ", culprit);
    case Reason::kNativeCall:
      return absl::StrCat("is inside native code, in ", culprit);
    case Reason::kClassInit:
      return pin.operation == Operation::kClassInitWait
                 ? absl::StrCat("waits for another thread to initialise ", class_name)
                 : absl::StrCat(activity, " in the static initialiser of ", class_name);
    case Reason::kClassLoad:
      return absl::StrCat(activity, " while the JVM loads ", class_name, ", in ", culprit);
    case Reason::kMonitor:
      return absl::StrCat(
          activity,
          pin.operation == Operation::kMonitorEnter ? " in " : " inside synchronized, in ",
          culprit);
    case Reason::kJdkIo:
      return absl::StrCat("is in one of the JDK's blocking system calls, made for ", culprit);
    case Reason::kOther:
      break;
  }
  return absl::StrCat(activity, " where the JVM cannot set it aside, under ", culprit);
}

std::string HowLong(const Episode& episode) {
  return absl::StrCat(FormatDuration(episode.duration_ns), episode.ongoing ? " so far" : "");
}

std::string When(const Episode& episode) {
  std::string when = absl::StrFormat("began %s (uptime %.3f s)", FormatInstant(episode.time),
                                     static_cast<double>(episode.start_ns) / kSecond);
  if (episode.paused_ns > 0) {
    absl::StrAppend(&when, "; the JVM was stopped for ", FormatDuration(episode.paused_ns),
                    " of it");
  }
  return when;
}

std::string OnCarrier(const Carrier& carrier, Nanos cpu_ns) {
  return absl::StrCat("carrier ", FormatThread(carrier.thread), " (tid ", carrier.os_tid, "), CPU ",
                      FormatDuration(cpu_ns));
}

struct Mark {
  std::optional<Frame> frame;
  std::string label;
};

// Each mark goes to the first frame that matches it, at or below the first mark's.
std::string MarkedStack(const Stack& stack, std::vector<Mark> marks) {
  std::string text;
  for (const Frame& frame : stack) {
    if (frame.omitted_above > 0) {
      absl::StrAppend(&text, "\t... ", Plural(frame.omitted_above, "frame"), " omitted\n");
    }
    absl::StrAppend(&text, "\tat ", FormatFrame(frame));
    std::string_view separator = "  <== ";
    for (Mark& mark : marks) {
      if (mark.frame == frame) {
        absl::StrAppend(&text, std::exchange(separator, ", "), mark.label);
        mark.frame.reset();
      }
      if (marks.front().frame) break;
    }
    text += '\n';
  }
  return text;
}

std::string Unavailable(const std::vector<std::string>& unavailable) {
  std::string text;
  for (const std::string& item : unavailable) {
    absl::StrAppend(&text, "  Cannot be seen here: ", Printable(item), "\n");
  }
  return text;
}

std::string Text(const Start& start) {
  if (!start.watching) {
    return absl::StrCat(kTag, "Not watching this JVM (", Printable(start.jdk),
                        "): ", start.unavailable.empty() ? "" : start.unavailable.front(), "\n");
  }
  std::string text = absl::StrCat(kTag, PINWATCH_VERSION " watching pid ", start.pid, ", JDK ",
                                  Printable(start.jdk), ", ", Plural(start.carriers, "carrier"),
                                  ", from ", FormatInstant(start.time), ":");
  for (const auto& [name, value] : start.options) {
    absl::StrAppend(&text, " ", name, "=", Printable(value));
  }
  return absl::StrCat(text, "\n", Unavailable(start.unavailable));
}

std::string Text(const Pin& pin) {
  std::string text =
      absl::StrCat(kTag, "PIN ", pin.id, " (", Name(pin.site.reason), "): virtual thread ",
                   FormatThread(pin.thread), " kept its carrier thread from other work for ",
                   HowLong(pin), ": it ", Why(pin), ".\n");
  absl::StrAppend(
      &text, "  ",
      pin.site.caller ? absl::StrCat("Change ", FormatFrame(*pin.site.caller), ": ") : "Fix: ",
      Printable(pin.advice), "\n");
  std::vector<Mark> marks = {{pin.site.culprit, "culprit"}, {pin.site.caller, "your code"}};
  for (const Cause& cause : pin.also) {
    absl::StrAppend(&text, "  Also pinned by: ", Name(cause.reason), " at ",
                    FormatFrame(cause.culprit), "\n");
    marks.push_back({cause.culprit, absl::StrCat("also ", Name(cause.reason))});
  }
  if (pin.lock) {
    absl::StrAppend(&text, "  Lock: ", Printable(pin.lock->class_name), ", ",
                    pin.lock->owner ? absl::StrCat("held by ", FormatThread(*pin.lock->owner))
                                    : "no known owner",
                    "\n");
  }
  absl::StrAppend(&text, "  Operation ", Name(pin.operation), pin.warmup ? " (warm-up)" : "");
  for (const auto& [key, value] : KnownDetails(pin.detail)) {
    absl::StrAppend(&text, ", ", key, " ", Printable(value));
  }
  return absl::StrCat(text, "\n  On ", OnCarrier(pin.carrier, pin.cpu_ns), "; ", When(pin), "\n",
                      MarkedStack(pin.stack, std::move(marks)));
}

std::string Text(const Busy& busy) {
  return absl::StrCat(kTag, "BUSY ", busy.id, ": virtual thread ", FormatThread(busy.thread),
                      " ran Java code on its carrier thread for ", HowLong(busy),
                      " without a break. This is not pinning.\n",
                      "  If other threads wait meanwhile, move long computations to a pool of "
                      "platform threads.\n  On ",
                      OnCarrier(busy.carrier, busy.cpu_ns), "; ", When(busy), "\n",
                      ToText(busy.stack));
}

std::string Text(const Starvation& starvation) {
  std::string text = absl::StrCat(
      kTag, "STARVATION ", starvation.id, " (", Name(starvation.verdict),
      "): ", Plural(starvation.queued, "virtual thread"), " could get no carrier thread for ",
      HowLong(starvation), ".\n  ", Printable(starvation.explanation), "\n",
      ToText(starvation.waits_for), "  ", Plural(starvation.carriers, "carrier"), " held, ",
      starvation.spare_carriers, " of them added as spares");
  std::string_view separator = "; pins ";
  for (int64_t id : starvation.pins) absl::StrAppend(&text, std::exchange(separator, ", "), id);
  return absl::StrCat(text, "; ", When(starvation), "\n");
}

std::string CpuLine(const CpuTimes& cpu) {
  const auto seconds = [](Nanos time) { return static_cast<double>(time) / kSecond; };
  const auto share = [&](Nanos time) {
    return FormatPercent(seconds(time), seconds(cpu.process_ns));
  };
  return absl::StrFormat("%sCPU: process %.3f s, collector %.3f s (%s), agent %.3f s (%s)\n", kTag,
                         seconds(cpu.process_ns), seconds(cpu.gc_ns), share(cpu.gc_ns),
                         seconds(cpu.agent_ns), share(cpu.agent_ns));
}

std::string RankedSite(size_t rank, const Site& site) {
  std::string text = absl::StrFormat(
      "  %2d. %s%s in %s, longest %s: %s at %s\n", rank, site.estimated ? "about " : "",
      FormatDuration(site.total_ns), Plural(site.count, "pin"), FormatDuration(site.max_ns),
      Name(site.key.reason),
      site.key.culprit ? FormatFrame(*site.key.culprit) : "sites beyond the table's size");
  if (site.key.caller && site.key.caller != site.key.culprit) {
    absl::StrAppend(&text, "      from ", FormatFrame(*site.key.caller), "\n");
  }
  return text;
}

std::string Text(const Summary& summary) {
  std::string text =
      absl::StrCat(CpuLine(summary.cpu), kTag, "SUMMARY: ", Plural(summary.pins, "pin"),
                   " kept carriers for ", FormatDuration(summary.pinned_ns), ", ",
                   FormatPercent(static_cast<double>(summary.pinned_ns),
                                 static_cast<double>(summary.carrier_ns)),
                   " of carrier time; ", summary.dropped, " dropped.\n");
  for (const auto& [what, count] : summary.drops) {
    absl::StrAppend(&text, "  Dropped: ", count, " (", what, ")\n");
  }
  if (summary.thinned > 0) {
    absl::StrAppend(&text, "  Counted below, with no record of their own: ",
                    Plural(summary.thinned, "pin"), "\n");
  }
  if (summary.unwrapped_natives > 0) {
    absl::StrAppend(&text, "  Sampled only, not counted call by call: ",
                    Plural(summary.unwrapped_natives, "native method"), "\n");
  }
  const size_t shown = std::min(summary.sites.size(), kMaxRankedSites);
  for (size_t i = 0; i < shown; ++i) text += RankedSite(i + 1, summary.sites[i]);
  if (shown < summary.sites.size()) {
    absl::StrAppend(&text, "  and ", Plural(summary.sites.size() - shown, "smaller site"), "\n");
  }
  return text;
}

}  // namespace

std::string ToText(const Record& record) {
  return std::visit([](const auto& typed) { return Text(typed); }, record);
}

std::string ToText(const Status& status) {
  std::string text = absl::StrCat(
      "Verdict: ", Name(status.verdict), "\n  ", Printable(status.explanation), "\n",
      ToText(status.waits_for), "  ", Plural(status.carriers, "carrier"), ": ", status.pins.size(),
      " pinned, ", status.busy.size(), " computing; ", Plural(status.queued, "virtual thread"),
      " ready to run.\n", Unavailable(status.unavailable));
  for (const Pin& pin : status.pins) absl::StrAppend(&text, "\n", Text(pin));
  for (const Busy& busy : status.busy) absl::StrAppend(&text, "\n", Text(busy));
  return text;
}

std::string ToText(const std::vector<WaitEdge>& chain) {
  std::string text;
  const size_t shown = std::min(chain.size(), kMaxSentences);
  for (size_t i = 0; i < shown; ++i) {
    absl::StrAppend(&text, "  ", i + 1, ". ", FormatWaitEdge(chain[i]), "\n");
  }
  if (shown < chain.size()) {
    absl::StrAppend(&text, "  and ", Plural(chain.size() - shown, "more link"),
                    ", which the JSON form lists.\n");
  }
  return text;
}

std::string ToText(const Stack& stack) { return MarkedStack(stack, {}); }

}  // namespace pinwatch
