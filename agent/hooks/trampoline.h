// The assembly that stands between the JVM and a JNI method of any signature.
//
// It moves the return address from the stack to the carrier's slot and calls the method, whose
// stack arguments are then just where it expects them. Calls and returns stay paired, for the
// processor's predictor, and unwinding tables say where the address went. A thread without a slot
// jumps straight to the method, and so, once counted, do most calls of a method that is trivial.
#pragma once

#include "agent/hooks/slot.h"

extern "C" {

// The calling carrier's slot, or null.
extern thread_local constinit pinwatch::Slot* pinwatch_slot
    __attribute__((tls_model("initial-exec")));

// Thunk i leads to pinwatch_targets[i].
extern const char pinwatch_thunks[PINWATCH_MAX_NATIVES][PINWATCH_THUNK_SIZE];
extern std::atomic<void*> pinwatch_targets[PINWATCH_MAX_NATIVES];

// Called around a call whose counter's `skip` has run out; the first has to set it anew.
void pinwatch_begin_timed_call(pinwatch::NativeCall* call) noexcept;
void pinwatch_end_timed_call(pinwatch::NativeCall* call) noexcept;
}
