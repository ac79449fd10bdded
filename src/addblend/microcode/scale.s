# Scales a half or quarter layer up by putting means between its pixels, once or twice in each direction.
#
# The means are taken on packed pixels, all three channels at once. With d the upper four bits of each channel of
# a ^ b, shifted down by one, (a & b) + d is the mean rounded down and (a | b) - d the mean rounded up.

EDGE = 7 # the first pixel beyond the row
scalar step, 10
scalar shifted, 11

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

.macro load_greens index
    lhv SUM + \index, 16 * \index, shifted
.endm

# Reads the row at `layer` into BELOW, clamped and 32 pixels wide.
scale_row:
    andi temp, scale_log2, 1
    addu step, layer, layer_pitch
    luv EDGE, -8, step
    beqz temp, 1f
    addiu shifted, layer, 1

    # Four pixels' red and blue in one register and their green in another, each to two lanes.
    move_row lhv, WORK, 0, layer
    each_by vlt, WORK, WORK, LIMIT, load_greens
    each_by vlt, SUM, SUM, LIMIT
    vlt EDGE, EDGE, CONSTANTS, LIMIT
    .irp index, 0, 1, 2, 3
        pack BELOW + \index, WORK + \index, EVEN, SUM + \index, EVEN, WORK + \index, ODD
    .endr
    b 2f
    move layer, step

1:  .irp index, 0, 1, 2, 3
        luv WORK + \index, 8 * \index, layer
    .endr
    vlt EDGE, EDGE, CONSTANTS, LIMIT
    each_by vlt, WORK, WORK, LIMIT
    .irp index, 0, 1, 2, 3
        pack_pair BELOW + \index, WORK + \index
    .endr
    move layer, step

2:  vmudn UNUSED, RED_WEIGHT, EDGE, FOURTH + 0;     sqv BELOW + 0, 0, dmem
    vmadl UNUSED, GREEN_WEIGHT, EDGE, FOURTH + 1;   sqv BELOW + 1, 16, dmem
    vmadl EDGE, BLUE_WEIGHT, EDGE, FOURTH + 2;      sll step, scale_log2, 1

# Each pixel becomes the mean of itself and the one `step` bytes to its right: a a b b turns into a (a+b)/2 b.
smooth_row:
    addu shifted, dmem, step
    sqv BELOW + 2, 32, dmem
    sqv BELOW + 3, 48, dmem
    sqv EDGE, 64, dmem
    .irp index, 0, 1, 2, 3
        ldv SUM + \index, 16 * \index, shifted, 0
        ldv SUM + \index, 16 * \index + 8, shifted, 8
    .endr
    half_difference BELOW, SUM
    each vor, BELOW, BELOW, SUM
    addiu step, step, -2
    each vsubc, BELOW, BELOW, WORK
    bnez step, 1f
    nop
    jr $31
    nop
1:  sqv BELOW + 0, 0, dmem
    b smooth_row
    sqv BELOW + 1, 16, dmem

# GLOW becomes the mean of itself and BELOW. It rounds down, as smooth_row rounds up, so brightness is kept.
move_halfway_down:
    half_difference GLOW, BELOW
    each vand, GLOW, GLOW, BELOW
    each vaddc, GLOW, GLOW, WORK
    jr $31
    nop
