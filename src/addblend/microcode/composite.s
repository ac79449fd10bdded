# The composite kernel: combines a layer with a strip of the scene, at most 32 pixels wide.
#
# A row of the strip fills four vector registers, so the layer's row above stays in registers while the kernel walks
# down. Rows come in chunks, of 8 for a full layer and 16 otherwise, through two buffers:
#
#     | 64 bytes that blending spoils | scene rows, 64 bytes apart | layer rows |

COLOR_MASK = 80 # of four RGBA32 pixels. Before it is smooth_row's copy of a row.
BUFFERS = 96
COMPOSITE_BUFFER = 64 + 16 * 64 + 8 * 72
SPILL = BUFFERS + 64 + 16 * 64 + 4 * 40 # a quarter layer leaves room after its rows

# Four registers each.
SCENE = 8
GLOW = 12   # what is combined with the scene
BELOW = 16  # the layer's next row, at the screen's resolution
RESULT = 20
WORK = 24
SUM = 28

scalar dma_dmem, 8
scalar dma_rdram, 9
scalar dma_rows, 10
scalar dma_bytes, 11  # of a row
scalar dma_pitch, 12  # between rows in DMEM
scalar dma_stride, 13 # between rows in RDRAM
scalar dma_writes, 14
scalar dma_shape, 2
scalar unseen, 10     # the end of the layer's bytes that have not been looked at
scalar last_block, 11
scalar scale_log2, 15
scalar blend, 19      # the address of the mode's routine
scalar rows_left, 20  # that have not been fetched
scalar chunk_log2, 21
scalar scene, 22
scalar scene_end, 23
scalar layer, 24
scalar countdown, 25
scalar layer_pitch, 26
scalar layer_bytes, 27
scalar layer_offset, 29
scalar next_rows, 30
scalar scene_bytes, 7

# One operation on each register of a row. `beside` is a load or store to issue with it, given the register's index.
# `branch` goes before the last, which then fills its delay slot.
.macro each operation, vd, vs, vt, beside, branch, step=1, lanes=0
    .irp index, 0, 1, 2, 3
        .if \index == 3
            \branch
        .endif
        \operation (\vd + \index), (\vs + \index), (\vt + \step * \index), \lanes
        .ifnb \beside
            \beside \index
        .endif
    .endr
.endm

# The same, with one of CONSTANTS as the last operand.
.macro each_by operation, vd, vs, lanes, beside, branch
    each \operation, \vd, \vs, CONSTANTS, \beside, "\branch", 0, \lanes
.endm

.macro move_row operation, row, offset, base
    .irp index, 0, 1, 2, 3
        \operation (\row + \index), (\offset + 16 * \index), \base
    .endr
.endm

.globl addblend_kernel_composite
addblend_kernel_composite:
    move return, $31
    bal load_constants
    srl dma_rows, target, 26
here:
    .irp routine, add_row, subtract_row, add_quarter_row, average_row # as addblend_mode_t
        addiu blend, $31, %lo(\routine - here)
        beqz dma_rows, 1f
        addiu dma_rows, dma_rows, -1
    .endr
1:  addiu temp, $0, -256
    .irp offset, 0, 4, 8, 12
        sw temp, COLOR_MASK + \offset(dmem)
    .endr
    srl scale_log2, target, 24
    andi scale_log2, scale_log2, 3
    andi rows_left, size, 0xFFFF
    srl scene_bytes, size, 16
    sll layer_bytes, scene_bytes, 2
    sll scene_bytes, scene_bytes, 1
    addiu other, dmem, BUFFERS + 64
    addiu this, other, COMPOSITE_BUFFER
    ori layer_pitch, $0, 32 * 4
    ori layer_offset, $0, 8 * 64 + 32
    beqz scale_log2, 1f
    ori chunk_log2, $0, 3

    # A smaller layer is read one pixel further right and one row further down than the strip reaches.
    ori chunk_log2, $0, 4
    ori layer_offset, $0, 16 * 64
    srlv layer_pitch, layer_pitch, scale_log2
    addiu layer_pitch, layer_pitch, 8
    srlv layer_bytes, layer_bytes, scale_log2
    addiu layer_bytes, layer_bytes, 8
    andi layer_bytes, layer_bytes, 0xFFF8
    addu dma_dmem, other, layer_offset
    ori dma_rows, $0, 1
    bal read_layer_rows
    move temp, $0
    bal wait_for_dma
    nop

    # An empty chunk above the strip comes first. It fetches the next, and leaves a smaller layer's first row in BELOW.
1:  andi temp, strides, 0xFFFF
    sllv temp, temp, chunk_log2
    subu target, target, temp
    move next_rows, $0

next_strip_chunk:
    swap_buffers
    move scene, this
    sll scene_end, next_rows, 6
    addu scene_end, scene_end, this
    # The DMA queue will be full for a while, so the layer's next rows are fetched some turns into the chunk.
    srl countdown, next_rows, 3
    negu countdown, countdown
    andi temp, strides, 0xFFFF
    sllv temp, temp, chunk_log2
    bal fetch_scene
    addu dma_rdram, target, temp

    # Much of a sprite's box is black, and such a chunk is left alone. Most others show it by their last pixel.
    subu temp, chunk_log2, scale_log2
    sllv unseen, layer_pitch, temp
    addu layer, this, layer_offset
    addu unseen, unseen, layer
    lw temp, -4(unseen)
    lqv WORK + 0, 0, layer
    lqv WORK + 1, 16, layer
    srl temp, temp, 8
    bnez temp, lit_chunk
    addiu last_block, layer, 64
    vor SUM + 0, WORK + 0, WORK + 1
    vxor SUM + 1, ZERO, ZERO;       lqv WORK + 0, -64, unseen
    vxor SUM + 2, ZERO, ZERO;       lqv WORK + 1, -48, unseen
    vxor SUM + 3, ZERO, ZERO;       lqv WORK + 2, -32, unseen
1:  lqv WORK + 3, -16, unseen
    addiu unseen, unseen, -64
    vor SUM + 0, SUM + 0, WORK + 0; subu temp, unseen, last_block
    vor SUM + 1, SUM + 1, WORK + 1; lqv WORK + 0, -64, unseen
    vor SUM + 2, SUM + 2, WORK + 2; lqv WORK + 1, -48, unseen
    vor SUM + 3, SUM + 3, WORK + 3; bgez temp, 1b
    lqv WORK + 2, -32, unseen
    # Into one register, without the alpha bytes, and with the row above, which a smaller layer's rows fade from.
    vor SUM + 0, SUM + 0, SUM + 1;  lqv WORK + 3, COLOR_MASK, dmem
    vor SUM + 2, SUM + 2, SUM + 3
    vor WORK + 0, BELOW + 0, BELOW + 1
    vor WORK + 1, BELOW + 2, BELOW + 3
    vor SUM + 0, SUM + 0, SUM + 2
    vor WORK + 0, WORK + 0, WORK + 1
    beqz scale_log2, 1f
    vand SUM + 0, SUM + 0, WORK + 3
    vor SUM + 0, SUM + 0, WORK + 0
1:  vsubc UNUSED, SUM + 0, ZERO
    read_carries temp
    bnez temp, lit_chunk
    nop
    bal fetch_layer
    move scene_end, this
    b chunk_done

lit_chunk:
    addiu temp, scale_log2, -1
    move_row lqv, SCENE, 0, scene
    beqz temp, half_rows
    nop
    bgtz temp, quarter_rows
    move pixels, layer

    subu temp, scene, scene_end
    bltzal temp, convert_pixels
    addiu pixels_end, layer, 8 * 32 * 4
    bal fetch_layer
    nop
    lqv GLOW + 0, 0, layer
full_rows:
    lqv GLOW + 1, 16, layer
    lqv GLOW + 2, 32, layer
    lqv GLOW + 3, 48, layer
    jalr blend
    addiu layer, layer, 64
    subu temp, scene_end, scene
    bgtz temp, full_rows
    lqv GLOW + 0, 0, layer

chunk_done:
    move_row sqv, RESULT, -64, scene
    bal wait_for_dma
    subu dma_rows, scene_end, this
    srl dma_rows, dma_rows, 6
    move dma_dmem, this
    move dma_rdram, target
    bal move_scene_rows
    ori dma_writes, $0, 1
    sllv temp, dma_stride, chunk_log2
    bgtz next_rows, next_strip_chunk
    addu target, target, temp

    b wait_for_dma
    move $31, return

# Starts to read the layer's rows for the next chunk.
fetch_layer:
    lui countdown, 0x8000
    addu dma_dmem, other, layer_offset
    negu dma_rows, next_rows
    srav dma_rows, dma_rows, scale_log2
    negu dma_rows, dma_rows
    subu temp, chunk_log2, scale_log2
read_layer_rows: # and moves `source` down by 1 << temp rows
    srl dma_stride, strides, 16
    sllv temp, dma_stride, temp
    move dma_rdram, source
    addu source, source, temp
    move dma_bytes, layer_bytes
    move dma_pitch, layer_pitch
    b move_rows
    move dma_writes, $0

# Starts to read the next chunk of the scene, from dma_rdram.
fetch_scene:
    ori next_rows, $0, 1
    srlv temp, rows_left, chunk_log2
    bnez temp, 1f
    sllv next_rows, next_rows, chunk_log2
    move next_rows, rows_left
1:  subu rows_left, rows_left, next_rows
    move dma_rows, next_rows
    move dma_dmem, other
    move dma_writes, $0
move_scene_rows:
    andi dma_stride, strides, 0xFFFF
    move dma_bytes, scene_bytes
    ori dma_pitch, $0, 64

# DMA leaves no gaps in DMEM, so rows narrower than their pitch take a transfer each.
move_rows:
    beqz dma_rows, 4f
    subu dma_shape, dma_stride, dma_bytes
    sll dma_shape, dma_shape, 20
    addu dma_shape, dma_shape, dma_bytes
    addiu dma_shape, dma_shape, -1
    bne dma_bytes, dma_pitch, 1f
    addiu dma_rows, dma_rows, -1
    sll temp, dma_rows, 12
    addu dma_shape, dma_shape, temp
    move dma_rows, $0
1:  wait_while DMA_FULL
    mtc0 dma_dmem, DMA_DMEM
    mtc0 dma_rdram, DMA_RDRAM
    bnez dma_writes, 2f
    addu dma_dmem, dma_dmem, dma_pitch
    b 3f
    mtc0 dma_shape, DMA_READ
2:  mtc0 dma_shape, DMA_WRITE
3:  addu dma_rdram, dma_rdram, dma_stride
    bnez dma_rows, 1b
    addiu dma_rows, dma_rows, -1
4:  jr $31
    nop
