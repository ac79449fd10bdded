// The kernels as an rspq overlay. rspq passes a command's four words in a0 to a3, and its own loop in ra.
#include <rsp_queue.inc>

#include "../kernel_words.h"

    .data
    // In the order of addblend_kernel.
    RSPQ_BeginOverlayHeader
        RSPQ_DefineCommand Convert, 16
        RSPQ_DefineCommand Clamp, 16
        RSPQ_DefineCommand Composite, 16
    RSPQ_EndOverlayHeader
    RSPQ_EmptySavedState

    .bss
    .align 4
WORKSPACE: .ds.b 3456

    .text
.macro enter kernel
    j Kernels + \kernel
    li s0, %lo(WORKSPACE)
.endm

Convert:   enter ADDBLEND_KERNEL_CONVERT
Clamp:     enter ADDBLEND_KERNEL_CLAMP
Composite: enter ADDBLEND_KERNEL_COMPOSITE

    .align 3
Kernels:
    .word ADDBLEND_KERNEL_WORDS
