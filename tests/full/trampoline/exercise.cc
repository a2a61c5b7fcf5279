// Drives the trampoline with no JVM, so that it can run under an emulator. Prints what it saw.
#include <execinfo.h>

#include <cstdio>

#include "agent/hooks/trampoline.h"

thread_local constinit pinwatch::Slot* pinwatch_slot = nullptr;
std::atomic<void*> pinwatch_targets[PINWATCH_MAX_NATIVES];

namespace {

constexpr int kLast = PINWATCH_MAX_NATIVES - 1;
pinwatch::Slot slot;
int begun = 0;
int ended = 0;

template <typename Function>
Function* Through(int index, Function* target) {
  pinwatch_targets[index] = reinterpret_cast<void*>(target);
  return reinterpret_cast<Function*>(const_cast<char*>(pinwatch_thunks[index]));
}

// More of each kind than there are registers.
[[gnu::noinline]] double Mix(long a, double b, int c, float d, long e, double f, long g, double h,
                             long i, double j, long k, double l, long m, double n, long o, double p,
                             long q, double r, int s, float t) {
  double sum = 0;
  const auto add = [&sum](auto... values) { ((sum = sum * 2 + static_cast<double>(values)), ...); };
  add(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t);
  return sum;
}

long Nest(long depth) { return depth == 0 ? 0 : 1 + Through(1, Nest)(depth - 1); }

// As a debugger or a profiler sees it.
[[gnu::noinline]] int StackDepth() {
  void* frames[64];
  return backtrace(frames, 64);
}

double MixThrough(decltype(Mix)* mix, double seed) {
  return mix(1, seed, -3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, -19, 20);
}

}  // namespace

// Like the real hooks, these overwrite the registers that carry arguments and results.
void pinwatch_begin_timed_call(pinwatch::NativeCall* call) noexcept {
  pinwatch::NativeCounter& counter = call->slot->counters[call->index()];
  counter.skip.set(call->index() == kLast ? 2 : 1);
  counter.mark_from.set(1);
  begun += MixThrough(Mix, begun) != 0;
}

void pinwatch_end_timed_call(pinwatch::NativeCall*) noexcept {
  ended += MixThrough(Mix, -ended) != 0;
}

int main() {
  int right = MixThrough(Through(kLast, Mix), 0.5) == MixThrough(Mix, 0.5);
  InitialiseSlot(slot);
  pinwatch_slot = &slot;
  for (int i = 0; i < 15; ++i) right += MixThrough(Through(kLast, Mix), i) == MixThrough(Mix, i);
  std::printf("right %d, timed %d and %d, untimed %ld\n", right, begun, ended,
              slot.counters[kLast].untimed.get());
  const long depth = Nest(100);
  std::printf("depth %ld, calls left %d\n", depth, slot.innermost_call() != nullptr);
  for (const char* path : {"timed", "untimed"}) {
    std::printf("%s adds %d frame\n", path, Through(2, StackDepth)() - StackDepth());
  }
}
