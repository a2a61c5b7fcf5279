/* See trampoline.h. %rax, %r10 and %r11 carry no argument of a JNI method. */
#include "agent/hooks/slot_layout.h"

        .text
        .globl pinwatch_thunks
        .hidden pinwatch_thunks
        .balign 64
pinwatch_thunks:
        .cfi_startproc
        .set index, 0
        .rept PINWATCH_MAX_NATIVES
        movl $(index * PINWATCH_THUNK_SIZE), %r11d
        jmp pinwatch_trampoline
        .balign PINWATCH_THUNK_SIZE
        .set index, index + 1
        .endr
        .cfi_endproc

/* Loads the target of the native whose offset is in %r11 into %rax. */
.macro load_target
        leaq pinwatch_targets(%rip), %rax
        shrl $1, %r11d
        movq (%rax,%r11), %rax
.endm

/* The return address and the caller's %rbx are in the NativeCall that %rbx points to. */
.macro unwind_through_call
        .cfi_def_cfa_offset 0
        .cfi_escape 0x10, 16, 2, 0x73, PINWATCH_CALL_RETURN_ADDRESS
        .cfi_escape 0x10, 3, 2, 0x73, PINWATCH_CALL_SAVED_REGISTER
.endm

        .balign 64
        .type pinwatch_trampoline, @function
pinwatch_trampoline:
        .cfi_startproc
        movq pinwatch_slot@gottpoff(%rip), %r10
        movq %fs:(%r10), %r10
        testq %r10, %r10
        jz .Lunwatched
        movl PINWATCH_SLOT_COUNTERS + PINWATCH_COUNTER_SKIP(%r10,%r11), %eax
        cmpl PINWATCH_SLOT_COUNTERS + PINWATCH_COUNTER_MARK_FROM(%r10,%r11), %eax
        jle .Lmark
        subl $1, %eax
        movl %eax, PINWATCH_SLOT_COUNTERS + PINWATCH_COUNTER_SKIP(%r10,%r11)
        addq $1, PINWATCH_SLOT_COUNTERS + PINWATCH_COUNTER_UNTIMED(%r10,%r11)
.Lunwatched:
        load_target
        jmp *%rax

.Lmark:
        movq PINWATCH_SLOT_NEXT_CALL(%r10), %rax
        cmpq PINWATCH_SLOT_CALLS_END(%r10), %rax
        je .Lunwatched

        .cfi_remember_state
        movq %rbx, PINWATCH_CALL_SAVED_REGISTER(%rax)
        popq PINWATCH_CALL_RETURN_ADDRESS(%rax)
        movq %rax, %rbx
        unwind_through_call
        movq %r11, PINWATCH_CALL_NATIVE(%rbx)
        addq $PINWATCH_CALL_SIZE, %rax
        movq %rax, PINWATCH_SLOT_NEXT_CALL(%r10)
        subl $1, PINWATCH_SLOT_COUNTERS + PINWATCH_COUNTER_SKIP(%r10,%r11)
        js .Ltimed
        addq $1, PINWATCH_SLOT_COUNTERS + PINWATCH_COUNTER_UNTIMED(%r10,%r11)
        load_target
        call *%rax
.Lleave:
        movq PINWATCH_CALL_SLOT(%rbx), %r10
        movq %rbx, PINWATCH_SLOT_NEXT_CALL(%r10)
        pushq PINWATCH_CALL_RETURN_ADDRESS(%rbx)
        movq PINWATCH_CALL_SAVED_REGISTER(%rbx), %rbx
        .cfi_restore_state
        ret

.Ltimed:
        unwind_through_call
        subq $128, %rsp
        .cfi_def_cfa_offset 128
        .set at, 0
        .irp register, rdi, rsi, rdx, rcx, r8, r9, r11, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
        movq %\register, at(%rsp)
        .set at, at + 8
        .endr
        movq %rbx, %rdi
        call pinwatch_begin_timed_call
        .set at, 0
        .irp register, rdi, rsi, rdx, rcx, r8, r9, r11, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
        movq at(%rsp), %\register
        .set at, at + 8
        .endr
        addq $128, %rsp
        .cfi_def_cfa_offset 0
        load_target
        call *%rax
        subq $16, %rsp
        .cfi_def_cfa_offset 16
        movq %rax, (%rsp)
        movq %xmm0, 8(%rsp)
        movq %rbx, %rdi
        call pinwatch_end_timed_call
        movq (%rsp), %rax
        movq 8(%rsp), %xmm0
        addq $16, %rsp
        .cfi_def_cfa_offset 0
        jmp .Lleave
        .cfi_endproc
        .size pinwatch_trampoline, . - pinwatch_trampoline

        .section .note.GNU-stack, "", @progbits
