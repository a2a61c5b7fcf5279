// The JNI methods that have been given a thunk.
#pragma once

#include <jvmti.h>

#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"

namespace pinwatch {

// Thread-safe.
class Natives {
 public:
  // The address to bind in place of `target`; `target` itself, and counted, when thunks run out.
  // A thunk is never taken back, as some thread may still be on its way through it.
  void* Wrap(jmethodID method, void* target) ABSL_LOCKS_EXCLUDED(mutex_);

  int size() const ABSL_LOCKS_EXCLUDED(mutex_);
  int IndexOf(jmethodID method) const ABSL_LOCKS_EXCLUDED(mutex_);  // -1 if it has no thunk.
  std::string LibraryOf(int index) const ABSL_LOCKS_EXCLUDED(mutex_);
  int64_t unwrapped() const { return unwrapped_; }

 private:
  mutable absl::Mutex mutex_;
  absl::flat_hash_map<jmethodID, int> indexes_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::string> libraries_ ABSL_GUARDED_BY(mutex_);
  std::atomic<int64_t> unwrapped_ = 0;
};

}  // namespace pinwatch
