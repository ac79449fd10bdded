// The system coprocessor: exceptions, interrupts and the timer. Its TLB is always empty.
#include "base/bits.h"
#include "machine/machine.h"

#define CAUSE_IN_DELAY_SLOT UINT32_C(0x80000000)
#define INDEX_NOT_FOUND UINT32_C(0x80000000)
#define VECTOR_UNMAPPED UINT32_C(0x80000000)
#define VECTOR_GENERAL UINT32_C(0x80000180)
enum { CAUSE_COPROCESSOR_1 = 1 << 28, CONFIG_WRITABLE = 0x0F00800F, ENTRY_VALID = 2 };

// Two more registers name the address's pair of pages, for a handler that would map it.
void glow64_cop0_note_bad_address(cpu_registers *cpu, uint64_t address) {
    const uint64_t context_pair = 0x007FFFF0, entry_pair = UINT64_C(0xC00000FFFFFFE000);
    uint64_t *cop0 = cpu->cop0;
    cop0[COP0_BAD_ADDRESS] = address;
    cop0[COP0_CONTEXT] ^= (cop0[COP0_CONTEXT] ^ address >> 9) & context_pair;
    cop0[COP0_ENTRY_HI] ^= (cop0[COP0_ENTRY_HI] ^ address) & entry_pair;
}

bool glow64_cop0_raise(machine *m, cpu_exception exception) {
    if (only_looking_ahead(m)) return false;
    uint64_t *cop0 = m->cpu.cop0;
    bool nested = cop0[COP0_STATUS] & STATUS_IN_EXCEPTION;
    bool unmapped = exception == EXCEPTION_UNMAPPED_LOAD || exception == EXCEPTION_UNMAPPED_STORE;
    uint32_t vector = unmapped && !nested ? VECTOR_UNMAPPED : VECTOR_GENERAL;
    glow64_diagnose_exception(m, exception, vector);

    cop0[COP0_CAUSE] &= LINES_ALL | (nested ? CAUSE_IN_DELAY_SLOT : 0);
    cop0[COP0_CAUSE] |= exception << 2 | (exception == EXCEPTION_FPU_UNUSABLE ? CAUSE_COPROCESSOR_1 : 0);
    if (!nested) {
        cop0[COP0_EPC] = extend_word(m->cpu.pc - (m->in_delay_slot ? 4 : 0));
        if (m->in_delay_slot) cop0[COP0_CAUSE] |= CAUSE_IN_DELAY_SLOT;
    }
    cop0[COP0_STATUS] |= STATUS_IN_EXCEPTION;
    m->cpu.pc = vector;
    return false;
}

static bool return_from_exception(machine *m) {
    uint64_t *cop0 = m->cpu.cop0;
    bool from_error = cop0[COP0_STATUS] & STATUS_IN_ERROR;
    m->cpu.pc = cop0[from_error ? COP0_ERROR_EPC : COP0_EPC];
    cop0[COP0_STATUS] &= ~(uint64_t)(from_error ? STATUS_IN_ERROR : STATUS_IN_EXCEPTION);
    m->linked = false;
    glow64_diagnose_return(m);
    return false;
}

void glow64_cop0_schedule_compare(machine *m) {
    uint64_t steps = clock_now(m) / TICKS_PER_COUNT;
    uint32_t count = steps + m->cpu.cop0[COP0_COUNT];
    schedule(m, EVENT_COMPARE, (steps + 1 + (uint32_t)(m->cpu.cop0[COP0_COMPARE] - count - 1)) * TICKS_PER_COUNT);
}

static uint64_t read_register(machine *m, cop0_register index) {
    const uint64_t *cop0 = m->cpu.cop0;
    if (index != COP0_COUNT && index != COP0_RANDOM) return cop0[index];
    uint64_t time = glow64_clock_read(m) / TICKS_PER_COUNT;
    return index == COP0_COUNT ? (uint32_t)(time + cop0[COP0_COUNT]) : 31 - time % (32 - cop0[COP0_WIRED] % 32);
}

static bool write_register(machine *m, cop0_register index, uint64_t value) {
    uint64_t *cop0 = m->cpu.cop0;
    switch (index) {
    case COP0_COUNT:
    case COP0_COMPARE:
        if (only_looking_ahead(m)) return false;
        cop0[index] = (uint32_t)(index == COP0_COUNT ? value - clock_now(m) / TICKS_PER_COUNT : value);
        if (index == COP0_COMPARE) cop0[COP0_CAUSE] &= ~(uint64_t)LINE_TIMER;
        glow64_cop0_schedule_compare(m);
        break;
    case COP0_CAUSE: cop0[index] ^= (cop0[index] ^ value) & LINES_SOFTWARE; break;
    case COP0_CONFIG: cop0[index] ^= (cop0[index] ^ value) & CONFIG_WRITABLE; break;
    case COP0_STATUS: cop0[index] = (uint32_t)value; break;
    case COP0_RANDOM:
    case COP0_BAD_ADDRESS:
    case COP0_REVISION: break;
    default: cop0[index] = value;
    }
    return true;
}

static bool run_function(machine *m, unsigned function) {
    enum { TLB_READ = 1, TLB_WRITE_INDEXED = 2, TLB_WRITE_RANDOM = 6, TLB_PROBE = 8, ERET = 24 };
    uint64_t *cop0 = m->cpu.cop0;
    switch (function) {
    case TLB_READ: cop0[COP0_ENTRY_LO0] = cop0[COP0_ENTRY_LO1] = 0; return true;
    case TLB_PROBE: cop0[COP0_INDEX] = INDEX_NOT_FOUND; return true;
    case TLB_WRITE_INDEXED:
    case TLB_WRITE_RANDOM: // start-up code often clears the TLB, which changes nothing
        if (!((cop0[COP0_ENTRY_LO0] | cop0[COP0_ENTRY_LO1]) & ENTRY_VALID)) return true;
        return glow64_machine_fail(m, "the ROM needs the TLB, which is not modelled: it maps a page at 0x%08x",
                                   m->cpu.pc);
    case ERET: return !only_looking_ahead(m) && return_from_exception(m);
    default: return true;
    }
}

bool glow64_cop0_run(machine *m, uint32_t word) {
    enum { MFC0 = 0, DMFC0 = 1, MTC0 = 4, DMTC0 = 5, FIRST_FUNCTION = 16 };
    unsigned kind = bit_field(word, 21, 5), rt = bit_field(word, 16, 5), index = bit_field(word, 11, 5);
    uint64_t *gpr = m->cpu.gpr;
    switch (kind) {
    case MFC0: gpr[rt ? rt : GPR_SINK] = extend_word(read_register(m, index)); return true;
    case DMFC0: gpr[rt ? rt : GPR_SINK] = read_register(m, index); return true;
    case MTC0: return write_register(m, index, extend_word(gpr[rt]));
    case DMTC0: return write_register(m, index, gpr[rt]);
    default: return kind >= FIRST_FUNCTION ? run_function(m, word & 63) : glow64_cop0_raise(m, EXCEPTION_RESERVED);
    }
}
