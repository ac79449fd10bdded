# Scales a half or quarter layer up by putting means between its pixels, once or twice in each direction.
#
# The means are taken on packed pixels, all three channels at once. With d the upper four bits of each channel of
# a ^ b, shifted down by one, (a & b) + d is the mean rounded down and (a | b) - d the mean rounded up.

EDGE = 7 # the first pixel beyond the row
scalar layer_greens, 10
scalar shifted, 11
scalar spill, 12

.macro half_difference a, b
    each vxor, WORK, \a, \b
    each_by vand, WORK, WORK, UPPER_BITS
    each_by vmudl, WORK, WORK, HALF
.endm

.macro pack vd, red, red_lanes, green, green_lanes, blue, blue_lanes
    vmudn UNUSED, RED_WEIGHT, \red, \red_lanes
    vmadl UNUSED, GREEN_WEIGHT, \green, \green_lanes
    vmadl \vd, BLUE_WEIGHT, \blue, \blue_lanes
.endm

# Two pixels as luv loads them, each to four lanes.
.macro pack_pair vd, pair
    pack \vd, \pair, FOURTH + 0, \pair, FOURTH + 1, \pair, FOURTH + 2
.endm

.macro load_reds_and_blues index
    lhv WORK + \index, 16 * \index, layer
.endm

.macro load_greens index
    lhv SUM + \index, 16 * \index, layer_greens
.endm

.macro load_pair index
    luv WORK + \index, 8 * \index, layer
.endm

.macro store_below index
    sqv BELOW + \index, 16 * \index, dmem
.endm

.macro load_shifted index
    ldv SUM + \index, 16 * \index, shifted, 0
    ldv SUM + \index, 16 * \index + 8, shifted, 8
.endm

# Each pixel of BELOW becomes the mean of itself and the one at `shifted` in its copy: a a b b becomes a (a+b)/2 b.
.macro smooth_row branch
    load_shifted 0
    load_shifted 1
    load_shifted 2
    vxor WORK + 0, BELOW + 0, SUM + 0
    load_shifted 3
    vxor WORK + 1, BELOW + 1, SUM + 1
    vor BELOW + 0, BELOW + 0, SUM + 0
    vxor WORK + 2, BELOW + 2, SUM + 2
    vor BELOW + 1, BELOW + 1, SUM + 1
    vxor WORK + 3, BELOW + 3, SUM + 3
    vor BELOW + 2, BELOW + 2, SUM + 2
    vor BELOW + 3, BELOW + 3, SUM + 3
    each_by vand, WORK, WORK, UPPER_BITS
    each_by vmudl, WORK, WORK, HALF
    each vsubc, BELOW, BELOW, WORK, , "\branch"
.endm

# GLOW becomes the mean of itself and BELOW. This rounds down as smooth_row rounds up, so brightness is kept.
.macro move_halfway_down branch
    half_difference GLOW, BELOW
    each vand, GLOW, GLOW, BELOW
    each vaddc, GLOW, GLOW, WORK, , "\branch"
.endm

.macro repeat_until_chunk_done loop
    subu temp, scene_end, scene
    bgtz temp, \loop
    addu layer, layer, layer_pitch
    b chunk_done
    nop
.endm

# A turn blends the row that BELOW held, and the row halfway to the next.
    .balign 8
half_rows:
    bgezal countdown, fetch_layer
    addiu countdown, countdown, 1
    # Four pixels' red and blue in one register and their green in another, each packed into two lanes.
    each vor, GLOW, BELOW, BELOW, load_reds_and_blues
    addiu layer_greens, layer, 1
    each_by vlt, WORK, WORK, LIMIT, load_greens
    luv EDGE, 64, layer
    each_by vlt, SUM, SUM, LIMIT
    vlt EDGE, EDGE, CONSTANTS, LIMIT
    .irp index, 0, 1, 2, 3
        pack BELOW + \index, WORK + \index, EVEN, SUM + \index, EVEN, WORK + \index, ODD
        .if \index >= 2
            store_below (\index - 2)
        .endif
    .endr
    vmudn UNUSED, RED_WEIGHT, EDGE, FOURTH + 0;     store_below 2
    vmadl UNUSED, GREEN_WEIGHT, EDGE, FOURTH + 1;   jalr blend
    vmadl EDGE, BLUE_WEIGHT, EDGE, FOURTH + 2
    store_below 3
    sqv EDGE, 64, dmem
    addiu shifted, dmem, 2
    smooth_row
    move_halfway_down "jalr blend"
    repeat_until_chunk_done half_rows

# A turn blends the row that BELOW held, and the three between it and the next.
    .balign 8
quarter_rows:
    bgezal countdown, fetch_layer
    addiu countdown, countdown, 1
    luv EDGE, 32, layer
    each vor, GLOW, BELOW, BELOW, load_pair
    vlt EDGE, EDGE, CONSTANTS, LIMIT
    each_by vlt, WORK, WORK, LIMIT
    pack_pair EDGE, EDGE
    .irp index, 0, 1, 2, 3
        pack_pair BELOW + \index, WORK + \index
    .endr
    jalr blend
    sqv EDGE, 64, dmem
    bal store_and_smooth
    addiu shifted, dmem, 4
    bal store_and_smooth
    addiu shifted, dmem, 2

    addiu spill, dmem, SPILL
    move_row sqv, GLOW, 0, spill
    bal halfway_down
    nop
    move_row sqv, BELOW, 64, spill
    move_row lqv, BELOW, 0, spill
    move_row sqv, GLOW, 0, spill
    bal halfway_down
    nop
    jalr blend
    nop
    move_row lqv, GLOW, 0, spill
    move_row lqv, BELOW, 64, spill
    jalr blend
    nop
    bal halfway_down
    nop
    jalr blend
    nop
    repeat_until_chunk_done quarter_rows

store_and_smooth:
    move_row sqv, BELOW, 0, dmem
    smooth_row "jr $31"

halfway_down:
    move_halfway_down "jr $31"
