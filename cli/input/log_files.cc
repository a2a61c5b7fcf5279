#include "cli/input/log_files.h"

#include <glob.h>

#include "absl/strings/str_replace.h"

namespace pinwatch {

std::string EscapeGlob(std::string_view path) {
  return absl::StrReplaceAll(path, {{"\\", "\\\\"}, {"*", "\\*"}, {"?", "\\?"}, {"[", "\\["}});
}

std::vector<std::string> Glob(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

std::vector<std::string> GlobWithRotated(const std::string& pattern) {
  const std::vector<std::string> rotated = Glob(pattern + ".[1-9]");
  std::vector<std::string> paths(rotated.rbegin(), rotated.rend());
  for (std::string& path : Glob(pattern)) paths.push_back(std::move(path));
  return paths;
}

}  // namespace pinwatch
