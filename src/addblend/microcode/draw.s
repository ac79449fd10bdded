# The program for the work that comes between draws: particles, the clamp, and the conversion of a whole frame.
.include "rsp.s"

CONSTANTS_SIZE = 288

.include "stream.s"
.include "pixels.s"
.include "particles.s"
.include "turned.s"

.globl addblend_draw_workspace
addblend_draw_workspace = CONSTANTS_SIZE + 2 * STREAM_BUFFER

.data
constants CONSTANTS_END
.if CONSTANTS_END > CONSTANTS_SIZE || reserved > addblend_draw_workspace
    .error "the workspace is too small"
.endif
