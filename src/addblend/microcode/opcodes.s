# The RSP's vector instructions, for an assembler that knows only MIPS.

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

# Products go to the 48-bit accumulator: vmu* sets it, and vma* adds to it. Every other operation spoils it.
vector_operation vmulf, 0x00 # 2 * vs * vt + 0x8000; gives bits 16 to 31, saturated
vector_operation vmacf, 0x08 # 2 * vs * vt; gives the same
vector_operation vmacu, 0x09 # as vmacf, but a negative sum gives 0
vector_operation vmudl, 0x04 # vs * vt >> 16, both unsigned; gives bits 0 to 15
vector_operation vmadl, 0x0C
vector_operation vmudm, 0x05 # vs * unsigned vt; gives bits 16 to 31, saturated
vector_operation vmadm, 0x0D
vector_operation vmudn, 0x06 # unsigned vs * vt; gives bits 0 to 15
vector_operation vmadn, 0x0E
vector_operation vmudh, 0x07 # vs * vt << 16; gives bits 16 to 31, saturated
vector_operation vmadh, 0x0F
vector_operation vsar, 0x1D  # reads a third of the accumulator
vector_operation vadd, 0x10  # saturates, and adds the carry that vaddc left
vector_operation vsub, 0x11
vector_operation vabs, 0x13  # vt * the sign of vs
vector_operation vaddc, 0x14
vector_operation vsubc, 0x15
vector_operation vlt, 0x20   # the signed minimum. A comparison also sets a bit of VCC for each lane where it holds.
vector_operation vne, 0x22
vector_operation vge, 0x23   # the signed maximum
vector_operation vmrg, 0x27  # vs where the last comparison held, vt elsewhere
vector_operation vand, 0x28
vector_operation vor, 0x2A
vector_operation vxor, 0x2C
vector_operation vrcp, 0x30  # lane vs of vd becomes the low half of 2^31 / one lane of vt
vector_operation vrcph, 0x32 # and its high half

# The accumulator's bits 32 to 47, and 16 to 31: the whole and the fraction of what vmudh and vmadh have summed.
.macro read_sum whole, fraction
    vsar \whole, 0, 0, LANE + 0
    vsar \fraction, 0, 0, LANE + 1
.endm

# `offset` is in bytes, and `byte` is where in the register to start.
.macro vector_transfer name, opcode, kind, unit
    .macro \name vt, offset, base, byte=0
        .if (\offset) % \unit || (\offset) / \unit < -64 || (\offset) / \unit > 63
            .error "the offset cannot be encoded"
        .endif
        .word \opcode << 26 | number_of_\base << 21 | (\vt) << 16 | \kind << 11 | (\byte) << 7 | ((\offset) / \unit & 127)
    .endm
.endm

vector_transfer llv, 0x32, 2, 4  # 4 bytes
vector_transfer lqv, 0x32, 4, 16 # 16 aligned bytes
vector_transfer luv, 0x32, 7, 8  # 8 bytes, one to a lane, times 128
vector_transfer lhv, 0x32, 8, 16 # every second byte, likewise
vector_transfer lfv, 0x32, 9, 16 # every fourth byte, likewise, into half of the lanes
vector_transfer ltv, 0x32, 11, 16 # 16 aligned bytes, one lane to each of eight registers
vector_transfer sqv, 0x3A, 4, 16
vector_transfer suv, 0x3A, 7, 8

.macro set_lane vd, lanes, from
    .word 0x48800000 | number_of_\from << 16 | (\vd) << 11 | (\lanes - LANE) << 8
.endm

.macro read_comparison to
    cfc2 \to, $1
.endm
