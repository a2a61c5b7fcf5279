#include "cli/agent_library.h"

#include "absl/strings/str_cat.h"

namespace pinwatch {

absl::StatusOr<std::filesystem::path> FindAgentLibrary() {
  std::error_code error;
  const std::filesystem::path bin =
      std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  for (const std::filesystem::path& folder : {bin, bin.parent_path() / "lib"}) {
    std::filesystem::path library = folder / "libpinwatch.so";
    if (std::filesystem::is_regular_file(library, error)) return library;
  }
  return absl::NotFoundError(absl::StrCat("libpinwatch.so is neither in ", bin.string(),
                                          " nor in ../lib; keep the package's folders together"));
}

}  // namespace pinwatch
