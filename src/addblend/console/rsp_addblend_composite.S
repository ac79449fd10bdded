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
    resume_rdp
    run ADDBLEND_COMPOSITE_BOX

    .align 3
Kernels:
    .word ADDBLEND_COMPOSITE_CODE
