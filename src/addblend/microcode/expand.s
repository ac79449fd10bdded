# Scales the rows of a half or quarter layer up to the screen's width. blend.s mixes two of them for each screen row.
#
# An expanded row has three vectors for every 8 pixels: red, green and blue, each clamped to white and times 64.

.data
# For each of 8 screen pixels, the weights of the layer's pixels to its left and to its right. They sum to a half.
constants COLUMN_SHARES
    .hword 0x8000, 0x4000, 0x8000, 0x4000, 0x8000, 0x4000, 0x8000, 0x4000 # a half layer
    .hword 0, 0x4000, 0, 0x4000, 0, 0x4000, 0, 0x4000
    .hword 0x8000, 0x6000, 0x4000, 0x2000, 0x8000, 0x6000, 0x4000, 0x2000 # a quarter layer
    .hword 0, 0x2000, 0x4000, 0x6000, 0, 0x2000, 0x4000, 0x6000
.text

LEFT_SHARE = 8
RIGHT_SHARE = 9
WHITE = 10 # in its first lane, as luv and lhv load it

scalar pixels, 8
scalar pixels_end, 9
scalar planes, 10
scalar pixel, 11
scalar seen, 12
scalar resume, 13

# The rest of the set-up, for a small layer: leaves its first row in row_below, and its second in SMALL_ROW.
start_expanding:
    sll temp, resolution, 5
    addu temp, temp, dmem
    lqv LEFT_SHARE, COLUMN_SHARES - 32, temp
    lqv RIGHT_SHARE, COLUMN_SHARES - 16, temp
    andi temp, size, 1 << 14
    srl temp, temp, 13
    ori pixel, $0, 31 * 128
    sllv pixel, pixel, temp
    set_lane WHITE, LANE, pixel
    andi temp, size, 1 << 15
    sh temp, REPEATS_EDGE(dmem)
    srl temp, size, 16
    andi temp, temp, 0xFF
    sh temp, LAYER_ROWS_LEFT(dmem)
    bal fetch_small_row
    andi rows_left, size, 0x3FFF
    wait_while DMA_BUSY
    bal expand_row
    nop
    wait_while DMA_BUSY
    b next_row
    nop

# On a screen row that lies on one of the layer's, row_below becomes row_above, and the layer's next row is expanded.
advance_small_layer:
    sll temp, resolution, 1
    addiu temp, temp, -1
    and temp, temp, row
    bnez temp, blend_row
    nop
    lhu lit_start, BELOW_START(dmem)
    lhu lit_end, BELOW_END(dmem)
    swap row_above, row_below
    bal expand_row
    nop
    b blend_row
    nop

# Expands SMALL_ROW into row_below, and starts to fetch the next.
#   Changes: lit_start and lit_end grow to hold what this row lights, which is also left in BELOW_START and BELOW_END.
#   Spoils:  pixels, pixels_end, planes, pixel, seen, resume
expand_row:
    move resume, $31
    lhu temp, REPEATS_EDGE(dmem)
    addiu pixels, dmem, SMALL_ROW
    addu pixels_end, pixels, layer_bytes
    beqz temp, 1f
    lw pixel, -4(pixels_end)
    sw pixel, 0(pixels_end)

    # Much of a sprite's box is black. Find the first and the last group of four pixels that is not.
.macro branch_if_lit group, label, delay_slot
    lw seen, 0(\group)
    lw pixel, 4(\group)
    lw temp, 8(\group)
    or seen, seen, pixel
    lw pixel, 12(\group)
    or seen, seen, temp
    or seen, seen, pixel
    srl seen, seen, 8 # without the alpha
    bnez seen, \label
    \delay_slot
.endm
1:  andi temp, layer_bytes, 0xFFF0
    addu pixels_end, pixels, temp
    move planes, pixels
2:  branch_if_lit planes, 3f, "nop"
    bne planes, pixels_end, 2b
    addiu planes, planes, 16
    b 5f
    move pixels_end, $0
3:  branch_if_lit pixels_end, 4f, "addiu pixels_end, pixels_end, -16"
    b 3b
    nop

    # A group's first pixel also lights the screen's pixels before it. In the scene's bytes:
4:  subu pixels_end, pixels_end, pixels
    addiu pixels_end, pixels_end, 32
    sllv pixels_end, pixels_end, resolution
    srl pixels_end, pixels_end, 1
    sltu temp, scene_bytes, pixels_end
    beqz temp, 5f
    nop
    move pixels_end, scene_bytes
5:  subu planes, planes, pixels
    sllv planes, planes, resolution
    beqz planes, 6f
    srl planes, planes, 1
    addiu planes, planes, -16
6:  sh planes, BELOW_START(dmem)
    sltu temp, planes, lit_start
    beqz temp, 7f
    sh pixels_end, BELOW_END(dmem)
    move lit_start, planes
7:  sltu temp, lit_end, pixels_end
    beqz temp, 8f
    move planes, row_below
    move lit_end, pixels_end

8:  andi temp, resolution, 1
    beqz temp, expand_quarter
    addu pixels_end, pixels, layer_bytes

RED_BLUE = 12 # two registers each: the pixels to the left, and those to the right
GREEN_ALPHA = 14
CLAMPED_RED_BLUE = 16
CLAMPED_GREEN = 18
EXPANDED = 20 # three registers

.macro mix_columns vd, pair, lanes
    vmudl UNUSED, LEFT_SHARE, \pair, \lanes
    vmadl \vd, RIGHT_SHARE, \pair + 1, \lanes
.endm

# A turn loads four pixels, mixes the four before, and stores the four before those. The pixels to the right are the
# same 16 bytes, turned round by one pixel, once the fifth pixel has been written over the first.
    b 2f
    addiu planes, planes, -96
    .balign 8
1:  vlt CLAMPED_RED_BLUE + 1, RED_BLUE + 1, WHITE, LANE;   sqv EXPANDED + 0, 0, planes
    vlt CLAMPED_GREEN + 1, GREEN_ALPHA + 1, WHITE, LANE;   sqv EXPANDED + 1, 16, planes
    sqv EXPANDED + 2, 32, planes
2:  lw pixel, 16(pixels)
    vmudl UNUSED, LEFT_SHARE, CLAMPED_RED_BLUE, EVEN;           lhv RED_BLUE, 0, pixels
    vmadl EXPANDED + 0, RIGHT_SHARE, CLAMPED_RED_BLUE + 1, EVEN; lhv GREEN_ALPHA, 0, pixels, 16 - 1
    vmudl UNUSED, LEFT_SHARE, CLAMPED_GREEN, EVEN;              addiu planes, planes, 48
    vmadl EXPANDED + 1, RIGHT_SHARE, CLAMPED_GREEN + 1, EVEN;   subu temp, pixels_end, pixels
    vmudl UNUSED, LEFT_SHARE, CLAMPED_RED_BLUE, ODD;            sw pixel, 0(pixels)
    vmadl EXPANDED + 2, RIGHT_SHARE, CLAMPED_RED_BLUE + 1, ODD; lhv RED_BLUE + 1, 0, pixels, 16 - 4
    vlt CLAMPED_RED_BLUE, RED_BLUE, WHITE, LANE;                lhv GREEN_ALPHA + 1, 0, pixels, 16 - 5
    vlt CLAMPED_GREEN, GREEN_ALPHA, WHITE, LANE;                bgtz temp, 1b
    addiu pixels, pixels, 16
    sqv EXPANDED + 0, 0, planes
    sqv EXPANDED + 1, 16, planes
    b expanded
    sqv EXPANDED + 2, 32, planes

PAIRS = 12 # two pixels of the layer, and the two that start one further right

expand_quarter:
    addiu pixel, pixels, 4
    luv PAIRS, 0, pixels
    luv PAIRS + 1, 0, pixel
    addiu pixels, pixels, 8
    subu temp, pixels_end, pixels
    vlt PAIRS, PAIRS, WHITE, LANE
    vlt PAIRS + 1, PAIRS + 1, WHITE, LANE
    .irp channel, 0, 1, 2
        mix_columns EXPANDED + \channel, PAIRS, FOURTH + \channel
    .endr
    sqv EXPANDED + 0, 0, planes
    sqv EXPANDED + 1, 16, planes
    sqv EXPANDED + 2, 32, planes
    bgtz temp, expand_quarter
    addiu planes, planes, 48

expanded:
    move $31, resume

# Starts to read the layer's next row into SMALL_ROW, with the pixel after it unless the screen ends there. At the
# screen's bottom, the last row comes again.
#   Spoils: pixels, pixel, seen
fetch_small_row:
    lhu pixel, REPEATS_EDGE(dmem)
    lhu seen, LAYER_ROWS_LEFT(dmem)
    addiu pixels, dmem, SMALL_ROW
    sltiu pixel, pixel, 1
    addu pixel, pixel, layer_bytes # DMA rounds a length up to 8 bytes
    start_read pixels, layer_rdram, pixel
    addiu seen, seen, -1
    beqz seen, 1f
    nop
    sh seen, LAYER_ROWS_LEFT(dmem)
    addu layer_rdram, layer_rdram, layer_stride
1:  jr $31
    nop
