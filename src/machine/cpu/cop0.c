// The system coprocessor: exceptions, interrupts and the timer; and the socket for a second one, which is empty.
#include "machine/cpu/memory/memory.h"

#define CAUSE_IN_DELAY_SLOT UINT32_C(0x80000000)
enum { CAUSE_EXCEPTION_SHIFT = 2, CAUSE_COPROCESSOR_SHIFT = 28 };
#define VECTORS UINT32_C(0x80000000)
#define BOOT_VECTORS UINT32_C(0xBFC00200)
typedef enum { VECTOR_REFILL = 0, VECTOR_WIDE_REFILL = 0x80, VECTOR_GENERAL = 0x180 } vector;

static void set_bits(uint64_t *to, uint64_t mask, uint64_t value) { *to = (*to & ~mask) | (value & mask); }

static bool mode_has_changed(const machine *m) {
    return m->core.mode != mode_of(&m->cpu) || m->core.address_space != (uint8_t)m->cpu.cop0[COP0_ENTRY_HI];
}

void glow64_cop0_begin(machine *m) {
    cpu_core *core = &m->core;
    cpu_mode mode = mode_of(&m->cpu);
    uint8_t address_space = m->cpu.cop0[COP0_ENTRY_HI];
    bool is_first_run = !core->code.handlers;
    if (is_first_run || (mode ^ core->mode) & MODE_OF_ADDRESSES ||
        (address_space != core->address_space && core->remembers_mappings))
        glow64_tlb_forget_addresses(m);
    core->mode = mode;
    core->address_space = address_space;
}

// Exceptions

static bool may_not_raise(machine *m) { return !m->ahead.rehearsing && only_looking_ahead(m); }

static bool raise_at(machine *m, vector offset, cpu_exception exception, unsigned coprocessor) {
    cpu_registers *cpu = &m->cpu;
    uint64_t *cop0 = cpu->cop0;
    if (may_not_raise(m)) return false;
    bool nested = cop0[COP0_STATUS] & STATUS_IN_EXCEPTION;
    uint32_t handler =
        (cop0[COP0_STATUS] & STATUS_BOOT_VECTORS ? BOOT_VECTORS : VECTORS) + (nested ? VECTOR_GENERAL : offset);
    if (!m->ahead.active) glow64_diagnose_exception(m, exception, handler);

    cop0[COP0_CAUSE] &= LINES_ALL | (nested ? CAUSE_IN_DELAY_SLOT : 0);
    cop0[COP0_CAUSE] |= exception << CAUSE_EXCEPTION_SHIFT | coprocessor << CAUSE_COPROCESSOR_SHIFT;
    if (!nested) {
        cop0[COP0_EPC] = wide_address(cpu, cpu->pc) - (m->in_delay_slot ? 4 : 0);
        if (m->in_delay_slot) cop0[COP0_CAUSE] |= CAUSE_IN_DELAY_SLOT;
    }
    cop0[COP0_STATUS] |= STATUS_IN_EXCEPTION;
    set_pc(cpu, extend_word(handler));
    cpu->deferred_branch = 0;
    m->now += 1 + STALL_EXCEPTION;
    return false;
}

bool glow64_cop0_raise_for_coprocessor(machine *m, cpu_exception exception, unsigned coprocessor) {
    return raise_at(m, VECTOR_GENERAL, exception, coprocessor);
}

bool glow64_cop0_raise(machine *m, cpu_exception exception) { return raise_at(m, VECTOR_GENERAL, exception, 0); }

// Three more registers name the address's pair of pages, for a handler that would map it.
void glow64_cop0_raise_for_address(machine *m, cpu_exception exception, uint64_t address, bool is_refill) {
    const uint64_t context_pair = 0x007FFFF0, wide_context_pair = 0x7FFFFFF0, wide_context_region = UINT64_C(3) << 31;
    uint64_t *cop0 = m->cpu.cop0;
    cop0[COP0_BAD_ADDRESS] = address;
    set_bits(&cop0[COP0_CONTEXT], context_pair, address >> 9);
    set_bits(&cop0[COP0_WIDE_CONTEXT], wide_context_pair, address >> 9);
    set_bits(&cop0[COP0_WIDE_CONTEXT], wide_context_region, address >> 31);
    set_bits(&cop0[COP0_ENTRY_HI], ENTRY_HI_PAIR, address);
    vector refill = m->core.mode & MODE_WIDE_ADDRESSES ? VECTOR_WIDE_REFILL : VECTOR_REFILL;
    raise_at(m, is_refill ? refill : VECTOR_GENERAL, exception, 0);
}

static bool return_from_exception(machine *m) {
    uint64_t *cop0 = m->cpu.cop0;
    if (may_not_raise(m)) return false;
    bool from_error = cop0[COP0_STATUS] & STATUS_IN_ERROR;
    set_pc(&m->cpu, cop0[from_error ? COP0_ERROR_EPC : COP0_EPC]);
    cop0[COP0_STATUS] &= ~(uint64_t)(from_error ? STATUS_IN_ERROR : STATUS_IN_EXCEPTION);
    m->cpu.linked = false;
    m->now += 1 + STALL_RETURN;
    if (!m->ahead.active) glow64_diagnose_return(m);
    glow64_clock_note_status(m);
    return false;
}

// Registers

void glow64_cop0_schedule_compare(machine *m) {
    uint64_t steps = clock_now(m) / TICKS_PER_COUNT;
    uint32_t count = steps + m->cpu.cop0[COP0_COUNT];
    schedule(m, EVENT_COMPARE, (steps + 1 + (uint32_t)(m->cpu.cop0[COP0_COMPARE] - count - 1)) * TICKS_PER_COUNT);
}

// Counts down from 31 to WIRED, in six bits.
static unsigned random_index(const machine *m) {
    unsigned period = (31 - m->cpu.cop0[COP0_WIRED]) % 64 + 1;
    return (31 - m->now % period) % 64;
}

static bool exists(unsigned index) { return index != 7 && (index < 21 || index > 25) && index != 31; }

static uint64_t read_register(machine *m, cop0_register index) {
    if (index == COP0_COUNT) return (uint32_t)(glow64_clock_read(m) / TICKS_PER_COUNT + m->cpu.cop0[COP0_COUNT]);
    if (index == COP0_RANDOM) return only_looking_ahead(m) ? 0 : random_index(m);
    return exists(index) ? m->cpu.cop0[index] : m->cpu.cop0_latch;
}

static bool write_register(machine *m, cop0_register index, uint64_t value) {
    static const uint64_t writable[32] = {
        [COP0_INDEX] = 0x8000003F,
        [COP0_ENTRY_LO0] = 0x3FFFFFFF,
        [COP0_ENTRY_LO1] = 0x3FFFFFFF,
        [COP0_CONTEXT] = UINT64_MAX << 23,
        [COP0_PAGE_MASK] = 0x01FFE000,
        [COP0_WIRED] = 0x3F,
        [COP0_COUNT] = UINT32_MAX,
        [COP0_ENTRY_HI] = ENTRY_HI_PAIR | 0xFF,
        [COP0_COMPARE] = UINT32_MAX,
        [COP0_STATUS] = 0xFF57FFFF,
        [COP0_CAUSE] = LINES_SOFTWARE,
        [COP0_EPC] = UINT64_MAX,
        [COP0_CONFIG] = 0x0F00800F,
        [COP0_LINKED_ADDRESS] = UINT32_MAX,
        [COP0_WATCH_LO] = 0xFFFFFFFB,
        [COP0_WATCH_HI] = 0xF,
        [COP0_WIDE_CONTEXT] = UINT64_MAX << 33,
        [COP0_PARITY] = 0xFF,
        [COP0_TAG_LO] = UINT32_MAX,
        [COP0_ERROR_EPC] = UINT64_MAX,
    };
    cpu_registers *cpu = &m->cpu;
    bool sets_timer = index == COP0_COUNT || index == COP0_COMPARE, was_enabled = interrupts_enabled(cpu);
    if (sets_timer && only_looking_ahead(m)) return false;
    cpu->cop0_latch = value;
    // COUNT takes its value as the instruction ends.
    if (index == COP0_COUNT) value -= clock_after_work(m, CYCLES_TO_WRITE_COP0) / TICKS_PER_COUNT;
    set_bits(&cpu->cop0[index], writable[index], value);
    if (index == COP0_COMPARE) cpu->cop0[COP0_CAUSE] &= ~(uint64_t)LINE_TIMER;
    if (sets_timer) glow64_cop0_schedule_compare(m);
    if (interrupts_enabled(cpu) != was_enabled) glow64_clock_note_status(m);
    return true;
}

// Instructions

static bool run_function(machine *m, uint32_t word, uint64_t *to) {
    enum { TLB_READ = 1, TLB_WRITE_INDEXED = 2, TLB_WRITE_RANDOM = 6, TLB_PROBE = 8, RFE = 16, ERET = 24 };
    unsigned function = function_of(word);
    switch (function) {
    case TLB_READ: glow64_tlb_read(m); return true;
    case TLB_PROBE: glow64_tlb_probe(m); return true;
    case TLB_WRITE_INDEXED:
    case TLB_WRITE_RANDOM:
        if (only_looking_ahead(m)) return false;
        glow64_tlb_write(m, function == TLB_WRITE_RANDOM ? random_index(m) : bit_field(m->cpu.cop0[COP0_INDEX], 0, 6));
        return true;
    case RFE: return glow64_cop0_raise(m, EXCEPTION_RESERVED);
    case ERET: return return_from_exception(m);
    default: return function < EMUX_DETECT || glow64_emux_run(m, word, to);
    }
}

static bool run_instruction(machine *m, uint32_t word, uint64_t *to) {
    uint64_t value = m->cpu.gpr[rt_of(word)];
    switch (rs_of(word)) {
    case MOVE_FROM: *to = extend_word(read_register(m, rd_of(word))); return true;
    case WIDE_MOVE_FROM: *to = read_register(m, rd_of(word)); return true;
    case MOVE_TO: // which writes all 64 bits too
    case WIDE_MOVE_TO: return write_register(m, rd_of(word), value);
    case CONTROL_FROM:
    case CONTROL_TO:
    case BRANCH_ON_CONDITION: return true;
    default:
        return rs_of(word) >= FIRST_FUNCTION ? run_function(m, word, to) : glow64_cop0_raise(m, EXCEPTION_RESERVED);
    }
}

bool glow64_cop0_run(machine *m, uint32_t word, uint64_t *to) {
    if (m->core.mode & MODE_NOT_KERNEL) {
        if (!(m->cpu.cop0[COP0_STATUS] & STATUS_COP0_USABLE)) return glow64_cop0_raise(m, EXCEPTION_FPU_UNUSABLE);
        if (!(m->core.mode & MODE_WIDE_ADDRESSES) && (rs_of(word) == WIDE_MOVE_FROM || rs_of(word) == WIDE_MOVE_TO))
            return glow64_cop0_raise(m, EXCEPTION_RESERVED);
    }
    if (!run_instruction(m, word, to)) return false;
    // The block ends here, and so the run can.
    if (rs_of(word) > WIDE_MOVE_FROM && (mode_has_changed(m) || interrupt_pending(&m->cpu)))
        m->deadline = earlier(m->deadline, m->now);
    return true;
}

bool glow64_cop2_run(machine *m, uint32_t word, uint64_t *to) {
    cpu_registers *cpu = &m->cpu;
    if (!(cpu->cop0[COP0_STATUS] & STATUS_COP2_USABLE))
        return glow64_cop0_raise_for_coprocessor(m, EXCEPTION_FPU_UNUSABLE, 2);
    if (opcode_of(word) != OPCODE_COP2) return true; // nobody knows just what its loads and stores do
    switch (rs_of(word)) {
    case MOVE_FROM:
    case CONTROL_FROM: *to = extend_word(cpu->cop2_latch); return true;
    case WIDE_MOVE_FROM: *to = cpu->cop2_latch; return true;
    case MOVE_TO:
    case WIDE_MOVE_TO:
    case CONTROL_TO: cpu->cop2_latch = cpu->gpr[rt_of(word)]; return true;
    default: return glow64_cop0_raise_for_coprocessor(m, EXCEPTION_RESERVED, 2);
    }
}
