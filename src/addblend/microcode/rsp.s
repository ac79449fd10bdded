# What both programs start with: the registers, and the macros that every kernel uses.
#
# A program is code and a table of constants. scripts/microcode assembles both into ../kernel_words.h, which the host
# and the console run. The code can be loaded at any multiple of 8. A kernel takes the arguments that ../kernels.h
# describes in a0 to a3, and in s0 the address of its workspace in DMEM, which is aligned to 16 and starts with the
# constants. It leaves those and gp alone, and returns to ra with no DMA under way.
#
# The inner loops are ordered for the pipeline. A vector and a scalar instruction issue together, and are then written
# on one line. A vector result can be read four cycles later, and a store two cycles after a load stalls.

.set noreorder
.set noat
.set nomacro

.include "opcodes.s"

scalar DMA_DMEM, 0
scalar DMA_RDRAM, 1
scalar DMA_READ, 2 # writing skip << 20 | rows - 1 << 12 | bytes - 1 starts a transfer
scalar DMA_WRITE, 3
scalar DMA_FULL, 5 # one transfer runs, and one waits
scalar DMA_BUSY, 6

scalar temp, 1
scalar return, 3 # the kernel's own return address
scalar dmem, 16  # the workspace

ZERO = 0
UNUSED = 1 # takes the results that only the accumulator or the flags need

# Also clears the carry, which vadd, vsub and the comparisons would read.
.macro set_zero
    vxor ZERO, ZERO, ZERO
    vaddc ZERO, ZERO, ZERO
.endm

.macro wait_while flag
9:  mfc0 temp, \flag
    bnez temp, 9b
    nop
.endm

.macro swap a, b
    move temp, \a
    move \a, \b
    move \b, temp
.endm

# Gives `name` the offset in the workspace of the constants that follow.
.macro constants name
    .align 0 # or the assembler may pad, and cannot tell the offset yet
    \name = . - constants_start
.endm

# Gives `name` the offset of the workspace's next free bytes.
.macro reserve name, size
    \name = reserved
    reserved = reserved + \size
.endm

.data
constants_start:
.text
code_start:
