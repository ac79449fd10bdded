# What convert and clamp do to the RGBA32 pixels in DMEM from `pixels` to `pixels_end`.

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

    vlt CLAMPED + 0, RED, CONSTANTS, LIMIT;         addiu \pointer, \pointer, \distance
    vlt CLAMPED + 1, GREEN, CONSTANTS, LIMIT;       load_channel RED, pixels, red_at, 0
    vlt CLAMPED + 2, BLUE, CONSTANTS, LIMIT;        sqv PACKED, packed_at, packed
    vmudl UNUSED, GREEN_WEIGHT, ALPHA, LANE;        load_channel RED, pixels, red_at, 1
    vmadn UNUSED, RED_WEIGHT, CLAMPED + 0;          sqv PACKED + 1, packed_at + 16, packed
    vmadl UNUSED, GREEN_WEIGHT, CLAMPED + 1;        load_channel GREEN, greens, green_at, 0
    vmadl PACKED, BLUE_WEIGHT, CLAMPED + 2;         load_channel GREEN, greens, green_at, 1
    vlt CLAMPED + 0, RED + 1, CONSTANTS, LIMIT;     load_channel BLUE, blues, blue_at, 0
    vlt CLAMPED + 1, GREEN + 1, CONSTANTS, LIMIT;   load_channel BLUE, blues, blue_at, 1
    vlt CLAMPED + 2, BLUE + 1, CONSTANTS, LIMIT;    load_channel RED, pixels, red_at, 2
    vmudl UNUSED, GREEN_WEIGHT, ALPHA, LANE;        load_channel RED, pixels, red_at, 3
    vmadn UNUSED, RED_WEIGHT, CLAMPED + 0;          load_channel GREEN, greens, green_at, 2
    vmadl UNUSED, GREEN_WEIGHT, CLAMPED + 1;        load_channel GREEN, greens, green_at, 3
    vmadl PACKED + 1, BLUE_WEIGHT, CLAMPED + 2;     load_channel BLUE, blues, blue_at, 2
    .if \step == 3
        bne pixels, pixels_end, convert_loop
    .endif
    load_channel BLUE, blues, blue_at, 3
.endm

# Leaves RGBA16 pixels from `pixels` on. It works in runs of 64, and spoils the 32 bytes before the first.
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

# Limits red, green and blue to 31, in runs of 16 pixels. Alpha holds the RDP's coverage, and stays.
LIMITS = 7
clamp_pixels:
    vor LIMITS, ZERO, CONSTANTS, LIMIT
    constant LIMITS, LANE + 3, 0x7FFF
    set_lane LIMITS, LANE + 7, temp
    .balign 8
1:  .irp pair, 0, 1, 2, 3, 4, 5, 6, 7
        luv RED + \pair, 8 * \pair, pixels
        .if \pair >= 4
            vlt RED + \pair - 4, RED + \pair - 4, LIMITS
        .endif
    .endr
    vlt RED + 4, RED + 4, LIMITS;   addiu pixels, pixels, 64
    vlt RED + 5, RED + 5, LIMITS;   subu temp, pixels_end, pixels
    .irp pair, 0, 1, 2, 3, 4, 5, 6
        .if \pair < 2
            vlt RED + \pair + 6, RED + \pair + 6, LIMITS
        .endif
        suv RED + \pair, 8 * \pair - 64, pixels
    .endr
    bgtz temp, 1b
    suv RED + 7, -8, pixels
    jr $31
    nop
