#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "absl/strings/str_cat.h"
#include "cli/dump/thread_dump.h"
#include "tests/support/files.h"

namespace pinwatch {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// Eight threads that share a stack under two ids, one that is mounted, and one in a deadlock.
std::string Answer() {
  std::string answer = R"({"type":"dump","pid":9,"jdk":"25","time":"noon","unavailable":["x"]}
{"type":"deadlock","explanation":"Deadlock: a cycle.","waits_for":[{"thread":{"id":30,"name":"left","virtual":true},"resource":"a carrier","holder":{"id":20,"name":"","virtual":true},"kind":"carrier","timed":false}]}
{"type":"from-a-later-version"}
{"type":"stack","id":1,"frames":[{"class":"a.B","method":"c","file":"B.java","line":3,"native":false}]}
{"type":"stack","id":2,"frames":[{"class":"a.B","method":"c","file":"B.java","line":3,"native":false}]}
{"type":"stack","id":3,"frames":[{"class":"a.B","method":"n","file":null,"line":null,"native":true}]}
{"type":"stack","id":4,"frames":[]}
{"type":"stack","id":5,"frames":[{"class":"a.Unused","method":"c"}]}
)";
  for (int id = 1; id <= 8; ++id) {
    absl::StrAppend(&answer, R"({"type":"thread","id":)", id, R"(,"name":"t)", id,
                    R"(","virtual":true,"state":"waiting-for-carrier","stack":)", 1 + id % 2,
                    "}\n");
  }
  return answer +
         R"({"type":"thread","id":20,"name":"e\u001b\n}","virtual":true,"state":"in-native","stack":3,"carrier":{"id":2,"name":"w","virtual":false}}
{"type":"thread","id":30,"name":"left","virtual":true,"state":"blocked","stack":4,"lock":{"class":"a.L","owner":null}}
{"type":"end","threads":10}
)";
}

absl::StatusOr<ThreadDump> Read(const std::string& answer) {
  return ReadThreadDump(testing::TempDir().Write("answer", answer));
}

std::string Text(const std::string& answer, bool every_thread = false) {
  std::ostringstream out;
  WriteText(Read(answer).value(), every_thread, out);
  return out.str();
}

TEST(Dump, TextPutsDeadlocksFirstAndGroupsEqualStacks) {
  EXPECT_EQ(Text(Answer()),
            R"(JVM 9 (JDK 25) at noon: 10 threads, 10 of them virtual, with 3 distinct stacks.
  1 blocked, 1 in native, 8 waiting for a carrier
  Cannot be seen here: x

DEADLOCK: a cycle.
  1. "left" #30 waits for a carrier, which #20 keeps.

1 thread:
  "left" #30: virtual, blocked on a.L (no known owner)
	(no Java frames)

1 thread:
  "e\x1b\n}" #20: virtual, in native, keeping carrier "w" #2
	at a.B.n(Native Method)

8 threads:
  "t1" #1: virtual, waiting for a carrier
  "t2" #2: virtual, waiting for a carrier
  "t3" #3: virtual, waiting for a carrier
  "t4" #4: virtual, waiting for a carrier
  "t5" #5: virtual, waiting for a carrier
  and 3 more: virtual, waiting for a carrier
	at a.B.c(B.java:3)
)");
  EXPECT_THAT(Text(Answer(), true), AllOf(HasSubstr("\"t8\""), Not(HasSubstr("more"))));
}

TEST(Dump, JsonHoldsEveryThread) {
  std::ostringstream out;
  WriteJson(Read(Answer()).value(), out);
  nlohmann::json json = nlohmann::json::parse(out.str());
  EXPECT_EQ(json["complete"], true);
  EXPECT_EQ(json["deadlocks"][0]["waits_for"][0]["kind"], "carrier");
  EXPECT_EQ(json["groups"][0]["threads"][0]["lock"]["class"], "a.L");
  EXPECT_EQ(json["groups"][1]["threads"][0]["name"], "e\x1b\n}");
  EXPECT_EQ(json["groups"][2]["count"], 8);
  EXPECT_EQ(json["groups"][2]["threads"].size(), 8);
}

TEST(Dump, CutShortAnywhereGivesWhatIsThereAndSaysSo) {
  const std::string answer = Answer();
  for (size_t size = 0; size < answer.size(); size += 13) {
    EXPECT_THAT(Text(answer.substr(0, size)), HasSubstr("cut short")) << size;
  }
}

TEST(Dump, ADamagedLineIsNamed) {
  for (const char* line :
       {"[", "3", R"({"type":"thread","id":1,"stack":99})", R"({"type":"end"})"}) {
    EXPECT_THAT(Read(absl::StrCat(Answer(), line, "\n")).status().message(), HasSubstr("line 20"));
  }
}

}  // namespace
}  // namespace pinwatch
