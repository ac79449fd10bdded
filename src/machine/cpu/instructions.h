// What each of the VR4300's instructions does, but for where a branch goes. The interpreter and the stencils of
// native code are both made of this.
#pragma once

#include "machine/cpu/fpu.h"
#include "machine/cpu/memory/memory.h"

// An instruction that needs more than this gives up, having done nothing.
typedef enum {
    USUAL_CASE,    // for a load or store, a hit in the data cache
    UNCACHED_CASE, // plain RDRAM, and no call
    EVERY_CASE,
} cursor_reach;

typedef struct {
    machine *m;
    cpu_step *at;
    int64_t budget;             // the cycles from the block's start to the deadline, less what memory has taken since
    const uint64_t *write_keys; // none while looking ahead, so that every store is noted
    code_line *code_lines;
    cursor_reach reach;
#ifdef STENCILS
    uint64_t s, t, immediate, result; // in the place of `at`
#endif
} cursor;

#define CPU (&c->m->cpu)
#ifdef STENCILS
#define TO c->result
#define S c->s
#define T c->t
#define IMMEDIATE c->immediate
#define WORD_OF_STEP ((uint32_t)word_hole())
#else
#define TO CPU->gpr[c->at->to]
#define S CPU->gpr[c->at->s]
#define T CPU->gpr[c->at->t]
#define IMMEDIATE ((uint64_t)(int64_t)c->at->operand)
#define WORD_OF_STEP ((uint32_t)c->at->operand)
#endif

INLINE machine *publish_time(const cursor *c) {
    c->m->now = c->m->deadline - c->budget + c->at->cycles;
    return c->m;
}

// Tells the rest of the machine where and when the CPU is.
INLINE machine *publish(const cursor *c) {
    c->m->cpu.pc = c->at->pc;
    c->m->in_delay_slot = c->at->in_delay_slot;
    return publish_time(c);
}

// Carries on after a call into the machine, which may have taken time or moved the deadline.
INLINE bool resume(cursor *c, bool completed) {
    c->budget = (int64_t)(c->m->deadline - c->m->now + c->at->cycles);
    return completed;
}

INLINE bool check(const cursor *c, cpu_exception exception) {
    return LIKELY(exception == EXCEPTION_NONE) || (c->reach == EVERY_CASE && glow64_cop0_raise(publish(c), exception));
}

// Memory

// A misaligned address keeps a low bit, and so matches no key.
INLINE bool has_key(const uint64_t *keys, uint64_t address, unsigned alignment) {
    return LIKELY(keys[data_slot_of(address)] == (address & ~(uint64_t)(DATA_LINE_SIZE - alignment)));
}

INLINE loaded load_aligned(const uint8_t *from, unsigned size) {
    uint64_t value = size == 1 ? *from : size == 2 ? load_be16(from) : size == 4 ? load_be32(from) : load_be64(from);
    return (loaded){.value = value, .completed = true};
}

// Native code remembers the last page that is plain throughout, until it next calls out.
INLINE bool goes_round_cache(const cursor *c, uint64_t address, unsigned size) {
    uint64_t *known = &c->m->core.code.native.plain_page;
    if (c->reach == UNCACHED_CASE && LIKELY((address & ~(uint64_t)(PAGE_SIZE - size)) == *known)) return true;
    if (!is_uncached_rdram(c->m, address, size)) return false;
    if (!is_plain_page(c->m, address % RDRAM_SIZE)) return is_plain_line(c->m, address % RDRAM_SIZE);
    if (c->reach == UNCACHED_CASE) *known = address & -PAGE_SIZE;
    return true;
}

INLINE bool note_touch(const cursor *c, uint32_t physical, racing_access access) {
    if (c->reach == UNCACHED_CASE) return note_plain_cpu_touch(c->m, c->at->pc, physical, access);
    note_cpu_touch(publish(c), physical, access);
    return true;
}

INLINE loaded read_memory(cursor *c, uint64_t address, unsigned size, unsigned alignment) {
    machine *m = c->m;
    if (c->reach != UNCACHED_CASE && has_key(m->core.data_cache.read_keys, address, alignment))
        return load_aligned(m->core.data_cache.bytes + (address & (DATA_CACHE_SIZE - size)), size);
    if (c->reach == USUAL_CASE) return (loaded){0};
    loaded result;
    if (goes_round_cache(c, address, size)) {
        uint32_t physical = address % RDRAM_SIZE;
        if (!note_touch(c, physical, CPU_READS)) return (loaded){0};
        wait_to_read(publish_time(c), uncached_read_stall(m, physical, size));
        result = load_aligned(m->rdram->bytes + physical, size);
    } else if (c->reach == EVERY_CASE) {
        result = glow64_memory_load(publish(c), address, size, alignment);
    } else {
        return (loaded){0};
    }
    resume(c, true);
    return result;
}

typedef enum { ZERO_EXTENDED, SIGN_EXTENDED, INTO_LOW_HALF } widening;

INLINE uint64_t with_low_half(uint64_t whole, uint64_t half) { return whole >> 32 << 32 | (uint32_t)half; }

INLINE bool load(cursor *c, uint64_t address, unsigned size, widening how) {
    loaded result = read_memory(c, address, size, size);
    if (!LIKELY(result.completed)) return false;
    unsigned spare = 64 - 8 * size;
    TO = how == SIGN_EXTENDED   ? (uint64_t)((int64_t)(result.value << spare) >> spare)
         : how == INTO_LOW_HALF ? with_low_half(TO, result.value)
                                : result.value;
    return true;
}

INLINE void store_aligned(uint8_t *to, unsigned size, uint64_t value) {
    if (size == 1) *to = value;
    if (size == 2) store_be16(to, value);
    if (size == 4) store_be32(to, value);
    if (size == 8) store_be64(to, value);
}

// The hidden bits follow the lowest bit of each 16-bit word.
INLINE void store_in_rdram(glow64_rdram rdram, uint32_t physical, unsigned size, uint64_t value) {
    uint8_t *hidden = rdram.hidden + physical / 2;
    store_aligned(rdram.bytes + physical, size, value);
    if (size == 1) value = rdram.bytes[physical | 1];
    uint64_t low_bits = value & 0x0001000100010001 & UINT64_MAX >> (64 - 8 * size);
    low_bits |= low_bits >> 8;
    store_aligned(hidden, (size + 1) / 2, ((low_bits & 0xFFFF) | (low_bits >> 16 & 0xFFFF0000)) * 3);
}

INLINE bool store(cursor *c, uint64_t address, unsigned size, uint64_t value) {
    machine *m = c->m;
    if (c->reach != UNCACHED_CASE && has_key(c->write_keys, address, size)) {
        store_aligned(m->core.data_cache.bytes + address % DATA_CACHE_SIZE, size, value);
        return true;
    }
    if (c->reach == USUAL_CASE) return false;
    if (!goes_round_cache(c, address, size))
        return c->reach == EVERY_CASE && resume(c, glow64_memory_store(publish(c), address, size, value));
    uint32_t physical = address % RDRAM_SIZE;
    bool changes = load_aligned(m->rdram->bytes + physical, size).value != (value & UINT64_MAX >> (64 - 8 * size));
    if (changes && !note_touch(c, physical, CPU_WRITES)) return false;
    store_in_rdram(*m->rdram, physical, size, value);
    if (!m->clock.is_steady) {
        queue_write(publish_time(c), BUS_UNCACHED_WRITE);
        resume(c, true);
    }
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
    TO = size == 4 && (which == LEFT || shift == 0) ? extend_word(value) : value;
    return true;
}

INLINE bool store_part(cursor *c, uint64_t address, unsigned size, uint64_t value, end which) {
    if (!has_key(c->write_keys, address, 1))
        return c->reach == EVERY_CASE &&
               resume(c, glow64_memory_store_part(publish(c), address, size, value, which == LEFT));
    bytes_at part = part_stored(address, size, value, which == LEFT);
    write_bytes(c->m->core.data_cache.bytes, part.address % DATA_CACHE_SIZE, part.size, part.value);
    return true;
}

// Programs write back or invalidate whole buffers, of which the cache holds few lines.
INLINE bool operate_cache(cursor *c, uint64_t address, unsigned which) {
    const cpu_core *core = &c->m->core;
    bool misses = which & CACHE_OF_DATA && which >= CACHE_HIT_INVALIDATE && is_direct(address) &&
                  !(core->mode & MODE_NOT_KERNEL) &&
                  !data_cache_holds(&core->data_cache, data_slot_of(address), direct_translation(address).physical);
    return misses || (c->reach == EVERY_CASE && resume(c, glow64_memory_operate_cache(publish(c), address, which)));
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
    TO = c->m->cpu.linked;
    return true;
}

// Arithmetic

// The additions and subtractions that trap on overflow.
#define CHECKED(name, type, overflows)                                                                                 \
    INLINE bool name(cursor *c, uint64_t left, uint64_t right) {                                                       \
        type result;                                                                                                   \
        if (overflows((type)left, (type)right, &result)) return check(c, EXCEPTION_OVERFLOW);                          \
        TO = result;                                                                                                   \
        return true;                                                                                                   \
    }
CHECKED(add_words, int32_t, __builtin_add_overflow)
CHECKED(subtract_words, int32_t, __builtin_sub_overflow)
CHECKED(add_doublewords, int64_t, __builtin_add_overflow)
CHECKED(subtract_doublewords, int64_t, __builtin_sub_overflow)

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

// The FPU

INLINE bool compute(cursor *c, uint64_t s, uint64_t t) {
    return c->reach == EVERY_CASE && check(c, glow64_fpu_compute(&c->m->cpu, WORD_OF_STEP, &TO, s, t));
}

// The instructions

typedef enum {
    COMPLETED,
    NOT_COMPLETED,
    MOVED, // the cursor is on the step to run next
    // For a branch that is taken:
    ENTERED,        // the cursor is on the first step of the next block
    TIME_IS_UP,     // it is still on the branch
    TARGET_UNKNOWN, // likewise
} outcome;

#define HI CPU->gpr[REGISTER_HI]
#define LO CPU->gpr[REGISTER_LO]
#define ADDRESS (S + IMMEDIATE)
// An instruction with an immediate is the same operation as its twin with a register: the other of the two is zero.
#define OPERAND (T + IMMEDIATE)
#define AMOUNT (S + IMMEDIATE)

#define TRY(name, ...)                                                                                                 \
    INLINE outcome run_##name(cursor *c) { return (__VA_ARGS__) ? COMPLETED : NOT_COMPLETED; }
#define DO(name, ...) TRY(name, __VA_ARGS__, true)
#define SHORTCUT(name, its_format, its_function)                                                                       \
    TRY(name, fpu_shortcut(CPU, its_format, its_function, WORD_OF_STEP, &TO, S, T) || compute(c, S, T))

// The run ends at the branch whose delay slot this is, and the next starts with a block made for the two.
DO(DEFER_BRANCH, CPU->deferred_branch = WORD_OF_STEP, publish(c), c->m->deadline = earlier(c->m->deadline, c->m->now),
   resume(c, true))

// clang-format off
DO(LINK,   TO = wide_address(CPU, WORD_OF_STEP))
TRY(RAISE, glow64_cop0_raise_for_coprocessor(publish(c), c->at->operand % RAISED_BY_COPROCESSOR,
                                             c->at->operand / RAISED_BY_COPROCESSOR))
TRY(TRAP,  check(c, traps(WORD_OF_STEP, S, T) ? EXCEPTION_TRAP : EXCEPTION_NONE))
TRY(COP0,  resume(c, glow64_cop0_run(publish(c), WORD_OF_STEP, &TO)))
DO(MFC0,   TO = extend_word(CPU->cop0[IMMEDIATE]))
TRY(COP2,  glow64_cop2_run(publish(c), WORD_OF_STEP, &TO))
TRY(CACHE, operate_cache(c, S + (int16_t)WORD_OF_STEP, rt_of(WORD_OF_STEP)))

TRY(ADD,  add_words(c, S, OPERAND))
TRY(SUB,  subtract_words(c, S, T))
TRY(DADD, add_doublewords(c, S, OPERAND))
TRY(DSUB, subtract_doublewords(c, S, T))
DO(ADDU,  TO = extend_word(S + OPERAND))
DO(SUBU,  TO = extend_word(S - T))
DO(DADDU, TO = S + OPERAND)
DO(DSUBU, TO = S - T)
DO(SLT,   TO = (int64_t)S < (int64_t)OPERAND)
DO(SLTU,  TO = S < OPERAND)
DO(AND,   TO = S & OPERAND)
DO(OR,    TO = S | OPERAND)
DO(XOR,   TO = S ^ OPERAND)
DO(NOR,   TO = ~(S | T))

// The VR4300's arithmetic word shift brings in the register's upper half.
DO(SLL,  TO = extend_word((uint32_t)T << AMOUNT % 32))
DO(SRL,  TO = extend_word((uint32_t)T >> AMOUNT % 32))
DO(SRA,  TO = extend_word(T >> AMOUNT % 32))
DO(DSLL, TO = T << AMOUNT % 64)
DO(DSRL, TO = T >> AMOUNT % 64)
DO(DSRA, TO = (int64_t)T >> AMOUNT % 64)

// `mult` takes 35 bits of its second operand, and `div` all of it.
DO(MULT,   set_product(CPU, S * (uint64_t)((int64_t)(T << 29) >> 29)))
DO(MULTU,  set_product(CPU, (S & UINT32_MAX) * (T & UINT32_MAX)))
DO(DMULT,  set_wide_product(CPU, (__int128)(int64_t)S * (int64_t)T))
DO(DMULTU, set_wide_product(CPU, (unsigned __int128)S * T))
DO(DIV,    divide(CPU, (int32_t)S, (int64_t)T), set_words(CPU, HI, LO))
DO(DIVU,   divide_unsigned(CPU, (uint32_t)S, (uint32_t)T), set_words(CPU, HI, LO))
DO(DDIV,   divide(CPU, (int64_t)S, (int64_t)T))
DO(DDIVU,  divide_unsigned(CPU, S, T))

TRY(LB,   load(c, ADDRESS, 1, SIGN_EXTENDED))
TRY(LBU,  load(c, ADDRESS, 1, ZERO_EXTENDED))
TRY(LH,   load(c, ADDRESS, 2, SIGN_EXTENDED))
TRY(LHU,  load(c, ADDRESS, 2, ZERO_EXTENDED))
TRY(LW,   load(c, ADDRESS, 4, SIGN_EXTENDED))
TRY(LWU,  load(c, ADDRESS, 4, ZERO_EXTENDED))
TRY(LD,   load(c, ADDRESS, 8, ZERO_EXTENDED))
TRY(LWC1, load(c, ADDRESS, 4, INTO_LOW_HALF))
TRY(LWL,  load_part(c, ADDRESS, 4, T, LEFT))
TRY(LWR,  load_part(c, ADDRESS, 4, T, RIGHT))
TRY(LDL,  load_part(c, ADDRESS, 8, T, LEFT))
TRY(LDR,  load_part(c, ADDRESS, 8, T, RIGHT))
TRY(LL,   load_linked(c, ADDRESS, 4))
TRY(LLD,  load_linked(c, ADDRESS, 8))
TRY(SB,   store(c, ADDRESS, 1, T))
TRY(SH,   store(c, ADDRESS, 2, T))
TRY(SW,   store(c, ADDRESS, 4, T))
TRY(SD,   store(c, ADDRESS, 8, T))
TRY(SWL,  store_part(c, ADDRESS, 4, T, LEFT))
TRY(SWR,  store_part(c, ADDRESS, 4, T, RIGHT))
TRY(SDL,  store_part(c, ADDRESS, 8, T, LEFT))
TRY(SDR,  store_part(c, ADDRESS, 8, T, RIGHT))
TRY(SC,   store_conditional(c, ADDRESS, 4, T))
TRY(SCD,  store_conditional(c, ADDRESS, 8, T))

DO(SET_LOW_HALF,  TO = with_low_half(TO, S))
DO(SET_HIGH_HALF, TO = with_low_half(S << 32, TO))
DO(CFC1,  TO = glow64_fpu_read_status(CPU))
TRY(CTC1, check(c, glow64_fpu_write_status(CPU, S)))
TRY(FPU,  compute(c, S, T))
FPU_SHORTCUTS(SHORTCUT)

INLINE bool takes_BEQ(const cursor *c) { return S == T; }
INLINE bool takes_BNE(const cursor *c) { return S != T; }
INLINE bool takes_BLT(const cursor *c) { return (int64_t)S < (int64_t)T; }
INLINE bool takes_BGE(const cursor *c) { return (int64_t)S >= (int64_t)T; }
// clang-format on
