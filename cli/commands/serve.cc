#include <filesystem>
#include <iostream>
#include <memory>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/command.h"
#include "cli/input/log_files.h"
#include "cli/serve/exporter.h"
#include "cli/serve/http.h"

namespace pinwatch::serve_command {
namespace {

// Between scrapes too, so that no file is rotated out of reach unread.
constexpr absl::Duration kPollInterval = absl::Milliseconds(500);

struct Flags {
  std::vector<std::string> logs;
  std::string host = "127.0.0.1";
  int64_t port = 9746;
  int64_t max_sites = 50;
};

// A log may be missing, since its JVM may start later. Its folder may not.
absl::Status CheckFollowable(const std::string& log) {
  if (log == "-")
    return absl::InvalidArgumentError("serve follows files; redirect the stream into one");
  const std::string folder = std::filesystem::path(log).parent_path();
  std::error_code absent;
  if (folder.empty() || std::filesystem::is_directory(folder, absent) || !Glob(folder).empty()) {
    return absl::OkStatus();
  }
  return absl::NotFoundError(
      absl::StrCat("cannot follow ", InputName(log), ": its folder does not exist"));
}

Outcome Run(const Flags& flags) {
  if (flags.port > UINT16_MAX) return absl::InvalidArgumentError("--port goes up to 65535");
  absl::Status status;
  for (const std::string& log : flags.logs) status.Update(CheckFollowable(log));
  if (!status.ok()) return status;
  Exporter exporter(flags.logs, flags.max_sites);
  if (status = exporter.Begin(); !status.ok()) return status;
  const std::jthread poller([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); absl::SleepFor(kPollInterval)) exporter.Poll();
  });
  const auto announce = [&](int port) {
    const std::string host =
        absl::StrContains(flags.host, ':') ? "[" + flags.host + "]" : flags.host;
    std::cerr << absl::StrCat("pinwatch: serving http://", host, ":", port, "/metrics\n");
  };
  return ServeMetricsPage(
      flags.host, static_cast<int>(flags.port), [&] { return exporter.Page(); }, announce);
}

void Define(Command& command) {
  auto flags = std::make_shared<Flags>();
  command.Describe(
      "Follow logs and serve their metrics to Prometheus",
      {"pinwatch serve pins.jsonl", "pinwatch serve '/var/log/app/pins-*.jsonl' --host 0.0.0.0"});
  command.Option("LOG", flags->logs, "JSON Lines logs; quote a pattern to take in new files too");
  command.Require("LOG");
  command.Option("--host", flags->host, "The address to listen on (127.0.0.1)");
  command.Option("--port", flags->port, "The port (9746); 0 picks a free one");
  command.Option("--max-sites", flags->max_sites, "How many sites get a label of their own (50)");
  command.OnRun([flags] { return Run(*flags); });
}

const CommandRegistration kRegistration("serve", Define);

}  // namespace
}  // namespace pinwatch::serve_command
