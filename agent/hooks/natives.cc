#include "agent/hooks/natives.h"

#include <dlfcn.h>

#include "agent/hooks/trampoline.h"

std::atomic<void*> pinwatch_targets[PINWATCH_MAX_NATIVES];

namespace pinwatch {

void* Natives::Wrap(jmethodID method, void* target) {
  // Asked now, as the dynamic loader's lock may be held for long just when the name is wanted.
  Dl_info info{};
  std::string library = dladdr(target, &info) != 0 && info.dli_fname ? info.dli_fname : "";
  const absl::MutexLock lock(&mutex_);
  if (libraries_.size() == kMaxNatives && !indexes_.contains(method)) {
    ++unwrapped_;
    return target;
  }
  const auto [entry, is_new] = indexes_.try_emplace(method, libraries_.size());
  if (is_new) libraries_.emplace_back();
  libraries_[entry->second] = std::move(library);
  pinwatch_targets[entry->second] = target;
  return const_cast<char*>(pinwatch_thunks[entry->second]);
}

int Natives::size() const {
  const absl::MutexLock lock(&mutex_);
  return static_cast<int>(libraries_.size());
}

int Natives::IndexOf(jmethodID method) const {
  const absl::MutexLock lock(&mutex_);
  const auto found = indexes_.find(method);
  return found == indexes_.end() ? -1 : found->second;
}

std::string Natives::LibraryOf(int index) const {
  const absl::MutexLock lock(&mutex_);
  return libraries_[index];
}

}  // namespace pinwatch
