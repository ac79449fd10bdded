// Skips the time in which the CPU only waits.
//
// libdragon's waits are not tight loops: they call functions, use the stack, mask interrupts and watch COUNT for a
// timeout. So no pattern is matched. Instead the CPU runs ahead with the clock stopped, and is then put back. If it
// goes round a loop twice by the same path, and the second lap changes no register and no memory, then only a device
// or the clock can get it out.
#include "base/bits.h"
#include "machine/machine.h"

enum { LONGEST_LAP = 48 };     // in branches
enum { CLOCK_PRECISION = 32 }; // how many ticks a wait for COUNT may be left to run by itself

typedef struct {
    uint64_t path; // a hash of the branches passed, or 0 if the CPU is not in a loop
} lap;

static lap run_lap(machine *m) {
    const cpu_registers *cpu = &m->cpu;
    uint32_t pc = cpu->pc;
    uint64_t sp = cpu->gpr[GPR_SP], ra = cpu->gpr[GPR_RA], path = 0;
    for (int branches = 0; branches < LONGEST_LAP; branches++) {
        m->deadline = m->now + 1;
        glow64_cpu_run(m);
        if (m->ahead.spoiled || interrupt_pending(cpu)) break;
        path = (path + cpu->pc) * 0x9E3779B97F4A7C15 | 1;
        // A function that one lap calls twice has two return addresses.
        if (cpu->pc == pc && cpu->gpr[GPR_SP] == sp && cpu->gpr[GPR_RA] == ra) return (lap){path};
    }
    return (lap){0};
}

// The loop that the CPU would never leave if the clock stood at `time`.
static lap endless_lap(machine *m, ticks time) {
    lookahead *ahead = &m->ahead;
    cpu_registers start = m->cpu;
    ticks now = m->now;
    ahead->active = true;
    ahead->spoiled = ahead->read_count = ahead->read_line = false;
    ahead->time = time;

    lap first = run_lap(m);
    if (first.path) {
        cpu_registers settled = m->cpu;
        size_t first_store = ahead->store_count;
        if (run_lap(m).path != first.path || memcmp(&settled, &m->cpu, sizeof settled) != 0 ||
            !glow64_memory_unchanged_since(m, first_store))
            first = (lap){0};
    }

    glow64_memory_undo_lookahead(m);
    ahead->active = false;
    m->cpu = start;
    m->now = now;
    return first;
}

bool glow64_skip_idle(machine *m, ticks limit) {
    lap wait = endless_lap(m, m->now);
    if (!wait.path) return false;
    if (m->ahead.read_line) limit = earlier(limit, glow64_vi_next_line(m));
    // A wait for COUNT must not be overshot, so it is tried at the far end too, and at ever nearer ones.
    bool may_time_out = m->ahead.read_count && !m->rsp.busy;
    while (may_time_out && endless_lap(m, limit - 1).path != wait.path) {
        limit = m->now + (limit - m->now) / 2;
        if (limit < m->now + CLOCK_PRECISION) return false;
    }
    ticks reached = glow64_rcp_run_until(m, limit);
    m->now = reached > m->now ? reached : m->now + 1;

    m->diagnosis.idle_at = m->now;
    m->diagnosis.idle_pc = m->cpu.pc;
    if (m->core.last_branch == m->cpu.pc) m->diagnosis.parked_at = m->now; // a branch to itself
    return true;
}
