// What addblend's two rspq overlays share. rspq passes a command's four words in a0 to a3, and its own loop in ra.
#include <rsp_queue.inc>

#include "../kernel_words.h"

// The workspace starts with the program's constants, and goes on into .bss.
.macro workspace size, constants:vararg
    .data
    .align 4
WORKSPACE:
    .word \constants
    .align 4
CONSTANTS_END:
    .bss
    .align 4
    .ds.b \size - (CONSTANTS_END - WORKSPACE)
.endm

// After a Sync Full, libdragon keeps later commands from the RDP until it next changes buffers, which may be at the
// end of the frame. This waits for the sync, as libdragon would, and hands them over now.
.macro resume_rdp
    lbu t3, %lo(RDPQ_SYNCFULL_ONGOING)
    beqz t3, 1f
    nop
    jal RSPQ_RdpWait
    sb zero, %lo(RDPQ_SYNCFULL_ONGOING)
    lw t0, %lo(RDPQ_CURRENT)
    mtc0 t0, COP0_DP_END
1:
.endm

.macro run kernel
    li s0, %lo(WORKSPACE)
    li ra, %lo(RSPQ_Loop)
    j Kernels + \kernel
    nop
.endm
