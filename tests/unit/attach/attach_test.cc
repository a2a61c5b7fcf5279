#include <gmock/gmock.h>

#include <cstring>
#include <filesystem>
#include <random>

#include "agent/options/options.h"
#include "cli/attach/perf_data.h"
#include "cli/attach/protocol.h"
#include "cli/attach/refusals.h"
#include "cli/attach/watch_flags.h"

namespace pinwatch {
namespace {

using ::testing::HasSubstr;

constexpr Credentials kUser = {1000, 1000};

ProcessFacts Jvm(std::vector<std::string> flags = {}) {
  return {.pid = 42,
          .leader = 42,
          .uid = kUser.uid,
          .gid = kUser.gid,
          .name = "java",
          .state = 'S',
          .catches_quit = true,
          .readable = true,
          .hotspot = true,
          .dispatches_signals = true,
          .flags = std::move(flags)};
}

std::string Refusal(const ProcessFacts& facts, Credentials self = kUser) {
  return std::string(CheckMayConnect(facts, self).message());
}

TEST(Refusals, ASignalNeedsBothTheHandlerAndHotSpotsThread) {
  for (const bool catches : {false, true}) {
    for (const bool dispatches : {false, true}) {
      ProcessFacts facts = Jvm();
      facts.catches_quit = catches;
      facts.dispatches_signals = dispatches;
      EXPECT_EQ(CheckMaySignal(facts).ok(), catches && dispatches);
    }
  }
}

TEST(Refusals, OnlyTheSameUserAndGroupOrRootMayConnect) {
  EXPECT_EQ(Refusal(Jvm()), "");
  EXPECT_EQ(Refusal(Jvm(), {0, 0}), "");
  EXPECT_THAT(Refusal(Jvm(), {1001, 1000}), HasSubstr("sudo -u"));
  EXPECT_THAT(Refusal(Jvm(), {1000, 1001}), HasSubstr("-g '#1000'"));
}

TEST(Refusals, TheLastSettingOfAFlagStands) {
  EXPECT_EQ(Refusal(Jvm({"-XX:+DisableAttachMechanism", "-XX:-DisableAttachMechanism"})), "");
  EXPECT_THAT(Refusal(Jvm({"-XX:-DisableAttachMechanism", "-XX:+DisableAttachMechanism"})),
              HasSubstr("-agentpath"));
}

TEST(Refusals, NameOpenJ9AndAProcessThatCannotBeRead) {
  ProcessFacts facts = Jvm();
  facts.hotspot = false;
  facts.openj9 = true;
  EXPECT_THAT(Refusal(facts), HasSubstr("OpenJ9"));
  facts.readable = false;
  EXPECT_THAT(Refusal(facts, {0, 0}), HasSubstr("SYS_PTRACE"));
}

TEST(LoadReply, GivesTheAgentsResultOrTheJvmsReason) {
  EXPECT_EQ(ParseLoadReply("0\nreturn code: 0\n").agent_result, 0);
  EXPECT_EQ(ParseLoadReply("0\nreturn code: -1\n").agent_result, -1);
  const LoadReply failed = ParseLoadReply("0\n/a.so was not loaded.\n/a.so: invalid ELF header\n");
  EXPECT_EQ(failed.agent_result, std::nullopt);
  EXPECT_EQ(failed.message, "/a.so was not loaded. /a.so: invalid ELF header");
  EXPECT_EQ(ParseLoadReply("").agent_result, std::nullopt);
}

std::string PerfFile(const std::vector<std::pair<std::string, std::string>>& counters) {
  const auto header = [](size_t size, const std::vector<std::pair<size_t, uint32_t>>& fields) {
    std::string bytes(size, '\0');
    for (const auto& [offset, value] : fields) std::memcpy(&bytes[offset], &value, sizeof value);
    return bytes;
  };
  std::string file = header(32, {{24, 32}}).replace(0, 4, "\xca\xfe\xc0\xc0");
  for (const auto& [name, value] : counters) {
    file += header(20, {{0, 22 + name.size() + value.size()}, {4, 20}, {16, 21 + name.size()}});
    file.append(name).append(1, '\0').append(value).append(1, '\0');
  }
  return file;
}

TEST(PerfData, FindsACounterByItsWholeName) {
  const std::string file = PerfFile({{"a.bc", "a.b"}, {"a.b", "-Xrs"}});
  EXPECT_EQ(FindPerfString(file, "a.b"), "-Xrs");
  EXPECT_EQ(FindPerfString(file, "a"), std::nullopt);
  EXPECT_EQ(FindPerfString(file.substr(1), "a.b"), std::nullopt);
}

TEST(PerfData, NeverGivesTextFromOutsideADamagedFile) {
  std::mt19937 random(7);
  for (int i = 0; i < 5000; ++i) {
    std::string file = PerfFile({{"first", "one"}, {"second", "two"}});
    file[random() % file.size()] = static_cast<char>(random());
    file.resize(file.size() - random() % 8);
    EXPECT_THAT(file, HasSubstr(FindPerfString(file, "second").value_or("")));
  }
}

TEST(WatchFlags, MakeFilesAbsoluteAndKeepOnlyTheirPlaceholders) {
  const WatchFlags flags{.files = {"a, b=%41%%p-%p.jsonl", "/x/y.log"}, .format = "json"};
  const Options options = *ParseOptions(*flags.ToOptions("start"));
  EXPECT_EQ(ExpandPath(options.files[0], 7, absl::UnixEpoch()),
            std::filesystem::current_path() / "a, b=%41%p-7.jsonl");
  EXPECT_EQ(options.files[1], "/x/y.log");
  EXPECT_EQ(options.format, LogFormat::kJsonl);
}

TEST(WatchFlags, RefuseWhatTheAgentWouldAndCannotSmuggleAnOption) {
  EXPECT_THAT(WatchFlags{.threshold = "5"}.ToOptions("start").status().message(),
              HasSubstr("threshold takes"));
  EXPECT_THAT(WatchFlags{.apps = {"a,request=stop"}}.ToOptions("why").status().message(),
              HasSubstr("--app"));
  EXPECT_FALSE(WatchFlags{.files = {""}}.ToOptions("start").ok());
}

}  // namespace
}  // namespace pinwatch
