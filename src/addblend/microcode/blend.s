# Combines GLOW with SCENE into RESULT, on packed pixels, and moves `scene` to the next row. The scene's alpha bit
# stays, since GLOW's is 0.
#
# Meanwhile it stores the last call's RESULT in the row above, and loads SCENE for the next call.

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

# scene - glow is the complement of the scene's complement plus glow.
subtract_row:
    move temp, $0
    each vnor, SCENE, SCENE, SCENE, , "b 1f"

    .balign 8
add_row:
    ori temp, $0, 1
1:  start_sum GLOW
saturate_row: # and complements it, if temp is 0
    # Without the low bits that were added there, the bit above blue and the bit above green are their carries.
    each_by vand, WORK, WORK, CARRY_BITS
    each vsubc, WORK, SUM, WORK, load_scene
    each_by vand, WORK, WORK, CARRY_BITS
    addiu scene, scene, 64
    each vsubc, SUM, SUM, WORK
    # A carry times 31/32 fills the channel that it came from.
    .irp index, 0, 1, 2, 3
        vmudl UNUSED, WORK + \index, CONSTANTS, RED_BITS
        .if \index == 3
            beqz temp, 1f
        .endif
        vmadn WORK + \index, RESULT + \index, CONSTANTS, RED_ONE
    .endr
    each vor, RESULT, SUM, WORK, , "jr $31"
1:  each vnor, RESULT, SUM, WORK, , "jr $31"

add_quarter_row:
    each_by vmudl, SUM, GLOW, QUARTER
    each_by vand, SUM, SUM, LOWER_THREE
    start_sum SUM
    b saturate_row
    ori temp, $0, 1

average_row:
    # Where the glow is black, the scene is averaged with itself. vaddc clears the flag that would mislead veq.
    vaddc UNUSED, ZERO, ZERO
    .irp index, 0, 1, 2, 3
        veq UNUSED, GLOW + \index, ZERO;    store_result \index
        vmrg SUM + \index, SCENE + \index, GLOW + \index
    .endr
    constant UNUSED, LANE, 1
    half_difference SCENE, SUM
    each vor, SUM, SUM, UNUSED, step=0, lanes=LANE
    each vand, SUM, SUM, SCENE, load_scene
    addiu scene, scene, 64
    each vaddc, RESULT, SUM, WORK, , "jr $31"
