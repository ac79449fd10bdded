# Turned particles, up to eight. The RDP's "triangle" is the rows between one edge on the left and two on the right,
# which need not meet. So a square is two commands, cut at its left corner:
#
#            top
#           /   `.        The edges that go down to the left have the slope FALLS_LEFT, and the others FALLS_RIGHT.
#          /     right    Each passes through the left or the right corner, so no pixel lies beyond those.
#       left - - -/
#          `.    /
#           bottom

.data
constants SINE_AT
SINE_TERMS = WORK + 7 # sin(x * pi/2) is within 0.0002 of x + x * (first + x^2 * (second + x^2 * third))
SMALLEST = LANE + 3   # sine or cosine of an edge, so that its slope fits s7.8
PER_128 = LANE + 4
    .hword 18698, -21077, 2383, 288, 512, 0, 0, 0
.text

PER_X = 20       # two each, for s and t: texels for each pixel of the layer, in s5.10
PER_Y = 22
FALLS_LEFT = 24  # pixels for each row, in s7.8
FALLS_RIGHT = 25
REACH = 26       # from the centre to a corner, along x or y, in 1/32 of a pixel
TILT = 27        # how far the left corner is below the centre, and the right one above it
FIRST_ROW = 28   # of a command
END_ROW = 29
LEFT_SLOPE = 30
AT_START = 31    # 1 while a plane's start value is computed, then 0

SINE = WORK + 1 # and the cosine after it
COSINE = SINE + 1

.macro both operation, vd, vs, vt, lanes=0, step=1
    .irp index, 0, 1
        \operation (\vd + \index), (\vs + \index), (\vt + \step * \index), \lanes
    .endr
.endm

.globl addblend_draw_turned
addblend_draw_turned:
    move return, $31
    bal start_particles
    ori particle_bytes, $0, 16 + 2 * 96
    bal load_particles
    nop
    move from, table
    bal transpose
    move to, commands

    # Fold each angle into a quarter turn either way, as x from -1 to 1. A cosine is 1 - |angle| in those units.
X = WORK + 3 # two each
SQUARE = WORK + 5
    lqv COSINE, FIELDS + 16 * 3, dmem
    lqv SINE_TERMS, SINE_AT, dmem
    vor WORK, ZERO, NUMBERS, N_0X4000
    vsubc SINE, COSINE, WORK
    vaddc UNUSED, ZERO, ZERO
    both vabs, X, SINE, SINE
    vsub X, WORK, X
    vsub X + 1, WORK, X + 1
    both vadd, X, X, X
    both vmulf, SQUARE, X, X
    both vmulf, SINE, SQUARE, SINE_TERMS, LANE + 2, step=0
    both vadd, SINE, SINE, SINE_TERMS, LANE + 1, step=0
    both vmulf, SINE, SINE, SQUARE
    both vadd, SINE, SINE, SINE_TERMS, LANE + 0, step=0
    both vmulf, SINE, SINE, X
    both vadd, SINE, SINE, X

    # The texture's s runs along (cosine, -sine), and its t along (sine, cosine).
    vsub WORK, ZERO, SINE
    vmulf PER_X + 0, STEP + 0, COSINE
    vmulf PER_X + 1, STEP + 1, SINE
    vmulf PER_Y + 1, STEP + 1, COSINE
    vmulf PER_Y + 0, STEP + 0, WORK

    # Whichever of those two goes down to the right is (ACROSS, DOWN).
ACROSS = WORK + 1
DOWN = WORK + 2
    vxor WORK, SINE, COSINE
    both vabs, X, SINE, SINE
    both vge, X, X, SINE_TERMS, SMALLEST, step=0
    vge UNUSED, WORK, ZERO
    vmrg ACROSS, X, X + 1
    vmrg DOWN, X + 1, X
    both vmudl, X, ACROSS, SINE_TERMS, PER_128, step=0
    vmulf WORK, RADIUS, DOWN
    vmulf TILT, RADIUS, ACROSS
    vadd REACH, TILT, WORK
    vsub TILT, TILT, WORK
    bal invert
    vor DIVISOR, ZERO, DOWN
    divide FALLS_RIGHT, X
    bal invert
    vor DIVISOR, ZERO, ACROSS
    divide WORK, X + 1
    vsub FALLS_LEFT, ZERO, WORK

    vsub FIRST_ROW, CENTRE + 1, REACH
    vadd END_ROW, CENTRE + 1, TILT
    round_up FIRST_ROW
    round_up END_ROW
    bal write_triangle
    vor LEFT_SLOPE, ZERO, FALLS_LEFT
    vor FIRST_ROW, ZERO, END_ROW
    vadd END_ROW, CENTRE + 1, REACH
    round_up END_ROW
    bal write_triangle
    vor LEFT_SLOPE, ZERO, FALLS_RIGHT
    jr return
    nop

CORNER = WORK + 1 # two: x and y
MIDDLE_ROW = WORK + 3
DISTANCE = WORK + 4 # two: along x and y, in s7.8
SUM = WORK + 6      # two: the whole and the fraction of an s15.16

.macro store_row row, index
    vmudn WORK, \row, NUMBERS, N_4
    vand WORK, WORK, MORE_NUMBERS, ROW_MASK
    store_field WORK, \index
.endm

.macro store_sum index
    read_sum SUM, SUM + 1
    store_field SUM, \index
    store_field SUM + 1, \index + 1
.endm

# An edge through CORNER: its slope, and its x on `row`, which stays in SUM.
.macro store_edge index, slope, row
    vmudh UNUSED, \slope, NUMBERS, N_256
    store_sum \index + 2
    vmudn UNUSED, \row, NUMBERS, N_256
    vmadn WORK, CORNER + 1, MORE_NUMBERS, MINUS_8
    vmudh UNUSED, \slope, WORK
    vmadh UNUSED, CORNER, NUMBERS, N_2048
    store_sum \index
.endm

# Writes a textured Triangle for each particle.
#   Reads:   FIRST_ROW, END_ROW, LEFT_SLOPE, and the particle's shape
#   Changes: `to` moves on to the next command
#   Spoils:  WORK, AT_START, from, resume
write_triangle:
    move resume, $31
    store_constant TRIANGLE, 0
    vadd CORNER, CENTRE, REACH
    vsub CORNER + 1, CENTRE + 1, TILT
    vor MIDDLE_ROW, ZERO, CORNER + 1
    round_up MIDDLE_ROW
    vge MIDDLE_ROW, MIDDLE_ROW, FIRST_ROW
    vlt MIDDLE_ROW, MIDDLE_ROW, END_ROW
    store_row END_ROW, 1
    store_row MIDDLE_ROW, 2
    store_row FIRST_ROW, 3
    store_edge 4, FALLS_LEFT, MIDDLE_ROW
    store_edge 12, FALLS_RIGHT, FIRST_ROW
    vsub CORNER, CENTRE, REACH
    vadd CORNER + 1, CENTRE + 1, TILT
    store_edge 8, LEFT_SLOPE, FIRST_ROW

    # The texture's value where the left edge starts...
    vmudl UNUSED, SUM + 1, NUMBERS, N_256
    vmadn UNUSED, SUM, NUMBERS, N_256
    vmadn DISTANCE, CENTRE, MORE_NUMBERS, MINUS_8
    vmudn UNUSED, FIRST_ROW, NUMBERS, N_256
    vmadn DISTANCE + 1, CENTRE + 1, MORE_NUMBERS, MINUS_8
    vor AT_START, ZERO, NUMBERS, N_1
    bal store_texture
    addiu from, table, 16 * 16
    # ...and its change for a pixel to the right, for a row along that edge, and for a row straight down.
    vor DISTANCE, ZERO, NUMBERS, N_256
    vor DISTANCE + 1, ZERO, ZERO
    bal store_texture
    addiu from, table, 16 * 20
    vor DISTANCE, ZERO, LEFT_SLOPE
    vor DISTANCE + 1, ZERO, NUMBERS, N_256
    bal store_texture
    addiu from, table, 16 * 32
    vor DISTANCE, ZERO, ZERO
    bal store_texture
    addiu from, table, 16 * 36

    move from, table
1:  bal transpose
    nop
    addiu temp, table, 16 * 48
    bne from, temp, 1b
    nop
    jr resume
    nop

# Stores how far s and t move over DISTANCE, in s10.21, plus TEXEL if AT_START is 1. The whole parts go to the four
# vectors at `from`, as s, t and two zeros, and the fractions eight vectors later.
#   Changes: AT_START becomes 0
#   Spoils:  SUM, WORK
store_texture:
    .irp axis, 0, 1
        vmudh UNUSED, PER_X + \axis, DISTANCE
        vmadh UNUSED, PER_Y + \axis, DISTANCE + 1
        read_sum SUM, SUM + 1;                      sqv ZERO, (16 * (2 + \axis)), from
        vmudn WORK, SUM + 1, NUMBERS, N_8;          sqv ZERO, (16 * (10 + \axis)), from
        vmadh UNUSED, SUM, NUMBERS, N_8
        vmadh UNUSED, TEXEL + \axis, AT_START
        vsar SUM, 0, 0, LANE + 1;                   sqv WORK, (16 * (8 + \axis)), from
        sqv SUM, (16 * \axis), from
    .endr
    jr $31
    vor AT_START, ZERO, ZERO
