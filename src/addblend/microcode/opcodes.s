# The RSP's coprocessors, for an assembler that knows only MIPS.

# A scalar register's name. Vector loads and stores need its number too.
.macro scalar name, number
    \name = $\number
    number_of_\name = \number
.endm

# Which lanes of a vector instruction's last operand each of the eight lanes sees.
EVEN = 2   # 0 0 2 2 4 4 6 6
ODD = 3    # 1 1 3 3 5 5 7 7
FOURTH = 4 # plus n: n n n n n+4 n+4 n+4 n+4
LANE = 8   # plus n: lane n in all

# Vector registers are plain numbers, so that a macro can count through them.
.macro vector_operation name, function
    .macro \name vd, vs, vt, lanes=0
        .word 0x4A000000 | (\lanes) << 21 | (\vt) << 16 | (\vs) << 11 | (\vd) << 6 | \function
    .endm
.endm

vector_operation vmudl, 0x04 # accumulator = vs * vt >> 16
vector_operation vmudn, 0x06 # accumulator = vs * vt
vector_operation vmadl, 0x0C # accumulator += vs * vt >> 16
vector_operation vmadn, 0x0E # accumulator += vs * vt
vector_operation vsub, 0x11  # vs - vt - carry
vector_operation vaddc, 0x14 # wraps, and sets the carry
vector_operation vsubc, 0x15 # and also flags the lanes that differ
vector_operation vlt, 0x20   # the signed minimum
vector_operation veq, 0x21
vector_operation vmrg, 0x27  # vs where the last comparison held, vt elsewhere
vector_operation vand, 0x28
vector_operation vor, 0x2A
vector_operation vnor, 0x2B
vector_operation vxor, 0x2C

# `offset` is in bytes, and `byte` is where in the register to start.
.macro vector_transfer name, opcode, kind, unit
    .macro \name vt, offset, base, byte=0
        .if (\offset) % \unit || (\offset) / \unit < -64 || (\offset) / \unit > 63
            .error "the offset cannot be encoded"
        .endif
        .word \opcode << 26 | number_of_\base << 21 | (\vt) << 16 | \kind << 11 | \byte << 7 | ((\offset) / \unit & 127)
    .endm
.endm

vector_transfer ldv, 0x32, 3, 8  # 8 bytes, at any address
vector_transfer lqv, 0x32, 4, 16 # 16 aligned bytes
vector_transfer luv, 0x32, 7, 8  # 8 bytes, one to a lane, times 128
vector_transfer lhv, 0x32, 8, 16 # every second byte, likewise
vector_transfer lfv, 0x32, 9, 16 # every fourth byte, likewise, into half of the lanes
vector_transfer sqv, 0x3A, 4, 16
vector_transfer suv, 0x3A, 7, 8

.macro set_lane vd, lanes, from
    .word 0x48800000 | number_of_\from << 16 | (\vd) << 11 | (\lanes - LANE) << 8
.endm

.macro read_carries to
    cfc2 \to, $0
.endm

scalar DMA_DMEM, 0
scalar DMA_RDRAM, 1
scalar DMA_READ, 2 # writing skip << 20 | rows - 1 << 12 | bytes - 1 starts a transfer
scalar DMA_WRITE, 3
scalar DMA_FULL, 5 # one transfer runs, and one waits
scalar DMA_BUSY, 6
