/* See trampoline.h. x9 to x17 carry no argument of a JNI method. */
#include "agent/hooks/slot_layout.h"

        .text
        .globl pinwatch_thunks
        .hidden pinwatch_thunks
        .balign 64
pinwatch_thunks:
        .cfi_startproc
        .set index, 0
        .rept PINWATCH_MAX_NATIVES
        mov x9, #(index * PINWATCH_THUNK_SIZE)
        b pinwatch_trampoline
        .balign PINWATCH_THUNK_SIZE
        .set index, index + 1
        .endr
        .cfi_endproc

/* The return address and the caller's x19 are in the NativeCall that x19 points to. */
.macro unwind_through_call
        .cfi_escape 0x10, 30, 2, 0x83, PINWATCH_CALL_RETURN_ADDRESS
        .cfi_escape 0x10, 19, 2, 0x83, PINWATCH_CALL_SAVED_REGISTER
.endm

/* Stores w13 as `skip`. x12 is the slot plus the native's offset. */
.macro count_untimed
        str w13, [x12, #PINWATCH_SLOT_COUNTERS + PINWATCH_COUNTER_SKIP]
        ldr x13, [x12, #PINWATCH_SLOT_COUNTERS + PINWATCH_COUNTER_UNTIMED]
        add x13, x13, #1
        str x13, [x12, #PINWATCH_SLOT_COUNTERS + PINWATCH_COUNTER_UNTIMED]
.endm

        .type pinwatch_trampoline, %function
pinwatch_trampoline:
        .cfi_startproc
        adrp x16, pinwatch_targets
        add x16, x16, :lo12:pinwatch_targets
        lsr x10, x9, #1
        ldr x16, [x16, x10]
        adrp x10, :gottprel:pinwatch_slot
        ldr x10, [x10, :gottprel_lo12:pinwatch_slot]
        mrs x11, tpidr_el0
        ldr x10, [x11, x10]
        cbz x10, .Lunwatched
        add x12, x10, x9
        ldp w13, w14, [x12, #PINWATCH_SLOT_COUNTERS + PINWATCH_COUNTER_SKIP]
        cmp w13, w14
        b.le .Lmark
        sub w13, w13, #1
        count_untimed
.Lunwatched:
        br x16

.Lmark:
        ldp x11, x12, [x10, #PINWATCH_SLOT_NEXT_CALL]
        cmp x11, x12
        b.eq .Lunwatched

        .cfi_remember_state
        stp x30, x19, [x11, #PINWATCH_CALL_RETURN_ADDRESS]
        mov x19, x11
        unwind_through_call
        str x9, [x19, #PINWATCH_CALL_NATIVE]
        add x11, x11, #PINWATCH_CALL_SIZE
        stlr x11, [x10]
        add x12, x10, x9
        ldr w13, [x12, #PINWATCH_SLOT_COUNTERS + PINWATCH_COUNTER_SKIP]
        subs w13, w13, #1
        b.mi .Ltimed
        count_untimed
        blr x16
.Lleave:
        ldr x10, [x19, #PINWATCH_CALL_SLOT]
        str x19, [x10, #PINWATCH_SLOT_NEXT_CALL]
        ldp x30, x19, [x19, #PINWATCH_CALL_RETURN_ADDRESS]
        .cfi_restore_state
        ret

.Ltimed:
        unwind_through_call
        stp x0, x1, [sp, #-144]!
        .cfi_def_cfa_offset 144
        stp x2, x3, [sp, #16]
        stp x4, x5, [sp, #32]
        stp x6, x7, [sp, #48]
        stp d0, d1, [sp, #64]
        stp d2, d3, [sp, #80]
        stp d4, d5, [sp, #96]
        stp d6, d7, [sp, #112]
        str x16, [sp, #128]
        mov x0, x19
        bl pinwatch_begin_timed_call
        ldr x16, [sp, #128]
        ldp d6, d7, [sp, #112]
        ldp d4, d5, [sp, #96]
        ldp d2, d3, [sp, #80]
        ldp d0, d1, [sp, #64]
        ldp x6, x7, [sp, #48]
        ldp x4, x5, [sp, #32]
        ldp x2, x3, [sp, #16]
        ldp x0, x1, [sp], #144
        .cfi_def_cfa_offset 0
        blr x16
        str x0, [sp, #-16]!
        .cfi_def_cfa_offset 16
        str d0, [sp, #8]
        mov x0, x19
        bl pinwatch_end_timed_call
        ldr d0, [sp, #8]
        ldr x0, [sp], #16
        .cfi_def_cfa_offset 0
        b .Lleave
        .cfi_endproc
        .size pinwatch_trampoline, . - pinwatch_trampoline

        .section .note.GNU-stack, "", %progbits
