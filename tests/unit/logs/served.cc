#include "tests/unit/logs/served.h"

#include <gtest/gtest.h>

#include "absl/strings/str_split.h"
#include "tests/support/paths.h"

namespace pinwatch::testing {
namespace {

Argv Joined(Argv first, const Argv& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

}  // namespace

std::string HttpGet(const std::string& url, const Argv& curl_flags) {
  return RunProcess(Joined({"curl", "--silent", "--noproxy", "*", "--get", url}, curl_flags)).out;
}

Served::Served(const Argv& arguments)
    : process_(Joined({kCli, "serve", "--port", "0"}, arguments), {.deadline = 3 * kDeadline}) {
  Eventually([&] { return !process_.Running() || process_.Err().ends_with("/metrics\n"); });
  const std::string said = process_.Err();
  EXPECT_TRUE(process_.Running()) << said;
  address_ = said.substr(said.find("//") + 2);
  address_.resize(std::min(address_.find('/'), address_.size()));
}

double Served::Sum(std::string_view prefix) const {
  const std::string page = Page();
  EXPECT_NE(page, "");
  double sum = 0;
  for (const std::string_view line : absl::StrSplit(page, '\n')) {
    if (line.starts_with(prefix)) sum += std::stod(std::string(line.substr(line.rfind(' '))));
  }
  return sum;
}

}  // namespace pinwatch::testing
