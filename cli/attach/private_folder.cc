#include "cli/attach/private_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>

#include "absl/strings/str_cat.h"

namespace pinwatch {

namespace fs = std::filesystem;

absl::StatusOr<std::unique_ptr<PrivateFolder>> PrivateFolder::Create(const Target& target) {
  std::string path =
      absl::StrCat(target.tmp().Path(), "/", fs::path(kPathPrefix).filename().string(), "XXXXXX");
  if (mkdtemp(path.data()) == nullptr) {
    return SystemError(absl::StrCat("cannot create a folder in ", target.Outside("/tmp")));
  }
  return std::unique_ptr<PrivateFolder>(new PrivateFolder(target, fs::path(path).filename()));
}

PrivateFolder::PrivateFolder(const Target& target, std::string name)
    : target_(target),
      name_(std::move(name)),
      folder_(openat(target.tmp().get(), name_.c_str(),
                     O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)) {
  // Root keeps the folder, so that the JVM's user can reach the files but not swap them for links.
  if (geteuid() != target.facts().uid) fchmod(folder_.get(), S_IRWXU | S_IXGRP | S_IXOTH);
}

PrivateFolder::~PrivateFolder() {
  std::error_code error;
  for (fs::directory_iterator file(folder_.Path(), error), end; file != end;
       file.increment(error)) {
    unlinkat(folder_.get(), file->path().filename().c_str(), 0);
  }
  unlinkat(target_.tmp().get(), name_.c_str(), AT_REMOVEDIR);
}

absl::StatusOr<PrivateFolder::File> PrivateFolder::CreateFile(const std::string& name) const {
  absl::StatusOr<Descriptor> file = target_.CreateFile(folder_, name);
  if (!file.ok()) return file.status();
  return File{*std::move(file), absl::StrCat("/tmp/", name_, "/", name)};
}

}  // namespace pinwatch
