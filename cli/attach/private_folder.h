#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "cli/attach/target.h"

namespace pinwatch {

// A new folder in a JVM's /tmp, whose files only the JVM's user can read. It goes, with all that is
// in it, at the end of the scope; descriptors of its files stay readable.
class PrivateFolder {
 public:
  static constexpr std::string_view kPathPrefix = "/tmp/.pinwatch-";

  struct File {
    Descriptor descriptor;
    std::string path;  // As the JVM sees it.
  };

  static absl::StatusOr<std::unique_ptr<PrivateFolder>> Create(const Target& target);
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  absl::StatusOr<File> CreateFile(const std::string& name) const;

 private:
  PrivateFolder(const Target& target, std::string name);

  const Target& target_;
  std::string name_;
  Descriptor folder_;
};

}  // namespace pinwatch
