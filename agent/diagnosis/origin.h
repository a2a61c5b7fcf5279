// Tells the application's classes from the JDK's and the libraries'.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agent/diagnosis/code_frame.h"

namespace pinwatch {

// True for the JDK's classes that the application class loader defines, and for proxies.
bool HasJdkName(std::string_view class_name);

class OriginRule {
 public:
  // `command` is the main class or jar with its arguments, as in the property sun.java.command.
  OriginRule(std::vector<std::string> app_prefixes, std::string_view command);

  // `location` is the jar or folder that the class came from; empty if unknown.
  Origin Of(std::string_view class_name, bool jdk_loader, std::string_view location) const;

 private:
  std::vector<std::string> app_prefixes_;
  std::string main_package_;
  std::string main_jar_;
};

}  // namespace pinwatch
