/* Where the trampoline finds things in a Slot. Shared with assembly; slot.h checks each value. */
#pragma once

#define PINWATCH_MAX_NATIVES 4096
#define PINWATCH_THUNK_SIZE 16

#define PINWATCH_CALL_RETURN_ADDRESS 0
#define PINWATCH_CALL_SAVED_REGISTER 8
#define PINWATCH_CALL_NATIVE 16
#define PINWATCH_CALL_SLOT 24
#define PINWATCH_CALL_SIZE 80

#define PINWATCH_SLOT_NEXT_CALL 0
#define PINWATCH_SLOT_CALLS_END 8
#define PINWATCH_SLOT_COUNTERS 16

/* A counter is as large as a thunk, so that one offset stands for a native in both tables. */
#define PINWATCH_COUNTER_SKIP 0
#define PINWATCH_COUNTER_MARK_FROM 4
#define PINWATCH_COUNTER_UNTIMED 8
