// microcode/composite.s as an rspq overlay.
#include "overlay.inc"

    .data
    RSPQ_BeginOverlayHeader
        RSPQ_DefineCommand Composite, 16
    RSPQ_EndOverlayHeader
    RSPQ_EmptySavedState
    workspace ADDBLEND_COMPOSITE_WORKSPACE, ADDBLEND_COMPOSITE_CONSTANTS

    .text
Composite:
    // A sync that is still under way ends the work that the composite is to run beside.
    mfc0 t0, COP0_DP_STATUS
    andi t0, DP_STATUS_BUSY
    bnez t0, 2f
    nop
    resume_rdp
2:
    run ADDBLEND_COMPOSITE_BOX

    .align 3
Kernels:
    .word ADDBLEND_COMPOSITE_CODE
