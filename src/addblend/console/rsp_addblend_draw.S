// microcode/draw.s as an rspq overlay.
#include "overlay.inc"

    .data
    // As platform.c numbers them.
    RSPQ_BeginOverlayHeader
        RSPQ_DefineCommand Convert, 16
        RSPQ_DefineCommand Clamp, 16
        RSPQ_DefineCommand Upright, 16
        RSPQ_DefineCommand Turned, 16
        RSPQ_DefineCommand Send, 4
        RSPQ_DefineCommand Send, 4
        RSPQ_DefineCommand Resume, 4
    RSPQ_EndOverlayHeader
    RSPQ_EmptySavedState
    workspace ADDBLEND_DRAW_WORKSPACE, ADDBLEND_DRAW_CONSTANTS

    .text
Convert:
    resume_rdp
    run ADDBLEND_DRAW_CONVERT
Clamp:
    resume_rdp
    run ADDBLEND_DRAW_CLAMP
Resume:
    resume_rdp
    j RSPQ_Loop
    nop

// Passes on the RDP commands whose address times 4, plus their count of words, is in the low 25 bits of a0.
Send:
    srl s0, a0, 5
    sll s0, 12
    srl s0, 9
    andi s3, a0, 31
    li s4, %lo(WORKSPACE + ADDBLEND_DRAW_RECORDS)
    sll s3, 3
    jal DMAIn
    addiu t0, s3, -1
    li s4, %lo(WORKSPACE + ADDBLEND_DRAW_RECORDS)
    addu s3, s4
    jal_and_j RDPQ_Send, RSPQ_Loop

Upright:
    j 1f
    li s1, %lo(Kernels + ADDBLEND_DRAW_UPRIGHT)
Turned:
    li s1, %lo(Kernels + ADDBLEND_DRAW_TURNED)
1:  // Fetch the records: 16 bytes for each particle that the top byte of a1 counts.
    move s0, a0
    li s4, %lo(WORKSPACE + ADDBLEND_DRAW_RECORDS)
    srl t0, a1, 24
    sll t0, 4
    jal DMAIn
    addiu t0, -1
    jalr s1
    li s0, %lo(WORKSPACE)
    jal_and_j RDPQ_Send, RSPQ_Loop

    .align 3
Kernels:
    .word ADDBLEND_DRAW_CODE

#include <rsp_rdpq.inc>
