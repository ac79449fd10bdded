# The convert and clamp kernels: a rectangle flows through DMEM in chunks of whole rows, each changed in place.
#
# While one chunk is worked on, DMA writes the one before it and then reads the next into the same buffer.

STREAM_BUFFER = 32 + 384 * 4 # convert_pixels spoils the 32 bytes before its pixels

scalar source, 4 # in RDRAM. DMA ignores the top byte of an address.
scalar target, 5
scalar strides, 6
scalar size, 7
scalar pixels, 8
scalar pixels_end, 9
scalar this, 17  # the buffer that is being worked on
scalar other, 18 # the buffer that DMA is emptying and filling
scalar chunks, 19
scalar chunk_bytes, 20
scalar rows_log2, 21
scalar read_shape, 22
scalar write_shape, 23
scalar source_step, 24
scalar target_step, 25
scalar clamping, 26 # -1 or 0
scalar row_bytes, 27

# From a stride in `step`: a chunk's DMA length, and its distance from the next chunk.
.macro plan_transfer shape, step
    subu \shape, \step, row_bytes
    sll \shape, \shape, 20
    addu \shape, \shape, row_bytes
    addu \shape, \shape, temp
    sllv \step, \step, rows_log2
.endm

.macro start_transfer direction, buffer, address, shape, step
    mtc0 \buffer, DMA_DMEM
    mtc0 \address, DMA_RDRAM
    addu \address, \address, \step
    mtc0 \shape, \direction
.endm

.globl addblend_draw_clamp, addblend_draw_convert
addblend_draw_clamp:
    move return, $31
    bal prepare_clamp
    addiu clamping, $0, -1
    b 1f
    nop
addblend_draw_convert:
    move return, $31
    bal prepare_convert
    move clamping, $0
1:  srl rows_log2, target, 24
    andi rows_log2, rows_log2, 7

    ori temp, $0, 1 << 12
    sllv temp, temp, rows_log2
    addiu temp, temp, -(1 << 12) - 1
    srl row_bytes, size, 16
    sll row_bytes, row_bytes, 2
    sllv chunk_bytes, row_bytes, rows_log2
    srl source_step, strides, 16
    plan_transfer read_shape, source_step
    bnez clamping, 1f
    andi target_step, strides, 0xFFFF
    srl row_bytes, row_bytes, 1
    addiu chunk_bytes, chunk_bytes, 255
    andi chunk_bytes, chunk_bytes, 0xFF00
1:  plan_transfer write_shape, target_step
    andi chunks, size, 0xFFFF
    srlv chunks, chunks, rows_log2

    addiu this, dmem, CONSTANTS_SIZE + 32
    addiu other, this, STREAM_BUFFER
    start_transfer DMA_READ, this, source, read_shape, source_step
    wait_while DMA_BUSY

next_chunk:
    # Once the last chunk's write has left the queue, this chunk's read, which came before it, is complete.
    mfc0 temp, DMA_FULL
    move pixels, this
    addu pixels_end, this, chunk_bytes
    bnez temp, next_chunk
    nop
    addiu chunks, chunks, -1
    beqz chunks, 1f
    nop
    start_transfer DMA_READ, other, source, read_shape, source_step
1:  bgezal clamping, convert_pixels
    nop
    bltzal clamping, clamp_pixels
    nop
    wait_while DMA_FULL
    start_transfer DMA_WRITE, this, target, write_shape, target_step
    move temp, this
    move this, other
    bnez chunks, next_chunk
    move other, temp

    wait_while DMA_BUSY
    jr return
    nop
