# Turns the records of particles into RDP commands, eight particles at a time, with one in each lane.
#
#   RECORDS ─transpose─► FIELDS ─► registers ─► TABLE ─transpose─► COMMANDS
#
# A vector of TABLE holds one halfword of the command for all eight particles. The caller has put the records in DMEM.
# A kernel returns with s4 and s3 at the start and the end of the commands, which is how libdragon's RDPQ_Send wants them.

reserved = CONSTANTS_SIZE
.globl addblend_draw_records
reserve FIELDS, 8 * 16
reserve TABLE, 16 * 16 # turned particles need 48 vectors, and take the rest from their records, once those are read
reserve addblend_draw_records, 56 * 16
reserve COMMANDS, 16 + 56 * 32

scalar layout, 5 # the arguments
scalar spans, 6
scalar environment, 7
scalar from, 8
scalar to, 9
scalar pitch, 10
scalar records, 11
scalar table, 12
scalar resume, 13
scalar commands, 14       # of this group's first particle
scalar particle_bytes, 15 # of one particle's commands
scalar commands_end, 19
scalar commands_start, 20

.data
constants NUMBERS_AT
NUMBERS = 2
N_1 = LANE + 0
N_0X4000 = LANE + 1
N_4 = LANE + 2
N_8 = LANE + 3
N_31 = LANE + 4
N_256 = LANE + 5
N_1024 = LANE + 6
N_2048 = LANE + 7
    .hword 1, 0x4000, 4, 8, 31, 256, 1024, 2048
MORE_NUMBERS = 3
N_4096 = LANE + 0
MINUS_8 = LANE + 1
MINUS_32 = LANE + 2
ROW_MASK = LANE + 3
SET_DEPTH = LANE + 4 # the first halfwords of four commands
SET_COLOR = LANE + 5
RECTANGLE = LANE + 6
TRIANGLE = LANE + 7  # textured, with the major edge on the left
    .hword 4096, -8, -32, 0x3FFF, 0xEE00, 0xFA00, 0xE400, 0xCA80
.text

SHEET = 4
FRAME_WIDTH = LANE + 0 # these two in 1/32 of a texel
FRAME_HEIGHT = LANE + 1
S_SPAN = LANE + 2      # these two in texels, from one side of a particle to the other
T_SPAN = LANE + 3
COLUMNS = LANE + 4
PER_COLUMN = LANE + 5  # 32768 / columns, rounded up

RADIUS = 5  # half the particle's side, in 1/32 of a pixel
CENTRE = 6  # two: x and y, likewise
WORK = 8    # eight, which `transpose` spoils
TEXEL = 16  # two: s and t at the centre, in s10.5
STEP = 18   # two: texels for each pixel along s and t, in s5.10
DIVISOR = WORK + 5
INVERSE = WORK + 6 # two: the low and the high half of 2^31 / DIVISOR

.macro store_field register, index
    sqv \register, (16 * (\index)), table
.endm

.macro store_constant number, index
    vor WORK, ZERO, MORE_NUMBERS, \number
    store_field WORK, \index
.endm

# In whole pixels, from 1/32 of one.
.macro round_up vd
    vadd \vd, \vd, NUMBERS, N_31
    vmudm \vd, \vd, NUMBERS, N_2048
.endm

# 32768 * vt / DIVISOR, saturated, after `invert`.
.macro divide vd, vt, lanes=0
    vmudn UNUSED, INVERSE, \vt, \lanes
    vmadh \vd, INVERSE + 1, \vt, \lanes
.endm

invert:
    .irp lane, 0, 1, 2, 3, 4, 5, 6, 7
        vrcp INVERSE, LANE + \lane, DIVISOR, LANE + \lane
        vrcph INVERSE + 1, LANE + \lane, ZERO, LANE + \lane
    .endr
    jr $31
    nop

# Transposes 8 by 8 halfwords. ltv puts a row on a diagonal of eight registers, and sqv turns each register back.
#   Reads:   from, the 128 bytes; to, the first row of the result; pitch, the bytes between its rows
#   Changes: `from` moves on by 128, and `to` by 16
#   Spoils:  WORK
transpose:
    .irp index, 0, 1, 2, 3, 4, 5, 6, 7
        ltv WORK, 16 * \index, from, ((16 - 2 * \index) % 16)
    .endr
    move temp, to
    addiu from, from, 128
    addiu to, to, 16
    .irp index, 0, 1, 2, 3, 4, 5, 6
        sqv WORK + \index, 0, temp, (2 * \index)
        addu temp, temp, pitch
    .endr
    jr $31
    sqv WORK + 7, 0, temp, 14

# Takes the arguments apart, and writes the commands that come first: Sync Pipe, and Set Environment Color.
#   Reads: particle_bytes
start_particles:
    set_zero
    lqv NUMBERS, NUMBERS_AT, dmem
    lqv MORE_NUMBERS, NUMBERS_AT + 16, dmem
    addiu records, dmem, addblend_draw_records
    addiu table, dmem, TABLE
    addiu commands_start, dmem, COMMANDS
    addiu commands, commands_start, 16
    lui temp, 0xE700
    sw temp, 0(commands_start)
    sw $0, 4(commands_start)
    lui temp, 0xFB00
    sw temp, 8(commands_start)
    sw environment, 12(commands_start)

    lui temp, 1
    addiu temp, temp, 1
    addu temp, temp, spans
    sll temp, temp, 5
    sw temp, 0(table)
    sw spans, 4(table)
    sw layout, 8(table)
    sb $0, 8(table)
    lqv SHEET, 0, table

    srl temp, layout, 24 # the count
    set_lane WORK, LANE, temp
    set_lane WORK, LANE + 1, particle_bytes
    vmudn WORK, WORK, WORK, LANE + 1
    sqv WORK, 0, table
    lhu temp, 0(table)
    jr $31
    addu commands_end, commands, temp

# Reads the next eight records. Leaves each particle's Set Primitive Depth and Set Primitive Color in TABLE's first
# eight vectors.
#   Changes: RADIUS, CENTRE, TEXEL, STEP, and `records` moves on
#   Spoils:  WORK, from, to, pitch, resume
load_particles:
    move resume, $31
    move from, records
    addiu to, dmem, FIELDS
    bal transpose
    ori pitch, $0, 16
    move records, from
    lqv CENTRE + 0, FIELDS + 16 * 0, dmem
    lqv CENTRE + 1, FIELDS + 16 * 1, dmem
    lqv RADIUS, FIELDS + 16 * 2, dmem
    lqv WORK + 1, FIELDS + 16 * 4, dmem # red and green
    lqv WORK + 2, FIELDS + 16 * 5, dmem # blue and alpha
    lqv WORK + 3, FIELDS + 16 * 6, dmem # the depth
    lqv TEXEL, FIELDS + 16 * 7, dmem    # the frame
    store_constant SET_DEPTH, 0
    store_field WORK + 3, 2
    store_constant SET_COLOR, 4
    store_field WORK + 1, 6
    store_field WORK + 2, 7
    .irp index, 1, 3, 5
        store_field ZERO, \index
    .endr

    # The frame's row is (frame + 1/2) / columns, rounded down.
    vadd WORK, TEXEL, TEXEL
    vadd DIVISOR, RADIUS, RADIUS
    vor WORK + 2, ZERO, NUMBERS, N_8
    vadd WORK, WORK, NUMBERS, N_1
    vmudl TEXEL + 1, WORK, SHEET, PER_COLUMN
    vmudh WORK, TEXEL + 1, SHEET, COLUMNS
    bal invert
    vsub TEXEL, TEXEL, WORK
    .irp axis, 0, 1
        vmudh UNUSED, TEXEL + \axis, SHEET, FRAME_WIDTH + \axis
        vmadh UNUSED, WORK + 2, SHEET, S_SPAN + \axis # half the span is 8 + 8 times it, in 1/32
        vmadh TEXEL + \axis, WORK + 2, SHEET, S_SPAN + \axis
        divide STEP + \axis, SHEET, S_SPAN + \axis
    .endr
    jr resume
    move pitch, particle_bytes

FIRST = WORK + 1 # two each: the rectangle's first pixel, and the one after its last
END = WORK + 3

# A rectangle's corner, as 12 bits each of x and y in quarters of a pixel, after the bits of `opcode`. `corner` has x in
# quarters already.
.macro store_corner corner, index, opcode, lanes=0
    vmudl WORK + 5, \corner, MORE_NUMBERS, N_4096
    vmudn UNUSED, \corner, MORE_NUMBERS, N_4096
    vmadn WORK + 6, \corner + 1, NUMBERS, N_4
    vor WORK + 5, WORK + 5, \opcode, \lanes
    store_field WORK + 6, \index + 1
    store_field WORK + 5, \index
.endm

# Upright particles: each becomes a Texture Rectangle over the pixels whose top left corner is inside it.
.globl addblend_draw_upright
addblend_draw_upright:
    move return, $31
    bal start_particles
    ori particle_bytes, $0, 32
1:  bal load_particles
    nop
    .irp axis, 0, 1
        vsub FIRST + \axis, CENTRE + \axis, RADIUS
        vadd END + \axis, CENTRE + \axis, RADIUS
        round_up FIRST + \axis
        round_up END + \axis
        vge FIRST + \axis, FIRST + \axis, ZERO
        # The texel there, from its distance to the centre in 1/1024 of a pixel.
        vmudn UNUSED, FIRST + \axis, NUMBERS, N_1024
        vmadn WORK, CENTRE + \axis, MORE_NUMBERS, MINUS_32
        vmulf WORK, WORK, STEP + \axis
        vadd WORK, WORK, TEXEL + \axis
        store_field STEP + \axis, 14 + \axis
        store_field WORK, 12 + \axis
    .endr
    # The right edge stops a quarter short, or the RDP would spend time on one more pixel in each row.
    vmudn END, END, NUMBERS, N_4
    vmudn FIRST, FIRST, NUMBERS, N_4
    vsub END, END, NUMBERS, N_1
    store_corner END, 8, MORE_NUMBERS, RECTANGLE
    store_corner FIRST, 10, ZERO
    move from, table
    bal transpose
    move to, commands
    bal transpose
    addiu commands, commands, 8 * 32
    subu temp, commands_end, commands
    bgtz temp, 1b
    nop
    jr return
    nop
