# Blends the lit part of a row, 8 pixels at a time, and writes back the runs of pixels that changed.
#
# Each mode has a loop for each source of the layer's colours:
FULL = 0    # a full layer's RGBA32 pixels in row_above, which the CPU has clamped unless the mode saturates anyway
ON_ROW = 1  # the expanded row in row_above
BETWEEN = 2 # that, and the one in row_below

scalar changed, 2     # a bit for each of the last 8 pixels that changed, less 1: negative if none did
scalar scene, 8       # in `this`
scalar scene_end, 9
scalar above, 10      # in row_above; for a full layer, its red bytes
scalar below, 11      # in row_below; for a full layer, its green bytes
scalar blues, 12      # a full layer's blue bytes, 8 pixels ahead
scalar before, 13     # `changed` of the 8 pixels before those
scalar run_start, 14  # in `this`
scalar run_end, 15

RED = 0 # added to the registers that come in threes
GREEN = 1
BLUE = 2
ABOVE = 12   # three: the layer's channels
BELOW = 15   # three
MASKED = 18  # three: the scene's channels, each in its place
RESULTS = 21 # three: the new channels, from 0 to 31
SCENE = 24
BASE = 25    # the pixel that the results are added to
BLENDED = 26 # the last turn's 8 pixels, which the next turn stores
OLD = 27     # what they replace

# Sets up for the row's loop, starts to fetch the scene's next row, and enters the loop. The fetch comes late because
# the DMA queue is full until the last row's write ends. The first turn stores BLENDED, so that holds what is there.
#   Reads: row, this, row_above, row_below, lit_start, lit_end
blend_row:
    andi temp, row, 3
    sll temp, temp, 4
    addu temp, temp, dmem
    lqv DITHER, DITHER_ROWS, temp
    addu scene, this, lit_start
    lqv BLENDED, -16, scene
    lqv SCENE, 0, scene
    sll run_end, row, 4
    srlv run_end, run_end, resolution
    andi run_end, run_end, 12 # 4 times the quarters of the way to row_below
    addiu temp, dmem, ROW_WEIGHTS
    vmudn UNUSED, DITHER, MODE, DITHERS;    addu temp, temp, run_end
    vmadn DITHER, ONES, MODE, BIAS;         llv WEIGHTS, 0, temp
    addiu changed, $0, -1
    addiu scene_end, lit_end, 15
    andi scene_end, scene_end, 0xFFF0
    addu scene_end, scene_end, this
    sll below, lit_start, 1
    addu below, below, lit_start
    addu above, row_above, below
    subu before, lit_end, lit_start
    beqz rows_left, 1f
    addu run_start, scene_rdram, scene_stride
    start_read other, run_start, scene_bytes
1:  blez before, row_done
    addu below, row_below, below
    bnez run_end, 1f
    nop
    jr on_row_loop
    nop
1:  jr between_loop
    nop

# A full layer's channel is loaded in two halves, and an expanded one from each of two rows. `ahead` counts turns from
# where the pointers are.
.macro load_first source, channel, ahead=0
    .if \source != FULL
        lqv ABOVE + \channel, (48 * \ahead + 16 * \channel), above
    .else
        load_half \channel, \ahead, 0
    .endif
.endm

.macro load_second source, channel, ahead=0
    .if \source == BETWEEN
        lqv BELOW + \channel, (48 * \ahead + 16 * \channel), below
    .elseif \source == FULL
        load_half \channel, \ahead, 1
    .endif
.endm

.macro load_half channel, ahead, half
    .if \channel == RED
        lfv ABOVE + RED, (32 * \ahead + 16 * \half), above, (8 * \half)
    .elseif \channel == GREEN
        lfv ABOVE + GREEN, (32 * \ahead + 16 * \half), below, (8 * \half)
    .else
        lfv ABOVE + BLUE, (32 * \ahead + 16 * \half), blues, (8 * \half)
    .endif
.endm

.macro advance source, pointer
    .if \source == FULL
        addiu \pointer, \pointer, 32
    .elseif number_of_\pointer == number_of_above || (\source == BETWEEN && number_of_\pointer == number_of_below)
        addiu \pointer, \pointer, 48
    .endif
.endm

.macro point_at_greens_and_blues source
    .if \source == FULL
        addiu below, above, 1
        addiu blues, above, 32 + 2
    .endif
.endm

.macro mask channel
    vand MASKED + \channel, SCENE, MASKS, RED_MASK + \channel
.endm

.macro add_row_below source, channel
    .if \source == BETWEEN
        vmacf UNUSED, BELOW + \channel, WEIGHTS, BELOW_WEIGHT
    .endif
.endm

# Adds or subtracts. For each channel, with the sums in the accumulator's whole part:
#
#   subtracting   new = max(0, floor(dither + scene - glow))
#   adding        new = 31 - max(0, floor(dither + 31 - scene - glow))
#
# So vmacu's clamp at zero serves both. `keep_alpha` and its mask make BASE black or white, with the scene's alpha.
# A turn also stores the turn before, and loads the scene's and the layer's next pixels.
.macro saturating_loop source, keep_alpha, alpha_mask
    point_at_greens_and_blues \source
    .irp channel, RED, GREEN
        load_first \source, \channel
        load_second \source, \channel
    .endr
    mask RED
    mask GREEN
    mask BLUE
    .balign 8
1:  vmudn UNUSED, DITHER, MASKS, TIMES_64;                      lqv OLD, -16, scene
    vmadn UNUSED, MASKED + RED, SCALES, FROM_RED;               advance \source, above
    add_row_below \source, RED;                                 advance \source, below
    vmacu RESULTS + RED, ABOVE + RED, WEIGHTS, ABOVE_WEIGHT;    addiu scene, scene, 16
    \keep_alpha BASE, SCENE, MASKS, \alpha_mask;                sqv BLENDED, -32, scene
    vne UNUSED, BLENDED, OLD;                                   load_first \source, BLUE, -1

    vmudn UNUSED, DITHER, MASKS, TIMES_64;                      load_second \source, BLUE, -1
    vmacf UNUSED, MASKED + GREEN, SCALES, FROM_GREEN;           lqv SCENE, 0, scene
    add_row_below \source, GREEN;                               load_second \source, RED
    vmacu RESULTS + GREEN, ABOVE + GREEN, WEIGHTS, ABOVE_WEIGHT; move before, changed

    vmudn UNUSED, DITHER, MASKS, TIMES_64;                      advance \source, blues
    vmacf UNUSED, MASKED + BLUE, SCALES, FROM_BLUE;             read_comparison changed
    add_row_below \source, BLUE;                                load_second \source, GREEN
    vmacu RESULTS + BLUE, ABOVE + BLUE, WEIGHTS, ABOVE_WEIGHT;  load_first \source, RED

    mask RED;                                                   load_first \source, GREEN
    mask GREEN;                                                 addiu changed, changed, -1
    mask BLUE;                                                  xor temp, changed, before
    vmudn UNUSED, BASE, ONES;                                   bltzal temp, start_or_end_run
    vmadn UNUSED, RESULTS + RED, SCALES, TO_RED
    vmadn UNUSED, RESULTS + GREEN, SCALES, TO_GREEN;            bne scene, scene_end, 1b
    vmadn BLENDED, RESULTS + BLUE, SCALES, TO_BLUE
    b finish_row
    lqv OLD, -16, scene
.endm

GLOW = 28    # three: the layer's channels, in 1/1024 of a step
PRODUCT = 15 # three, in BELOW's place: scene * glow / 32, likewise
LIT = 31

# The other modes. Where the layer is not black, with the mode's three shares:
#
#   new = floor(dither + scene * SCENE_SHARE + glow * GLOW_SHARE + scene * glow / 32 * PRODUCT_SHARE)
.macro mixing_loop source
    point_at_greens_and_blues \source
1:  lqv OLD, -16, scene
    advance \source, above
    advance \source, below
    .irp channel, RED, GREEN, BLUE
        mask \channel;  load_first \source, \channel, -1
        load_second \source, \channel, -1
    .endr
    vne UNUSED, BLENDED, OLD;                               advance \source, blues
    vmudl MASKED + RED, MASKED + RED, MASKS, HALF;          addiu scene, scene, 16
    vmudn MASKED + GREEN, MASKED + GREEN, MASKS, TIMES_16;  sqv BLENDED, -32, scene
    vmudn MASKED + BLUE, MASKED + BLUE, SCALES, FROM_GREEN; move before, changed # times 512
    vand BASE, SCENE, MASKS, ALPHA_MASK;                    read_comparison changed
    .irp channel, RED, GREEN, BLUE
        .if \source == BETWEEN
            vmudn UNUSED, BELOW + \channel, WEIGHTS, BELOW_WEIGHT
            vmadn GLOW + \channel, ABOVE + \channel, WEIGHTS, ABOVE_WEIGHT
        .else
            vmudn GLOW + \channel, ABOVE + \channel, WEIGHTS, ABOVE_WEIGHT
        .endif
    .endr
    addiu changed, changed, -1
    bal mix_pixels
    xor temp, changed, before
    bltzal temp, start_or_end_run
    lqv SCENE, 0, scene
    bne scene, scene_end, 1b
    nop
    b finish_row
    lqv OLD, -16, scene
.endm

# BLENDED becomes mixing_loop's formula.
#   Reads:  SCENE, BASE, and MASKED and GLOW in 1/1024 of a step
#   Spoils: PRODUCT, RESULTS, LIT
mix_pixels:
    vor LIT, GLOW + RED, GLOW + GREEN
    .irp channel, RED, GREEN, BLUE
        vmulf PRODUCT + \channel, MASKED + \channel, GLOW + \channel
    .endr
    vor LIT, LIT, GLOW + BLUE
    .irp channel, RED, GREEN, BLUE
        vmudn UNUSED, DITHER, MASKS, TIMES_64
        vmacf UNUSED, MASKED + \channel, MODE, SCENE_SHARE
        vmacf UNUSED, GLOW + \channel, MODE, GLOW_SHARE
        vmacu RESULTS + \channel, PRODUCT + \channel, MODE, PRODUCT_SHARE
    .endr
    vne UNUSED, LIT, ZERO
    vmudn UNUSED, BASE, ONES
    vmadn UNUSED, RESULTS + RED, SCALES, TO_RED
    vmadn UNUSED, RESULTS + GREEN, SCALES, TO_GREEN
    vmadn BLENDED, RESULTS + BLUE, SCALES, TO_BLUE
    jr $31
    vmrg BLENDED, BLENDED, SCENE

add_full:         saturating_loop FULL, vor, COLOR_MASK
add_on_row:       saturating_loop ON_ROW, vor, COLOR_MASK
add_between:      saturating_loop BETWEEN, vor, COLOR_MASK
subtract_full:    saturating_loop FULL, vand, ALPHA_MASK
subtract_on_row:  saturating_loop ON_ROW, vand, ALPHA_MASK
subtract_between: saturating_loop BETWEEN, vand, ALPHA_MASK
mix_full:         mixing_loop FULL
mix_between:      mixing_loop BETWEEN

# Stores the last turn's pixels, of which the last four may lie beyond the row, and ends the last run.
finish_row:
    move before, changed
    subu run_end, scene, this
    sltu run_end, scene_bytes, run_end
    vne UNUSED, BLENDED, OLD;   sll run_end, run_end, 2
    sqv BLENDED, -16, scene
    ori temp, $0, 0xFF
    srlv run_end, temp, run_end
    read_comparison changed
    addiu scene, scene, 16
    and changed, changed, run_end
    addiu changed, changed, -1
    xor temp, changed, before
    bltzal temp, start_or_end_run
    nop
row_done:
    # The next row must have arrived. Waiting now lets the last run's write go on beside it.
    wait_while DMA_BUSY
    move before, changed
    addiu scene, scene, 16
    bgezal before, end_run
    addiu row, row, 1
    swap this, other
    bnez rows_left, next_row
    addu scene_rdram, scene_rdram, scene_stride
    wait_while DMA_BUSY
    jr return
    nop

# Called when either the 8 pixels at scene - 32 have changes or the 8 before them do, but not both. DMA moves pixels in
# fours, so a run starts and ends on the nearest four that hold a change. It uses no vector instruction.
#   Reads:  changed, before
#   Spoils: before, run_end
start_or_end_run:
    bltz changed, end_run
    addiu temp, changed, 1
    andi temp, temp, 0x0F
    sltiu temp, temp, 1
    sll temp, temp, 3
    addiu run_start, scene, -32
    jr $31
    addu run_start, run_start, temp
end_run:
    addiu temp, before, 1
    sltiu temp, temp, 0x10
    sll temp, temp, 3
    subu run_end, scene, temp
1:  mfc0 temp, DMA_FULL
    subu before, run_start, this
    addu before, before, scene_rdram
    bnez temp, 1b
    subu temp, run_end, run_start
    addiu temp, temp, -32 - 1
    mtc0 run_start, DMA_DMEM
    mtc0 before, DMA_RDRAM
    jr $31
    mtc0 temp, DMA_WRITE
