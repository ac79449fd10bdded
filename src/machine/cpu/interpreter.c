// The VR4300's instructions. The loop walks the steps of a block by pointer, keeps its state in host registers, and
// counts time only when it leaves a block.
#include "machine/cpu/fpu.h"
#include "machine/cpu/memory/memory.h"

typedef struct {
    machine *m;
    cpu_step *at;
    int64_t budget;             // the cycles from the block's start to the deadline, less what memory has taken since
    const uint64_t *write_keys; // none while looking ahead, so that every store is noted
} cursor;

// Tells the rest of the machine where and when the CPU is.
INLINE machine *publish(const cursor *c) {
    c->m->cpu.pc = c->at->pc;
    c->m->in_delay_slot = c->at->in_delay_slot;
    c->m->now = c->m->deadline - c->budget + c->at->cycles;
    return c->m;
}

// Carries on after a call into the machine, which may have taken time or moved the deadline.
INLINE bool resume(cursor *c, bool completed) {
    c->budget = (int64_t)(c->m->deadline - c->m->now + c->at->cycles);
    return completed;
}

INLINE bool check(const cursor *c, cpu_exception exception) {
    return LIKELY(exception == EXCEPTION_NONE) || glow64_cop0_raise(publish(c), exception);
}

INLINE uint64_t *destination(const cursor *c) { return &c->m->cpu.gpr[c->at->to]; }

// Memory

// A misaligned address keeps a low bit, and so matches no key.
INLINE bool has_key(const uint64_t *keys, uint64_t address, unsigned alignment) {
    return LIKELY(keys[data_slot_of(address)] == (address & ~(uint64_t)(DATA_LINE_SIZE - alignment)));
}

INLINE loaded read_memory(cursor *c, uint64_t address, unsigned size, unsigned alignment) {
    const data_cache *cache = &c->m->core.data_cache;
    if (!has_key(cache->read_keys, address, alignment)) {
        loaded result = glow64_memory_load(publish(c), address, size, alignment);
        resume(c, true);
        return result;
    }
    const uint8_t *from = cache->bytes + (address & (DATA_CACHE_SIZE - size));
    uint64_t value = size == 1 ? *from : size == 2 ? load_be16(from) : size == 4 ? load_be32(from) : load_be64(from);
    return (loaded){.value = value, .completed = true};
}

typedef enum { ZERO_EXTENDED, SIGN_EXTENDED, INTO_LOW_HALF } widening;

INLINE uint64_t with_low_half(uint64_t whole, uint64_t half) { return whole >> 32 << 32 | (uint32_t)half; }

INLINE bool load(cursor *c, uint64_t address, unsigned size, widening how) {
    loaded result = read_memory(c, address, size, size);
    if (!LIKELY(result.completed)) return false;
    unsigned spare = 64 - 8 * size;
    *destination(c) = how == SIGN_EXTENDED   ? (uint64_t)((int64_t)(result.value << spare) >> spare)
                      : how == INTO_LOW_HALF ? with_low_half(*destination(c), result.value)
                                             : result.value;
    return true;
}

INLINE bool store(cursor *c, uint64_t address, unsigned size, uint64_t value) {
    if (!has_key(c->write_keys, address, size)) return resume(c, glow64_memory_store(publish(c), address, size, value));
    uint8_t *to = c->m->core.data_cache.bytes + address % DATA_CACHE_SIZE;
    if (size == 1) *to = value;
    if (size == 2) store_be16(to, value);
    if (size == 4) store_be32(to, value);
    if (size == 8) store_be64(to, value);
    return true;
}

typedef enum { RIGHT, LEFT } end;

// `lwl` and its kin fill a register's left end from the address onwards, or its right end up to the address.
INLINE bool load_part(cursor *c, uint64_t address, unsigned size, uint64_t old, end which) {
    loaded result = read_memory(c, address, size, 1);
    if (!result.completed) return false;
    uint64_t all = UINT64_MAX >> (64 - 8 * size), value = result.value;
    unsigned skew = in_memory_order(c->m, address, 1) % size, shift = 8 * (which == LEFT ? skew : size - 1 - skew);
    value = which == LEFT ? value << shift | (old & ~(all << shift)) : value >> shift | (old & ~(all >> shift));
    *destination(c) = size == 4 && (which == LEFT || shift == 0) ? extend_word(value) : value;
    return true;
}

INLINE bool store_part(cursor *c, uint64_t address, unsigned size, uint64_t value, end which) {
    if (!has_key(c->write_keys, address, 1))
        return resume(c, glow64_memory_store_part(publish(c), address, size, value, which == LEFT));
    bytes_at part = part_stored(address, size, value, which == LEFT);
    write_bytes(c->m->core.data_cache.bytes, part.address % DATA_CACHE_SIZE, part.size, part.value);
    return true;
}

// With one processor, only `eret` breaks the link between `ll` and `sc`.
INLINE bool load_linked(cursor *c, uint64_t address, unsigned size) {
    if (!load(c, address, size, SIGN_EXTENDED)) return false;
    c->m->cpu.linked = true;
    c->m->cpu.cop0[COP0_LINKED_ADDRESS] = glow64_translate(c->m, address, c->m->core.mode).physical >> 4;
    return true;
}

INLINE bool store_conditional(cursor *c, uint64_t address, unsigned size, uint64_t value) {
    if (c->m->cpu.linked && !store(c, address, size, value)) return false;
    *destination(c) = c->m->cpu.linked;
    return true;
}

// Arithmetic

// The additions and subtractions that trap on overflow.
INLINE bool add_checked(const cursor *c, __int128 left, __int128 right, unsigned size) {
    __int128 sum = left + right;
    if (sum != (size == 4 ? (int32_t)sum : (int64_t)sum)) return check(c, EXCEPTION_OVERFLOW);
    *destination(c) = (uint64_t)sum;
    return true;
}

INLINE void set_words(cpu_registers *cpu, uint64_t hi, uint64_t lo) {
    cpu->gpr[REGISTER_HI] = extend_word(hi);
    cpu->gpr[REGISTER_LO] = extend_word(lo);
}

INLINE void set_product(cpu_registers *cpu, uint64_t product) { set_words(cpu, product >> 32, product); }

INLINE void set_wide_product(cpu_registers *cpu, unsigned __int128 product) {
    cpu->gpr[REGISTER_HI] = (uint64_t)(product >> 64);
    cpu->gpr[REGISTER_LO] = (uint64_t)product;
}

// Division never traps. By zero, it leaves what the hardware's shifts and subtractions happen to.
INLINE void divide_unsigned(cpu_registers *cpu, uint64_t dividend, uint64_t divisor) {
    cpu->gpr[REGISTER_LO] = divisor ? dividend / divisor : UINT64_MAX;
    cpu->gpr[REGISTER_HI] = divisor ? dividend % divisor : dividend;
}

INLINE void divide(cpu_registers *cpu, int64_t dividend, int64_t divisor) {
    divide_unsigned(cpu, dividend < 0 ? -(uint64_t)dividend : (uint64_t)dividend,
                    divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor);
    if ((dividend < 0) != (divisor < 0)) cpu->gpr[REGISTER_LO] = -cpu->gpr[REGISTER_LO];
    if (dividend < 0) cpu->gpr[REGISTER_HI] = -cpu->gpr[REGISTER_HI];
}

INLINE bool traps(unsigned condition, uint64_t left, uint64_t right) {
    enum { UNSIGNED = 1, NEGATED = 2, EQUALITY = 4 };
    bool is_true = condition & EQUALITY   ? left == right
                   : condition & UNSIGNED ? left >= right
                                          : (int64_t)left >= (int64_t)right;
    return is_true != !!(condition & NEGATED);
}

// Blocks

INLINE void touch_line(cursor *c) {
    c->budget -= code_cache_touch(&c->m->core.code_cache, c->at->slot, c->at->operand) ? STALL_CODE_FILL : 0;
}

// Between two blocks, the budget is exact.
INLINE void publish_target(const cursor *c, uint64_t target) {
    set_pc(&c->m->cpu, target);
    c->m->in_delay_slot = false;
    c->m->now = c->m->deadline - c->budget;
}

INLINE cpu_step *linked_block(cpu_step *branch) { return (cpu_step *)((char *)branch + branch->operand); }

INLINE uint64_t target_of(const cursor *c) {
    return wide_address(&c->m->cpu,
                        c->at->operand & UNLINKED ? (uint32_t)c->at->operand - UNLINKED : linked_block(c->at)->pc);
}

// Moves to the block at an address that it was at not long ago.
INLINE bool enter_recent(cursor *c, uint64_t target) {
    decoded_code *code = &c->m->core.code;
    const recent_block *recent = recent_block_for(code, target);
    if (!LIKELY(recent->pc == target && recent->context == code->context)) return false;
    set_pc(&c->m->cpu, target);
    c->at = &code->steps[recent->first_step];
    return true;
}

INLINE bool enter(cursor *c, uint64_t target) {
    if (!c->m->cpu.deferred_branch && enter_recent(c, target)) return true;
    publish_target(c, target);
    c->at = glow64_blocks_find(c->m);
    return c->at && resume(c, true);
}

#define at (c->at)
#define TO cpu->gpr[at->to]
#define S cpu->gpr[at->s]
#define T cpu->gpr[at->t]
#define HI cpu->gpr[REGISTER_HI]
#define LO cpu->gpr[REGISTER_LO]
#define IMMEDIATE ((uint64_t)(int64_t)at->operand)
#define ADDRESS (S + IMMEDIATE)
#define ADDRESS_OF_LABEL(name, ...)                                                                                    \
    [OP_##name] = &&name, // NOLINT(bugprone-macro-parentheses): a label cannot have them
// Each step has its own jump to the next, which the host predicts better than one shared `switch`.
#define DO(...)                                                                                                        \
    __VA_ARGS__;                                                                                                       \
    goto *(++at)->handler
// Ends the run if the instruction does not complete.
#define TRY(completed) DO(if (!LIKELY(completed)) return )
#define COUNT_TIME(label)                                                                                              \
    c->budget -= at->cycles;                                                                                           \
    if (!LIKELY(c->budget > 0)) goto label
#define LEAVE()                                                                                                        \
    COUNT_TIME(time_is_up);                                                                                            \
    if (!LIKELY(!(at->operand & UNLINKED))) goto link;                                                                 \
    at = linked_block(at);                                                                                             \
    DO(touch_line(c))
#define BRANCH(taken) DO(if (taken) { LEAVE(); })
#define SHORTCUT(name, its_format, its_function)                                                                       \
    name:                                                                                                              \
    DO(if (!fpu_shortcut(cpu, its_format, its_function, at->operand, &TO, S, T)) goto FPU);

// clang-format off
void glow64_cpu_run(machine *m) {
    static const void *const handlers[] = {OPERATIONS(ADDRESS_OF_LABEL)};
    static const uint64_t no_keys[DATA_SLOTS] = {[0 ... DATA_SLOTS - 1] = NO_KEY};
    glow64_cop0_begin(m);
    glow64_blocks_begin(m, handlers);
    cpu_registers *cpu = &m->cpu;
    cursor state = {.m = m,
                    .budget = (int64_t)(m->deadline - m->now),
                    .write_keys = m->ahead.active ? no_keys : m->core.data_cache.write_keys};
    cursor *c = &state;
    uint64_t target = wide_address(cpu, cpu->pc);

    find:
        if (!enter(c, target)) return;
    LINE:      DO(touch_line(c));
    FORGOTTEN: target = wide_address(cpu, at[-1].pc); goto find;
    link: {
        cpu_step *branch = at;
        if (!enter(c, target_of(c))) return;
        if (at != m->core.code.steps && branch->may_link) branch->operand = (int32_t)((char *)at - (char *)branch);
        goto LINE;
    }

    RAISE:   TRY(glow64_cop0_raise_for_coprocessor(publish(c), at->operand % RAISED_BY_COPROCESSOR,
                                                   at->operand / RAISED_BY_COPROCESSOR));
    TRAP:    TRY(check(c, traps(at->operand, S, T) ? EXCEPTION_TRAP : EXCEPTION_NONE));
    COP0:    TRY(resume(c, glow64_cop0_run(publish(c), at->operand, &TO)));
    MFC0:    DO(TO = extend_word(cpu->cop0[at->operand]));
    COP2:    TRY(glow64_cop2_run(publish(c), at->operand, &TO));
    CACHE:   TRY(resume(c, glow64_memory_operate_cache(publish(c), ADDRESS, at->t)));

    ADDI:    TRY(add_checked(c, (int32_t)S, at->operand, 4));
    ADD:     TRY(add_checked(c, (int32_t)S, (int32_t)T, 4));
    SUB:     TRY(add_checked(c, (int32_t)S, -(int64_t)(int32_t)T, 4));
    DADDI:   TRY(add_checked(c, (int64_t)S, at->operand, 8));
    DADD:    TRY(add_checked(c, (int64_t)S, (int64_t)T, 8));
    DSUB:    TRY(add_checked(c, (int64_t)S, -(__int128)(int64_t)T, 8));
    ADDIU:   DO(TO = extend_word(S + IMMEDIATE));
    ADDU:    DO(TO = extend_word(S + T));
    SUBU:    DO(TO = extend_word(S - T));
    DADDIU:  DO(TO = S + IMMEDIATE);
    DADDU:   DO(TO = S + T);
    DSUBU:   DO(TO = S - T);
    SLTI:    DO(TO = (int64_t)S < at->operand);
    SLTIU:   DO(TO = S < IMMEDIATE);
    SLT:     DO(TO = (int64_t)S < (int64_t)T);
    SLTU:    DO(TO = S < T);
    ANDI:    DO(TO = S & IMMEDIATE);
    ORI:     DO(TO = S | IMMEDIATE);
    XORI:    DO(TO = S ^ IMMEDIATE);
    CONSTANT: DO(TO = IMMEDIATE);
    MOVE:    DO(TO = S);
    AND:     DO(TO = S & T);
    OR:      DO(TO = S | T);
    XOR:     DO(TO = S ^ T);
    NOR:     DO(TO = ~(S | T));

    // The VR4300's arithmetic word shifts bring in the register's upper half.
    SLL:     DO(TO = extend_word(T << at->operand));
    SRL:     DO(TO = extend_word((uint32_t)T >> at->operand));
    SRA:     DO(TO = extend_word(T >> at->operand));
    SLLV:    DO(TO = extend_word(T << S % 32));
    SRLV:    DO(TO = extend_word((uint32_t)T >> S % 32));
    SRAV:    DO(TO = extend_word(T >> S % 32));
    DSLL:    DO(TO = T << at->operand);
    DSRL:    DO(TO = T >> at->operand);
    DSRA:    DO(TO = (int64_t)T >> at->operand);
    DSLLV:   DO(TO = T << S % 64);
    DSRLV:   DO(TO = T >> S % 64);
    DSRAV:   DO(TO = (int64_t)T >> S % 64);

    // `mult` takes 35 bits of its second operand, and `div` all of it.
    MULT:    DO(set_product(cpu, S * (uint64_t)((int64_t)(T << 29) >> 29)));
    MULTU:   DO(set_product(cpu, (S & UINT32_MAX) * (T & UINT32_MAX)));
    DMULT:   DO(set_wide_product(cpu, (__int128)(int64_t)S * (int64_t)T));
    DMULTU:  DO(set_wide_product(cpu, (unsigned __int128)S * T));
    DIV:     DO(divide(cpu, (int32_t)S, (int64_t)T), set_words(cpu, HI, LO));
    DIVU:    DO(divide_unsigned(cpu, (uint32_t)S, (uint32_t)T), set_words(cpu, HI, LO));
    DDIV:    DO(divide(cpu, (int64_t)S, (int64_t)T));
    DDIVU:   DO(divide_unsigned(cpu, S, T));

    LB:      TRY(load(c, ADDRESS, 1, SIGN_EXTENDED));
    LBU:     TRY(load(c, ADDRESS, 1, ZERO_EXTENDED));
    LH:      TRY(load(c, ADDRESS, 2, SIGN_EXTENDED));
    LHU:     TRY(load(c, ADDRESS, 2, ZERO_EXTENDED));
    LW:      TRY(load(c, ADDRESS, 4, SIGN_EXTENDED));
    LWU:     TRY(load(c, ADDRESS, 4, ZERO_EXTENDED));
    LD:      TRY(load(c, ADDRESS, 8, ZERO_EXTENDED));
    LWC1:    TRY(load(c, ADDRESS, 4, INTO_LOW_HALF));
    LWL:     TRY(load_part(c, ADDRESS, 4, T, LEFT));
    LWR:     TRY(load_part(c, ADDRESS, 4, T, RIGHT));
    LDL:     TRY(load_part(c, ADDRESS, 8, T, LEFT));
    LDR:     TRY(load_part(c, ADDRESS, 8, T, RIGHT));
    LL:      TRY(load_linked(c, ADDRESS, 4));
    LLD:     TRY(load_linked(c, ADDRESS, 8));
    SB:      TRY(store(c, ADDRESS, 1, T));
    SH:      TRY(store(c, ADDRESS, 2, T));
    SW:      TRY(store(c, ADDRESS, 4, T));
    SD:      TRY(store(c, ADDRESS, 8, T));
    SWL:     TRY(store_part(c, ADDRESS, 4, T, LEFT));
    SWR:     TRY(store_part(c, ADDRESS, 4, T, RIGHT));
    SDL:     TRY(store_part(c, ADDRESS, 8, T, LEFT));
    SDR:     TRY(store_part(c, ADDRESS, 8, T, RIGHT));
    SC:      TRY(store_conditional(c, ADDRESS, 4, T));
    SCD:     TRY(store_conditional(c, ADDRESS, 8, T));

    SET_LOW_HALF:  DO(TO = with_low_half(TO, S));
    SET_HIGH_HALF: DO(TO = with_low_half(S << 32, TO));
    CFC1:    DO(TO = glow64_fpu_read_status(cpu));
    CTC1:    TRY(check(c, glow64_fpu_write_status(cpu, S)));
    FPU:     TRY(check(c, glow64_fpu_compute(cpu, at->operand, &TO, S, T)));
    FPU_SHORTCUTS(SHORTCUT)

    LINK:    DO(TO = wide_address(cpu, at->operand));
    BEQ:     BRANCH(S == T);
    BNE:     BRANCH(S != T);
    BLT:     BRANCH((int64_t)S < (int64_t)T);
    BGE:     BRANCH((int64_t)S >= (int64_t)T);
    JUMP:    LEAVE();
    JUMP_REGISTER:
        target = S;
        COUNT_TIME(stop);
        if (!enter_recent(c, target)) goto find;
        DO(touch_line(c));
    // The run ends at the branch whose delay slot this is, and the next starts with a block made for the two.
    DEFER_BRANCH:
        cpu->deferred_branch = at->operand;
        publish(c);
        m->deadline = earlier(m->deadline, m->now);
        TRY(resume(c, true));

    time_is_up:
        target = target_of(c);
    stop:
        m->core.last_branch = at->pc;
        publish_target(c, target);
}
// clang-format on
