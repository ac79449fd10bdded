# What convert and clamp do to the RGBA32 pixels in DMEM from `pixels` to `pixels_end`.

.data
constants CONVERSION_AT
CONVERSION = 2
LIMIT = LANE + 0 # 31, as lfv loads it
    .hword 31 * 128, 2, 16, 0x8000, 0x0400, 0, 0, 0

# For each addblend_clamping: what luv loads of two pixels is multiplied by a fraction, has a threshold added, and is
# limited. Alpha holds the RDP's coverage, and stays.
.macro clamping_table fraction, left, right, limit
    .hword \fraction, \fraction, \fraction, 0xFFFF, \fraction, \fraction, \fraction, 0xFFFF
    .hword \left, \left, \left, 1, \right, \right, \right, 1
    .hword \limit * 128, \limit * 128, \limit * 128, 0x7FFF, \limit * 128, \limit * 128, \limit * 128, 0x7FFF
.endm
constants CLAMPINGS
    clamping_table 0xFFFF, 1, 1, 31
    clamping_table 0xFFFF, 1, 1, 4 * 31
    clamping_table 0x4000, 0 * 32, 2 * 32, 31
    clamping_table 0x4000, 3 * 32, 1 * 32, 31
.text

ALPHA = 3      # twice the alpha bit
RED_WEIGHT = 4 # these move a loaded channel to its place in a 16-bit pixel
GREEN_WEIGHT = 5
BLUE_WEIGHT = 6
RED = 12 # two registers each, of 8 pixels
GREEN = 14
BLUE = 16
PACKED = 18
CLAMPED = 24 # three registers

scalar greens, 10
scalar blues, 11
scalar packed, 12

# Four pixels' bytes of one channel. `quad` counts such fours, from 0 to 3.
.macro load_channel register, base, offset, quad
    lfv (\register + \quad / 2), (\offset + 16 * \quad), \base, (8 * (\quad % 2))
.endm

# Packs 16 pixels in 15 cycles, while it stores the 16 before and loads the 16 after. A turn of the loop has four such
# steps. The slot two before a store must not load, so each step moves one of the four pointers there, and the offsets
# allow for the pointers that have moved.
.macro convert_step step, pointer, distance
    red_at = 64 * (\step + 1) - 256
    green_at = red_at + 256 * (1 & (\step < 1))
    blue_at = red_at + 256 * (1 & (\step < 2))
    packed_at = 32 * (\step - 1) - 128 * (1 & (\step == 3))

    vlt CLAMPED + 0, RED, CONVERSION, LIMIT;         addiu \pointer, \pointer, \distance
    vlt CLAMPED + 1, GREEN, CONVERSION, LIMIT;       load_channel RED, pixels, red_at, 0
    vlt CLAMPED + 2, BLUE, CONVERSION, LIMIT;        sqv PACKED, packed_at, packed
    vmudl UNUSED, GREEN_WEIGHT, ALPHA;              load_channel RED, pixels, red_at, 1
    vmadn UNUSED, RED_WEIGHT, CLAMPED + 0;          sqv PACKED + 1, packed_at + 16, packed
    vmadl UNUSED, GREEN_WEIGHT, CLAMPED + 1;        load_channel GREEN, greens, green_at, 0
    vmadl PACKED, BLUE_WEIGHT, CLAMPED + 2;         load_channel GREEN, greens, green_at, 1
    vlt CLAMPED + 0, RED + 1, CONVERSION, LIMIT;     load_channel BLUE, blues, blue_at, 0
    vlt CLAMPED + 1, GREEN + 1, CONVERSION, LIMIT;   load_channel BLUE, blues, blue_at, 1
    vlt CLAMPED + 2, BLUE + 1, CONVERSION, LIMIT;    load_channel RED, pixels, red_at, 2
    vmudl UNUSED, GREEN_WEIGHT, ALPHA;              load_channel RED, pixels, red_at, 3
    vmadn UNUSED, RED_WEIGHT, CLAMPED + 0;          load_channel GREEN, greens, green_at, 2
    vmadl UNUSED, GREEN_WEIGHT, CLAMPED + 1;        load_channel GREEN, greens, green_at, 3
    vmadl PACKED + 1, BLUE_WEIGHT, CLAMPED + 2;     load_channel BLUE, blues, blue_at, 2
    .if \step == 3
        bne pixels, pixels_end, convert_loop
    .endif
    load_channel BLUE, blues, blue_at, 3
.endm

prepare_convert:
    lqv CONVERSION, CONVERSION_AT, dmem
    vxor ZERO, ZERO, ZERO
    vor ALPHA, ZERO, CONVERSION, LANE + 1
    vor RED_WEIGHT, ZERO, CONVERSION, LANE + 2
    vor GREEN_WEIGHT, ZERO, CONVERSION, LANE + 3
    jr $31
    vor BLUE_WEIGHT, ZERO, CONVERSION, LANE + 4

# Turns each pixel into RGBA16, with each channel limited to 31 and the alpha bit set. They are left from `pixels` on.
# It works in runs of 64.
#   Spoils: pixels, greens, blues, packed, and the 32 bytes before the first pixel
convert_pixels:
    addiu greens, pixels, 1
    addiu blues, pixels, 2
    move packed, pixels
    .irp quad, 0, 1, 2, 3
        load_channel RED, pixels, 0, \quad
        load_channel GREEN, greens, 0, \quad
        load_channel BLUE, blues, 0, \quad
    .endr
    .balign 8
convert_loop:
    convert_step 0, pixels, 256
    convert_step 1, greens, 256
    convert_step 2, blues, 256
    convert_step 3, packed, 128
    nop
    sqv PACKED, -32, packed
    jr $31
    sqv PACKED + 1, -16, packed

FRACTIONS = 3
THRESHOLDS = 4
LIMITS = 5
PAIR = 12 # eight registers, of two pixels

prepare_clamp:
    set_zero
    srl temp, target, 24 + 3 # the addblend_clamping
    sll pixels, temp, 5
    sll temp, temp, 4
    addu temp, temp, pixels
    addu temp, temp, dmem
    lqv FRACTIONS, CLAMPINGS, temp
    lqv THRESHOLDS, CLAMPINGS + 16, temp
    jr $31
    lqv LIMITS, CLAMPINGS + 32, temp

# Each channel becomes min(channel * fraction + threshold, limit), in runs of 16 pixels.
#   Spoils: pixels
clamp_pixels:
    .irp pair, 0, 1, 2, 3
        luv PAIR + \pair, 8 * \pair, pixels
    .endr
    .balign 8
1:  .irp pair, 0, 1, 2, 3
        vmudl PAIR + \pair, PAIR + \pair, FRACTIONS;    luv PAIR + 4 + \pair, 32 + 8 * \pair, pixels
    .endr
    .irp pair, 0, 1, 2, 3
        vadd PAIR + \pair, PAIR + \pair, THRESHOLDS
    .endr
    .irp pair, 0, 1, 2, 3
        vlt PAIR + \pair, PAIR + \pair, LIMITS
    .endr
    .irp pair, 0, 1, 2, 3
        vmudl PAIR + 4 + \pair, PAIR + 4 + \pair, FRACTIONS;    suv PAIR + \pair, 8 * \pair, pixels
    .endr
    .irp pair, 0, 1, 2, 3
        vadd PAIR + 4 + \pair, PAIR + 4 + \pair, THRESHOLDS;    luv PAIR + \pair, 64 + 8 * \pair, pixels
    .endr
    vlt PAIR + 4, PAIR + 4, LIMITS;     addiu pixels, pixels, 64
    vlt PAIR + 5, PAIR + 5, LIMITS;     subu temp, pixels_end, pixels
    vlt PAIR + 6, PAIR + 6, LIMITS
    vlt PAIR + 7, PAIR + 7, LIMITS
    .irp pair, 4, 5, 6
        suv PAIR + \pair, 8 * \pair - 64, pixels
    .endr
    bgtz temp, 1b
    suv PAIR + 7, -8, pixels
    jr $31
    nop
