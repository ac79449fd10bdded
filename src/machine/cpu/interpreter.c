// The VR4300's instructions. The loop walks decoded instructions by pointer, keeps its state in host registers, and
// looks at the clock only at branches.
#include "base/bits.h"
#include "machine/machine.h"

#define INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

typedef struct {
    machine *m;
    uint8_t *bytes, *hidden;
    const instruction *at, *next;
    const instruction *delay_slot; // of the last branch
    int64_t budget;                // ticks until the deadline
    uint32_t base;                 // the address for which the first decoded instruction stands
    uint32_t reach;                // how many bytes from there are RDRAM
    uint32_t far_address;
    uint8_t right_to_write;
} cursor;

static const instruction far_landing[2] = {{.operation = OP_FAR}, {.operation = OP_FAR}};

INLINE uint32_t address_of(const cursor *c, const instruction *in) {
    return c->base + (uint32_t)(in - decoded_rdram(c->m)) * 4;
}

INLINE void enter(cursor *c, uint32_t pc) {
    bool in_rdram = c->m->page_rights[pc >> PAGE_BITS] && pc % 4 == 0;
    uint32_t index = in_rdram ? pc % RDRAM_SIZE / 4 : CODE_ELSEWHERE;
    c->base = pc - index * 4;
    c->reach = in_rdram ? RDRAM_SIZE : 0;
    c->at = decoded_rdram(c->m) + index;
    c->next = c->at + 1;
    c->delay_slot = NULL;
}

// Tells the rest of the machine where and when the CPU is.
INLINE machine *publish(const cursor *c) {
    c->m->cpu.pc = address_of(c, c->at);
    c->m->in_delay_slot = c->at == c->delay_slot;
    c->m->now = c->m->deadline - c->budget;
    return c->m;
}

// Carries on after a call into the machine, which may have moved the deadline or raised an interrupt.
INLINE bool resume(cursor *c, bool completed) {
    c->budget = (int64_t)(c->m->deadline - c->m->now);
    return completed;
}

INLINE bool check(const cursor *c, cpu_exception exception) {
    return LIKELY(exception == EXCEPTION_NONE) || glow64_cop0_raise(publish(c), exception);
}

INLINE bool fpu_usable(const cursor *c) {
    return check(c, c->m->cpu.cop0[COP0_STATUS] & STATUS_FPU_USABLE ? EXCEPTION_NONE : EXCEPTION_FPU_UNUSABLE);
}

// Memory

INLINE bool is_direct(const cursor *c, uint64_t address, unsigned size, uint8_t right) {
    return LIKELY(c->m->page_rights[(uint32_t)address >> PAGE_BITS] & right && address % size == 0);
}

INLINE bool read_memory(cursor *c, uint64_t address, unsigned size, uint64_t *value) {
    if (!is_direct(c, address, size, PAGE_READABLE)) {
        uint64_t loaded = 0;
        bool completed = resume(c, glow64_memory_load(publish(c), address, size, &loaded));
        *value = loaded;
        return completed;
    }
    const uint8_t *from = c->bytes + address % RDRAM_SIZE;
    *value = size == 1 ? *from : size == 2 ? load_be16(from) : size == 4 ? load_be32(from) : load_be64(from);
    return true;
}

INLINE bool load(cursor *c, unsigned to, uint64_t address, unsigned size, bool is_signed) {
    uint64_t value;
    if (!read_memory(c, address, size, &value)) return false;
    unsigned spare = 64 - 8 * size;
    c->m->cpu.gpr[to] = is_signed ? (uint64_t)((int64_t)(value << spare) >> spare) : value;
    return true;
}

INLINE bool store(cursor *c, uint64_t address, unsigned size, uint64_t value) {
    if (!is_direct(c, address, size, c->right_to_write))
        return resume(c, glow64_memory_store(publish(c), address, size, value));
    uint32_t offset = address % RDRAM_SIZE;
    uint64_t swapped = __builtin_bswap64(value << (64 - 8 * size));
    memcpy(c->bytes + offset, &swapped, size);
    if (size == 1) {
        c->hidden[offset / 2] = (c->bytes[offset | 1] & 1) * 3;
    } else {
        // Gathers the lowest bit of each 16-bit word into a byte of its own.
        uint64_t low_bits = swapped >> 8 & 0x0001000100010001;
        low_bits |= low_bits >> 8;
        uint32_t hidden = (uint32_t)((low_bits & 0xFFFF) | (low_bits >> 16 & 0xFFFF0000)) * 3;
        memcpy(c->hidden + offset / 2, &hidden, size / 2);
    }
    return true;
}

// `lwl` and its kin fill a register's left end from the address onwards, or its right end up to the address.
INLINE bool load_part(cursor *c, instruction in, uint64_t address, unsigned size, bool left) {
    uint64_t value, *gpr = c->m->cpu.gpr;
    if (!read_memory(c, address - address % size, size, &value)) return false;
    uint64_t all = UINT64_MAX >> (64 - 8 * size);
    unsigned shift = 8 * (left ? address % size : size - 1 - address % size);
    value = left ? value << shift | (gpr[in.t] & ~(all << shift)) : value >> shift | (gpr[in.t] & ~(all >> shift));
    gpr[in.to] = size == 4 && (left || shift == 0) ? extend_word(value) : value;
    return true;
}

INLINE bool store_part(cursor *c, uint64_t address, unsigned size, uint64_t value, bool left) {
    unsigned skew = address % size, count = left ? size - skew : skew + 1;
    uint64_t start = left ? address : address - skew;
    if (count == size) return store(c, start, size, value);
    return resume(c, glow64_memory_store_part(publish(c), start, count, left ? value >> 8 * skew : value));
}

INLINE bool load_fpu(cursor *c, unsigned to, uint64_t address, unsigned size) {
    uint64_t value;
    if (!fpu_usable(c) || !read_memory(c, address, size, &value)) return false;
    fpu_write(&c->m->cpu, to, size, value);
    return true;
}

// `ll`, `lld`, `sc` and `scd`. With one processor, only `eret` breaks the link.
static bool run_linked(machine *m, instruction in) {
    uint64_t *gpr = m->cpu.gpr, address = gpr[in.s] + (int16_t)in.operand, value = 0;
    unsigned size = bit_field(in.operand, 28, 1) ? 8 : 4;
    if (only_looking_ahead(m)) return false;
    if (bit_field(in.operand, 29, 1)) {
        if (m->linked && !glow64_memory_store(m, address, size, gpr[in.t])) return false;
        gpr[in.to] = m->linked;
    } else {
        if (!glow64_memory_load(m, address, size, &value)) return false;
        gpr[in.to] = size == 4 ? extend_word(value) : value;
        m->linked = true;
        m->cpu.cop0[COP0_LINKED_ADDRESS] = (address & PHYSICAL_MASK) >> 4;
    }
    return true;
}

// Arithmetic

// The additions and subtractions that trap on overflow.
INLINE bool add_checked(const cursor *c, unsigned to, __int128 left, __int128 right, unsigned size) {
    __int128 sum = left + right;
    if (sum != (size == 4 ? (int32_t)sum : (int64_t)sum)) return check(c, EXCEPTION_OVERFLOW);
    c->m->cpu.gpr[to] = (uint64_t)sum;
    return true;
}

INLINE void set_words(cpu_registers *cpu, uint64_t hi, uint64_t lo) {
    cpu->hi = extend_word(hi);
    cpu->lo = extend_word(lo);
}

INLINE void set_product(cpu_registers *cpu, uint64_t product) { set_words(cpu, product >> 32, product); }

INLINE void set_wide_product(cpu_registers *cpu, unsigned __int128 product) {
    cpu->hi = (uint64_t)(product >> 64);
    cpu->lo = (uint64_t)product;
}

// Division never traps. By zero, it leaves what the hardware's shifts and subtractions happen to.
static void divide_unsigned(cpu_registers *cpu, uint64_t dividend, uint64_t divisor) {
    cpu->lo = divisor ? dividend / divisor : UINT64_MAX;
    cpu->hi = divisor ? dividend % divisor : dividend;
}

static void divide(cpu_registers *cpu, int64_t dividend, int64_t divisor) {
    divide_unsigned(cpu, dividend < 0 ? -(uint64_t)dividend : (uint64_t)dividend,
                    divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor);
    if ((dividend < 0) != (divisor < 0)) cpu->lo = -cpu->lo;
    if (dividend < 0) cpu->hi = -cpu->hi;
}

static cpu_exception trap(unsigned condition, uint64_t left, uint64_t right) {
    enum { UNSIGNED = 1, NEGATED = 2, EQUALITY = 4 };
    bool holds = condition & EQUALITY   ? left == right
                 : condition & UNSIGNED ? left >= right
                                        : (int64_t)left >= (int64_t)right;
    return holds != !!(condition & NEGATED) ? EXCEPTION_TRAP : EXCEPTION_NONE;
}

// Branches. Each leaves the cursor on its delay slot, or after it if that is annulled.

INLINE void branch(cursor *c, const instruction *in, bool taken, bool likely) {
    if (taken)
        c->next = c->at + in->operand;
    else
        c->next = c->at + 2;
    c->delay_slot = ++c->at;
    if (likely && !taken) c->at = c->next++;
}

INLINE void link_return(const cursor *c, const instruction *in) {
    c->m->cpu.gpr[in->to] = extend_word(address_of(c, c->at) + 8);
}

INLINE void jump(cursor *c, const instruction *in, uint32_t address) {
    link_return(c, in);
    uint32_t offset = address - c->base;
    c->delay_slot = ++c->at;
    if (LIKELY(offset < c->reach && offset % 4 == 0)) {
        c->next = decoded_rdram(c->m) + offset / 4;
    } else {
        c->far_address = address;
        c->next = far_landing;
    }
}

INLINE void branch_on_flags(cursor *c, const instruction *in, bool condition) {
    branch(c, in, condition == (in->t & BRANCH_IF_TRUE), in->t & BRANCH_LIKELY);
}

INLINE void branch_on_sign(cursor *c, const instruction *in, uint64_t value) {
    link_return(c, in);
    branch_on_flags(c, in, (int64_t)value >= 0);
}

// Decodes the instruction at the cursor into `spare`, and keeps it if it is in RDRAM.
INLINE bool decode(cursor *c, instruction *spare) {
    instruction *code = decoded_rdram(c->m);
    size_t index = c->at - code;
    if (index >= CODE_WORDS && !(index == CODE_ELSEWHERE + 1 && c->at == c->delay_slot)) {
        enter(c, address_of(c, c->at));
        index = c->at - code;
    }
    uint32_t word;
    if (!resume(c, glow64_memory_fetch(publish(c), &word))) return false;
    *spare = glow64_cpu_decode(word);
    if (index < CODE_WORDS) glow64_memory_keep_code(c->m, index, *spare);
    return true;
}

// An interrupt that an instruction unmasks comes before the next one, which might mask it again.
INLINE bool run_cop0(cursor *c, uint32_t word) {
    if (!resume(c, glow64_cop0_run(publish(c), word))) return false;
    if (!interrupt_pending(&c->m->cpu)) return true;
    c->m->cpu.pc = c->next == far_landing ? c->far_address : address_of(c, c->next);
    return false;
}

#define TO cpu->gpr[in->to]
#define S cpu->gpr[in->s]
#define T cpu->gpr[in->t]
#define IMMEDIATE ((uint64_t)(int64_t)in->operand)
#define ADDRESS (S + IMMEDIATE)
#define ADDRESS_OF_LABEL(name) &&name, // NOLINT(bugprone-macro-parentheses): a label cannot have them
// Each instruction has its own jump to the next, which the host predicts better than one shared `switch`.
#define DISPATCH(instruction)                                                                                          \
    in = (instruction);                                                                                                \
    goto *labels[in->operation]
#define DO(...)                                                                                                        \
    __VA_ARGS__;                                                                                                       \
    c->budget -= 2;                                                                                                    \
    DISPATCH(c->at = c->next++)
// Ends the run if the instruction does not complete.
#define TRY(completed) DO(if (!LIKELY(completed)) return )
// Ends the run before a branch, if the time is up.
#define BRANCH(...)                                                                                                    \
    if (!LIKELY(c->budget > 0)) goto time_is_up;                                                                       \
    __VA_ARGS__;                                                                                                       \
    c->budget -= 2;                                                                                                    \
    DISPATCH(c->at)

// clang-format off
void glow64_cpu_run(machine *m) {
    static const void *const labels[] = {OPERATIONS(ADDRESS_OF_LABEL)};
    cpu_registers *cpu = &m->cpu;
    cursor state = {.m = m,
                    .bytes = m->rdram->bytes,
                    .hidden = m->rdram->hidden,
                    .budget = (int64_t)(m->deadline - m->now),
                    .right_to_write = m->ahead.active ? 0 : PAGE_WRITABLE};
    cursor *c = &state;
    instruction spare;
    const instruction *in;
    enter(c, cpu->pc);
    DISPATCH(c->at);

    UNDECODED:
        if (!decode(c, &spare)) return;
        DISPATCH(&spare);
    FAR:
        enter(c, c->far_address);
        DISPATCH(c->at);

    NOP:     DO();
    RESERVED: TRY(check(c, EXCEPTION_RESERVED));
    SYSCALL: TRY(check(c, EXCEPTION_SYSCALL));
    BREAK:   TRY(check(c, EXCEPTION_BREAK));
    TRAP:    TRY(check(c, trap(in->operand, S, T)));
    TRAP_IMMEDIATE: TRY(check(c, trap(in->t, S, IMMEDIATE)));
    COP0:    TRY(run_cop0(c, in->operand));

    ADDI:    TRY(add_checked(c, in->to, (int32_t)S, in->operand, 4));
    ADD:     TRY(add_checked(c, in->to, (int32_t)S, (int32_t)T, 4));
    SUB:     TRY(add_checked(c, in->to, (int32_t)S, -(int64_t)(int32_t)T, 4));
    DADDI:   TRY(add_checked(c, in->to, (int64_t)S, in->operand, 8));
    DADD:    TRY(add_checked(c, in->to, (int64_t)S, (int64_t)T, 8));
    DSUB:    TRY(add_checked(c, in->to, (int64_t)S, -(__int128)(int64_t)T, 8));
    ADDIU:   DO(TO = extend_word(S + IMMEDIATE));
    ADDU:    DO(TO = extend_word(S + T));
    SUBU:    DO(TO = extend_word(S - T));
    DADDIU:  DO(TO = S + IMMEDIATE);
    DADDU:   DO(TO = S + T);
    DSUBU:   DO(TO = S - T);
    SLTI:    DO(TO = (int64_t)S < in->operand);
    SLTIU:   DO(TO = S < IMMEDIATE);
    SLT:     DO(TO = (int64_t)S < (int64_t)T);
    SLTU:    DO(TO = S < T);
    ANDI:    DO(TO = S & IMMEDIATE);
    ORI:     DO(TO = S | IMMEDIATE);
    XORI:    DO(TO = S ^ IMMEDIATE);
    LUI:     DO(TO = IMMEDIATE);
    AND:     DO(TO = S & T);
    OR:      DO(TO = S | T);
    XOR:     DO(TO = S ^ T);
    NOR:     DO(TO = ~(S | T));

    // The VR4300's arithmetic word shifts bring in the register's upper half.
    SLL:     DO(TO = extend_word(T << in->operand));
    SRL:     DO(TO = extend_word((uint32_t)T >> in->operand));
    SRA:     DO(TO = extend_word(T >> in->operand));
    SLLV:    DO(TO = extend_word(T << S % 32));
    SRLV:    DO(TO = extend_word((uint32_t)T >> S % 32));
    SRAV:    DO(TO = extend_word(T >> S % 32));
    DSLL:    DO(TO = T << in->operand);
    DSRL:    DO(TO = T >> in->operand);
    DSRA:    DO(TO = (int64_t)T >> in->operand);
    DSLLV:   DO(TO = T << S % 64);
    DSRLV:   DO(TO = T >> S % 64);
    DSRAV:   DO(TO = (int64_t)T >> S % 64);

    MFHI:    DO(TO = cpu->hi);
    MFLO:    DO(TO = cpu->lo);
    MTHI:    DO(cpu->hi = S);
    MTLO:    DO(cpu->lo = S);
    MULT:    DO(set_product(cpu, extend_word(S) * extend_word(T)));
    MULTU:   DO(set_product(cpu, (S & UINT32_MAX) * (T & UINT32_MAX)));
    DMULT:   DO(set_wide_product(cpu, (__int128)(int64_t)S * (int64_t)T));
    DMULTU:  DO(set_wide_product(cpu, (unsigned __int128)S * T));
    DIV:     DO(divide(cpu, (int32_t)S, (int32_t)T), set_words(cpu, cpu->hi, cpu->lo));
    DIVU:    DO(divide_unsigned(cpu, (uint32_t)S, (uint32_t)T), set_words(cpu, cpu->hi, cpu->lo));
    DDIV:    DO(divide(cpu, (int64_t)S, (int64_t)T));
    DDIVU:   DO(divide_unsigned(cpu, S, T));

    LB:      TRY(load(c, in->to, ADDRESS, 1, true));
    LBU:     TRY(load(c, in->to, ADDRESS, 1, false));
    LH:      TRY(load(c, in->to, ADDRESS, 2, true));
    LHU:     TRY(load(c, in->to, ADDRESS, 2, false));
    LW:      TRY(load(c, in->to, ADDRESS, 4, true));
    LWU:     TRY(load(c, in->to, ADDRESS, 4, false));
    LD:      TRY(load(c, in->to, ADDRESS, 8, false));
    LWL:     TRY(load_part(c, *in, ADDRESS, 4, true));
    LWR:     TRY(load_part(c, *in, ADDRESS, 4, false));
    LDL:     TRY(load_part(c, *in, ADDRESS, 8, true));
    LDR:     TRY(load_part(c, *in, ADDRESS, 8, false));
    SB:      TRY(store(c, ADDRESS, 1, T));
    SH:      TRY(store(c, ADDRESS, 2, T));
    SW:      TRY(store(c, ADDRESS, 4, T));
    SD:      TRY(store(c, ADDRESS, 8, T));
    SWL:     TRY(store_part(c, ADDRESS, 4, T, true));
    SWR:     TRY(store_part(c, ADDRESS, 4, T, false));
    SDL:     TRY(store_part(c, ADDRESS, 8, T, true));
    SDR:     TRY(store_part(c, ADDRESS, 8, T, false));
    LINKED:  TRY(resume(c, run_linked(publish(c), *in)));

    LWC1:    TRY(load_fpu(c, in->t, ADDRESS, 4));
    LDC1:    TRY(load_fpu(c, in->t, ADDRESS, 8));
    SWC1:    TRY(fpu_usable(c) && store(c, ADDRESS, 4, fpu_read(cpu, in->t, 4)));
    SDC1:    TRY(fpu_usable(c) && store(c, ADDRESS, 8, fpu_read(cpu, in->t, 8)));
    MFC1:    TRY(fpu_usable(c) && (TO = extend_word(fpu_read(cpu, in->s, 4)), true));
    DMFC1:   TRY(fpu_usable(c) && (TO = fpu_read(cpu, in->s, 8), true));
    CFC1:    TRY(fpu_usable(c) && (TO = glow64_fpu_read_control(cpu, in->s), true));
    MTC1:    TRY(fpu_usable(c) && (fpu_write(cpu, in->s, 4, T), true));
    DMTC1:   TRY(fpu_usable(c) && (fpu_write(cpu, in->s, 8, T), true));
    CTC1:    TRY(fpu_usable(c) && check(c, glow64_fpu_write_control(cpu, in->s, T)));
    FPU:     TRY(fpu_usable(c) && check(c, glow64_fpu_compute(cpu, in->operand)));

    JUMP:    BRANCH(jump(c, in, ((address_of(c, c->at) + 4) & 0xF0000000) | in->operand));
    JUMP_REGISTER: BRANCH(jump(c, in, S));
    BEQ:     BRANCH(branch(c, in, S == T, false));
    BNE:     BRANCH(branch(c, in, S != T, false));
    BLEZ:    BRANCH(branch(c, in, (int64_t)S <= 0, false));
    BGTZ:    BRANCH(branch(c, in, (int64_t)S > 0, false));
    BEQL:    BRANCH(branch(c, in, S == T, true));
    BNEL:    BRANCH(branch(c, in, S != T, true));
    BLEZL:   BRANCH(branch(c, in, (int64_t)S <= 0, true));
    BGTZL:   BRANCH(branch(c, in, (int64_t)S > 0, true));
    BRANCH_ON_SIGN: BRANCH(branch_on_sign(c, in, S));
    BRANCH_ON_FPU:
        if (!fpu_usable(c)) return;
        BRANCH(branch_on_flags(c, in, cpu->fcsr & FCSR_CONDITION));

    time_is_up:
        publish(c);
}
// clang-format on
