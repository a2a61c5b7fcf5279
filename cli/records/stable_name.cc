#include "cli/records/stable_name.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace pinwatch {
namespace {

// What compilers and the JVM put before a serial number.
constexpr std::array<std::string_view, 4> kCounted = {"$", "$lambda-", "$Proxy", "jdk.proxy"};

void SkipWhile(std::string_view& text, bool (*skip)(unsigned char)) {
  while (!text.empty() && skip(text.front())) text.remove_prefix(1);
}

}  // namespace

std::string StableName(std::string_view class_and_method) {
  std::string name;
  for (std::string_view rest = class_and_method; !rest.empty();) {
    if (absl::ConsumePrefix(&rest, "/0x") || absl::ConsumePrefix(&rest, ".0x")) {
      SkipWhile(rest, absl::ascii_isxdigit);
    } else if (absl::ascii_isdigit(rest.front()) &&
               std::ranges::any_of(kCounted, [&](auto mark) { return name.ends_with(mark); })) {
      SkipWhile(rest, absl::ascii_isdigit);
      name += 'N';
    } else {
      name += rest.front();
      rest.remove_prefix(1);
    }
  }
  return name;
}

std::string StableName(const std::optional<Frame>& frame) {
  if (!frame) return "-";
  const std::string name = absl::StrCat(frame->class_name, ".", frame->method);
  return StableName(std::string_view(name));
}

}  // namespace pinwatch
