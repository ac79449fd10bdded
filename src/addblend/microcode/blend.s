# Combines GLOW with SCENE into RESULT, on packed pixels, and moves `scene` to the next row. The scene's alpha bit
# stays, since GLOW's is 0.
#
# Meanwhile it stores the last call's RESULT in the row above, and loads SCENE for the next call.

MODE_SUBTRACT = 1 # as addblend_mode_t
MODE_AVERAGE = 3

.macro store_result index
    sqv RESULT + \index, 16 * \index - 64, scene
.endm

.macro load_scene index
    lqv SCENE + \index, 16 * \index + 64, scene
.endm

# SUM is the plain 16-bit sum, and RESULT is all ones where red carried out of it.
.macro start_sum glow
    each vxor, WORK, SCENE, \glow, store_result
    .irp index, 0, 1, 2, 3
        vaddc SUM + \index, SCENE + \index, \glow + \index
        vsub RESULT + \index, ZERO, ZERO
    .endr
.endm

blend_row:
    bnez mode, other_modes
    addiu temp, mode, -MODE_SUBTRACT
add_row:
    start_sum GLOW
saturate_row:
    # Without the low bits that were added there, the bit above blue and the bit above green are those channels' carries.
    each_by vand, WORK, WORK, CARRY_BITS
    each vsubc, WORK, SUM, WORK, load_scene
    each_by vand, WORK, WORK, CARRY_BITS
    addiu scene, scene, 64
    each vsubc, SUM, SUM, WORK
    # A carry times 31/32 fills the channel that it came from.
    .irp index, 0, 1, 2, 3
        vmudl UNUSED, WORK + \index, CONSTANTS, RED_BITS
        vmadn WORK + \index, RESULT + \index, CONSTANTS, RED_ONE
    .endr
    beqz temp, 1f
    nop
    each vor, RESULT, SUM, WORK
    jr $31
    nop
1:  each vnor, RESULT, SUM, WORK
    jr $31
    nop

other_modes:
    bnez temp, 1f
    addiu dma_shape, mode, -MODE_AVERAGE
    # scene - glow is the complement of the scene's complement plus glow.
    each vnor, SCENE, SCENE, SCENE
    b add_row
    nop

1:  beqz dma_shape, average_row
    nop
    each_by vmudl, SUM, GLOW, QUARTER
    each_by vand, SUM, SUM, LOWER_THREE
    start_sum SUM
    b saturate_row
    nop

average_row:
    # Where the glow is black, the scene is averaged with itself. vaddc clears the flag that would mislead veq.
    vaddc UNUSED, ZERO, ZERO
    .irp index, 0, 1, 2, 3
        veq UNUSED, GLOW + \index, ZERO;                store_result \index
        vmrg SUM + \index, SCENE + \index, GLOW + \index
    .endr
    half_difference SCENE, SUM
    constant UNUSED, LANE, 1
    .irp index, 0, 1, 2, 3
        vor SUM + \index, SUM + \index, UNUSED, LANE
    .endr
    each vand, SUM, SUM, SCENE, load_scene
    each vaddc, RESULT, SUM, WORK
    jr $31
    addiu scene, scene, 64
