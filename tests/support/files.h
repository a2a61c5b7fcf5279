#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace pinwatch::testing {

// A new folder, removed with its contents at the end of the scope.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  std::string path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ / name; }

  // Returns the file's path.
  std::string Write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

// Empty if the file is missing.
std::string ReadFile(const std::string& path);

}  // namespace pinwatch::testing
