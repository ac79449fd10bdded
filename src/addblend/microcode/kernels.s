# addblend's RSP kernels. scripts/microcode assembles them into ../kernel_words.h, which host and console both run.
#
# A kernel takes the arguments that ../kernels.h describes in a0 to a3, and 3,456 bytes of DMEM at s0, aligned to 16.
# It can be loaded at any multiple of 8, leaves gp alone, and returns to ra with no DMA under way.
#
# The order of instructions follows the pipeline: a scalar and a vector instruction issue together, a vector result
# can be read four cycles later, and a store two cycles after a load stalls.

.set noreorder
.set noat
.set nomacro
.include "opcodes.s"

scalar temp, 1
scalar return, 3
scalar source, 4  # in RDRAM. DMA ignores the top byte of an address.
scalar target, 5
scalar strides, 6
scalar size, 7
scalar pixels, 8
scalar pixels_end, 9
scalar dmem, 16
scalar this, 17   # the buffer that is being worked on
scalar other, 18  # the buffer that DMA is emptying and filling

ZERO = 0
CONSTANTS = 1
LIMIT = LANE + 0        # 31, as luv, lhv and lfv load it
HALF = LANE + 1
QUARTER = LANE + 2
UPPER_BITS = LANE + 3   # of each channel of a pixel
LOWER_THREE = LANE + 4  # bits of each channel
CARRY_BITS = LANE + 5   # where blue and green carry to
RED_BITS = LANE + 6
RED_ONE = LANE + 7
ALPHA = 2               # twice the alpha bit that convert_pixels writes
RED_WEIGHT = 3          # these move a loaded channel to its place in a 16-bit pixel
GREEN_WEIGHT = 4
BLUE_WEIGHT = 5
UNUSED = 6              # takes the results that only the accumulator needs

.macro wait_while flag
9:  mfc0 temp, \flag
    bnez temp, 9b
    nop
.endm

.macro swap_buffers
    move temp, this
    move this, other
    move other, temp
.endm

.macro constant vd, lanes, value
    ori temp, $0, \value
    set_lane \vd, \lanes, temp
.endm

.text
.include "stream.s"
.include "pixels.s"
.include "composite.s"
.include "scale.s"
.include "blend.s"

load_constants:
    vxor ZERO, ZERO, ZERO
    constant UNUSED, LANE + 0, 16
    constant UNUSED, LANE + 1, 0x0400
    constant CONSTANTS, HALF, 0x8000
    vor RED_WEIGHT, ZERO, UNUSED, LANE + 0
    vor BLUE_WEIGHT, ZERO, UNUSED, LANE + 1
    vor GREEN_WEIGHT, ZERO, CONSTANTS, HALF
    constant CONSTANTS, LIMIT, 31 << 7
    constant CONSTANTS, QUARTER, 0x4000
    constant CONSTANTS, UPPER_BITS, 0xF7BC
    constant CONSTANTS, LOWER_THREE, 0x39CE
    constant CONSTANTS, CARRY_BITS, 0x0840
    constant CONSTANTS, RED_BITS, 0xF800
    constant CONSTANTS, RED_ONE, 0x0800
    vxor ALPHA, ALPHA, ALPHA
wait_for_dma:
    wait_while DMA_BUSY
    jr $31
    nop
