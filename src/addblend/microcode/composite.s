# The composite program: combines a box of the layer with the scene, a row at a time.
#
#   layer row ─► expand.s, if the layer is smaller ─► blend.s ◄─ scene row
#                                                        └─► the runs of pixels that changed, back to the scene
#
# A DMA write destroys the coverage that the video interface antialiases with, so only what changed is written.
.include "rsp.s"

MOST_PIXELS = 160 # in a row

scalar layer_rdram, 4   # of the next row to fetch. DMA ignores the top byte of an address.
scalar scene_rdram, 5   # of this row
scalar layer_stride, 6
scalar rows_left, 7     # after this one
scalar this, 17         # the buffer with this row of the scene
scalar other, 18        # the buffer that DMA is filling with the next
scalar row_above, 19    # the buffer with the layer's row at or above this one
scalar row_below, 20    # and with the row after that
scalar scene_stride, 21
scalar scene_bytes, 22  # of a row
scalar layer_bytes, 23
scalar row, 24          # counts from the box's top
scalar resolution, 25   # an addblend_resolution_t
scalar on_row_loop, 26  # the address of blend.s's loop for a row that lies on one of the layer's
scalar between_loop, 30 # and for one that lies between two
scalar lit_start, 27    # the bytes of this row that the layer can change
scalar lit_end, 29

.data
constants MASKS_AT
MASKS = 2
RED_MASK = LANE + 0
GREEN_MASK = LANE + 1
BLUE_MASK = LANE + 2
ALPHA_MASK = LANE + 3 # which is also the number 1
COLOR_MASK = LANE + 4
TIMES_64 = LANE + 5
TIMES_16 = LANE + 6
HALF = LANE + 7
    .hword 0xF800, 0x07C0, 0x003E, 1, 0xFFFE, 64, 16, 0x8000

# The first three take a masked channel to the accumulator's whole part, and the next three put it back in its place.
# In the register they have the mode's sign.
constants SCALES_AT
SCALES = 3
FROM_RED = LANE + 0
FROM_GREEN = LANE + 1
FROM_BLUE = LANE + 2
TO_RED = LANE + 3
TO_GREEN = LANE + 4
TO_BLUE = LANE + 5
    .hword 32, 512, 16384, 2048, 64, 2, 0, 0

# The weights of the layer's rows above and below, on each quarter of the way from one to the other, in s0.15.
constants ROW_SHARES
    .hword 0x7FFF, 0, 0x6000, 0x2000, 0x4000, 0x4000, 0x2000, 0x6000

# A Bayer matrix, in 1/1024 of a 5-bit step. It is high where the RDP's is low, so the two errors partly cancel.
.macro thresholds a, b, c, d
    .irp value, \a, \b, \c, \d, \a, \b, \c, \d
        .hword 992 - 64 * \value
    .endr
.endm
constants DITHER_ROWS
    thresholds 0, 8, 2, 10
    thresholds 12, 4, 14, 6
    thresholds 3, 11, 1, 9
    thresholds 15, 7, 13, 5

# What blend.s needs to know of each addblend_mode_t that has a composite.
MODE = 4
BIAS = LANE + 0        # in 1/1024 of a step
DITHERS = LANE + 1     # 1 or 0
SIGN = LANE + 2
GLOW_SCALE = 6         # in bytes: a full, coarse layer's weight
SCENE_SHARE = LANE + 4 # these three are in 1/32
GLOW_SHARE = LANE + 5
PRODUCT_SHARE = LANE + 6
LOOPS = 14             # in bytes: where the mode's three loops are listed
.macro mode loops, glow_scale, bias=0, dithers=1, sign=1, scene=0, glow=0, product=0
    .hword \bias, \dithers, \sign, \glow_scale, \scene, \glow, \product, \loops - constants_start
.endm
constants MODES
    mode add_loops, glow_scale=-256, bias=31*1024, sign=-1                # ADDBLEND_ADD
    mode subtract_loops, glow_scale=-256                                  # ADDBLEND_SUBTRACT
    mode add_loops, glow_scale=-64, bias=32*1024-1, dithers=0, sign=-1    # ADDBLEND_ADD_QUARTER
    mode mix_loops, glow_scale=8, dithers=0, scene=16, glow=16            # ADDBLEND_AVERAGE
    mode mix_loops, glow_scale=8, scene=32, product=-33                   # ADDBLEND_MULTIPLY
    mode mix_loops, glow_scale=8, scene=32, glow=32, product=-33          # ADDBLEND_SCREEN

.macro loops full, on_row, between
    .hword \full - code_start, \on_row - code_start, \between - code_start, 0
.endm
add_loops: loops add_full, add_on_row, add_between
subtract_loops: loops subtract_full, subtract_on_row, subtract_between
mix_loops: loops mix_full, mix_between, mix_between
    .hword 0, 0, 0, 0 # up to a multiple of 16 bytes

WEIGHTS = 5 # of this row
ABOVE_WEIGHT = LANE + 0
BELOW_WEIGHT = LANE + 1
DITHER = 6  # of this row, with the mode's bias
ONES = 7

SCENE_BUFFER = 16 + 2 * MOST_PIXELS # blend.s rewrites the 16 bytes before a row
ROW_BUFFER = 48 + 6 * MOST_PIXELS   # expand.s spoils the 48 bytes before a row
reserved = 320 # for the constants
reserve ROW_WEIGHTS, 16
reserve LAYER_ROWS_LEFT, 2 # that exist from layer_rdram on
reserve REPEATS_EDGE, 2    # not zero if the box ends at the screen's right edge
reserve BELOW_START, 2     # lit_start and lit_end of row_below alone
reserve BELOW_END, 10
reserve SMALL_ROW, 2 * MOST_PIXELS + 16 # a row of a half or quarter layer, as it arrives
reserve SCENE_BUFFERS, 2 * SCENE_BUFFER
reserve ROW_BUFFERS, 2 * ROW_BUFFER
.globl addblend_composite_workspace
addblend_composite_workspace = reserved

.macro start_read buffer, address, bytes
9:  mfc0 temp, DMA_FULL
    bnez temp, 9b
    addiu temp, \bytes, -1
    mtc0 \buffer, DMA_DMEM
    mtc0 \address, DMA_RDRAM
    mtc0 temp, DMA_READ
.endm

.text
scalar target, 5 # the arguments that the set-up takes apart
scalar strides, 6
scalar size, 7
scalar code, 8
scalar entry, 9
scalar scale, 10

.globl addblend_composite_box
addblend_composite_box:
    move return, $31
    bal 1f
    srl resolution, target, 24
1:  addiu code, $31, %lo(code_start - 1b)
    andi entry, resolution, 0xFC
    andi resolution, resolution, 3
    sll entry, entry, 2
    addu entry, entry, dmem
    andi scene_stride, strides, 0xFFFF
    srl layer_stride, strides, 16
    srl scene_bytes, size, 24
    sll scene_bytes, scene_bytes, 1
    sll layer_bytes, scene_bytes, 1
    srlv layer_bytes, layer_bytes, resolution
    addiu this, dmem, SCENE_BUFFERS + 16
    addiu other, this, SCENE_BUFFER
    addiu row_above, dmem, ROW_BUFFERS + 48
    addiu row_below, row_above, ROW_BUFFER
    start_read this, scene_rdram, scene_bytes

    set_zero
    lqv MASKS, MASKS_AT, dmem
    lqv SCALES, SCALES_AT, dmem
    lqv MODE, MODES, entry
    lqv WEIGHTS, ROW_SHARES, dmem
    lh scale, MODES + GLOW_SCALE(entry)
    lhu entry, MODES + LOOPS(entry)
    andi temp, size, 1 << 14 # a fine layer's values are four times as large
    srl temp, temp, 13
    srav scale, scale, temp
    sltu temp, $0, resolution # and expand.s halves them
    sllv scale, scale, temp
    set_lane UNUSED, LANE, scale
    addu entry, entry, dmem
    lhu between_loop, 4(entry)
    sll temp, temp, 1
    addu entry, entry, temp
    lhu on_row_loop, 0(entry)
    vmulf WEIGHTS, WEIGHTS, UNUSED, LANE
    vmudh SCALES, SCALES, MODE, SIGN
    vor ONES, ZERO, MASKS, ALPHA_MASK
    addu between_loop, between_loop, code
    addu on_row_loop, on_row_loop, code
    sqv WEIGHTS, ROW_WEIGHTS, dmem

    move row, $0
    bnez resolution, start_expanding
    move lit_start, $0
    move lit_end, scene_bytes
    start_read row_below, layer_rdram, layer_bytes
    andi rows_left, size, 0x3FFF
    wait_while DMA_BUSY

# At the top of this loop the scene's row is in `this`, and the layer's next row has arrived.
next_row:
    bnez resolution, advance_small_layer
    addiu rows_left, rows_left, -1
    swap row_above, row_below
    beqz rows_left, blend_row
    addu layer_rdram, layer_rdram, layer_stride
    start_read row_below, layer_rdram, layer_bytes

.include "blend.s" # which goes on from here
.include "expand.s"

.data
constants CONSTANTS_END
.if CONSTANTS_END > ROW_WEIGHTS
    .error "the constants need more room"
.endif
