#pragma once

#include <string>

#include "tests/support/process.h"

namespace pinwatch::testing {

// The body of the answer, or "" if there is none.
std::string HttpGet(const std::string& url, const Argv& curl_flags = {});

// `pinwatch serve` on a free port of loopback.
class Served {
 public:
  explicit Served(const Argv& arguments);

  const std::string& address() const { return address_; }  // HOST:PORT
  std::string Page() const { return HttpGet("http://" + address_ + "/metrics"); }

  // The sum of the samples whose lines begin with `prefix`.
  double Sum(std::string_view prefix) const;

 private:
  Process process_;
  std::string address_;
};

}  // namespace pinwatch::testing
