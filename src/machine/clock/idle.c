// Skips the time in which the CPU only waits.
//
// libdragon's waits are not tight loops: they call functions, use the stack, mask interrupts and watch COUNT for a
// timeout. So no pattern is matched. Instead the CPU runs ahead with the clock stopped, and is then put back. If it
// goes round a loop, and a further lap changes no register and no memory, then only a device or the clock can get it
// out.
#include "machine/machine.h"

#include <string.h>

// The cycles between two checks. The gap doubles for as long as the CPU is found at work.
// On the console clock, a wait counts as work until it is found.
enum { SHORTEST_GAP = 512, LONGEST_CONSOLE_GAP = 16384, LONGEST_STEADY_GAP = 32768 };
// In branches. A lap with loops of its own, such as one that polls the controllers, is slow to follow, and is looked
// for only when the CPU has not waited for more than a field, or keeps reading the time.
enum { SHORT_LAP = 48, LONG_LAP = 600, LONG_GAP = TICKS_PER_SECOND / 40 };
enum { READINGS_BEFORE_LONG_CHECK = 64, LONG_LAP_PRECISION = TICKS_PER_SECOND / 4000 };
// Away from known waits, the gap between two looks is a share of the work since the last new one, up to a limit. Looks
// for a long lap cost more, and are as much rarer.
enum { BLIND_SHARE = 16, LONGEST_BLIND_GAP = 1 << 19, LONG_LAP_COST = 16 };
enum { READINGS_OF_A_WAIT = 8 }; // of the time, between two checks
// The RSP can also end a wait by writing to memory, which is looked for this often.
enum { LONGEST_WAIT_FOR_RSP = 16384 };

void glow64_look_ahead(machine *m, ticks time, checkpoint *start) {
    lookahead *ahead = &m->ahead;
    start->cpu = m->cpu;
    start->now = m->now;
    start->last_branch = m->core.last_branch;
    ahead->active = true;
    ahead->spoiled = ahead->read_count = ahead->read_line = false;
    ahead->time = time;
}

bool glow64_look_further(machine *m, ticks deadline) {
    m->deadline = deadline;
    glow64_cpu_run(m);
    return !m->ahead.spoiled;
}

void glow64_put_back(machine *m, const checkpoint *start) {
    glow64_memory_undo_lookahead(m);
    m->ahead.active = m->ahead.rehearsing = false;
    m->cpu = start->cpu;
    m->now = start->now;
    m->core.last_branch = start->last_branch;
}

typedef struct {
    uint32_t places[2 * LONG_LAP + 1]; // where the CPU started, and where each branch took it
    uint16_t hashes[2 * LONG_LAP + 1]; // of those but the first, for known_waits
    unsigned branches;
} trail;

static uint16_t hash_of_place(const cpu_registers *cpu) {
    return (cpu->pc * 0x9E3779B1 + (uint32_t)cpu->gpr[GPR_SP] * 0x85EBCA6B) >> (32 - WAITING_PLACE_BITS);
}

static bool step(machine *m, trail *so_far) {
    if (!glow64_look_further(m, m->now + 1) || interrupt_pending(&m->cpu)) return false;
    so_far->places[++so_far->branches] = m->cpu.pc;
    so_far->hashes[so_far->branches] = hash_of_place(&m->cpu);
    return true;
}

// A function that one lap calls twice has two return addresses.
static bool is_at(const cpu_registers *cpu, const cpu_registers *place) {
    return cpu->pc == place->pc && cpu->gpr[GPR_SP] == place->gpr[GPR_SP] && cpu->gpr[GPR_RA] == place->gpr[GPR_RA];
}

// The CPU must be in the loop already, and not only on its way there.
static lap lap_of(machine *m, const trail *whole, unsigned length) {
    lap found = {.is_one_instruction = m->core.last_branch == m->cpu.pc};
    for (unsigned i = 0; i + length <= whole->branches; i++) {
        if (whole->places[i] != whole->places[i + length]) return (lap){0};
        found.path = (found.path + whole->places[i]) * 0x9E3779B97F4A7C15 | 1;
    }
    known_waits *waits = &m->clock.waits;
    if (!waits->places[whole->hashes[length]]) waits->work = waits->short_look_at = waits->long_look_at = 0;
    for (unsigned i = 1; i <= length; i++) waits->places[whole->hashes[i]] = true;
    return found;
}

// One lap lets go of what the registers held before the wait. Another is needed if that was an older reading of the
// time, which the loop stores.
static bool settle(machine *m, const cpu_registers *start, unsigned longest, trail *so_far) {
    for (unsigned laps = 0; so_far->branches < (laps + 1) * longest && step(m, so_far);) {
        if (longest == LONG_LAP ? so_far->branches == LONG_LAP : is_at(&m->cpu, start) && ++laps == 2) return true;
    }
    return false;
}

static lap run_laps(machine *m, const cpu_registers *start, unsigned longest) {
    const cpu_registers *cpu = &m->cpu;
    trail so_far;
    so_far.places[so_far.branches = 0] = cpu->pc;
    if (!settle(m, start, longest, &so_far)) return (lap){0};

    cpu_registers settled = *cpu;
    size_t first_store = m->ahead.store_count;
    for (unsigned settled_at = so_far.branches; so_far.branches < 2 * settled_at && step(m, &so_far);)
        if (is_at(cpu, &settled) && memcmp(cpu, &settled, sizeof settled) == 0 &&
            glow64_memory_unchanged_since(m, first_store))
            return lap_of(m, &so_far, so_far.branches - settled_at);
    return (lap){0};
}

// The loop that the CPU would never leave if the clock stood at `time`.
static lap endless_lap(machine *m, ticks time, unsigned longest) {
    checkpoint start;
    glow64_look_ahead(m, time, &start);
    lap found = run_laps(m, &start.cpu, longest);
    glow64_put_back(m, &start);
    return found;
}

// A wait for a counter ends at the first time that sends the CPU another way.
static ticks end_of_wait(machine *m, lap wait, ticks limit, unsigned longest) {
    if (endless_lap(m, limit - 1, longest).path == wait.path) return limit;
    // A long lap may divide the time in software, and then goes another way for each value.
    if (longest == LONG_LAP) return earlier(limit, (clock_now(m) / LONG_LAP_PRECISION + 1) * LONG_LAP_PRECISION);
    ticks waits = clock_now(m), goes_on = limit - 1;
    while (goes_on > waits + 1) {
        ticks middle = waits + (goes_on - waits) / 2;
        *(endless_lap(m, middle, longest).path == wait.path ? &waits : &goes_on) = middle;
    }
    return later(goes_on, waits + 1);
}

void glow64_clock_pass(machine *m, ticks duration) {
    ticks start = m->now;
    bool was_busy = m->rsp.busy;
    m->now =
        was_busy ? glow64_rcp_run_until_news(m, start + earlier(duration, LONGEST_WAIT_FOR_RSP)) : start + duration;
    ticks passed = m->now - start;
    if (m->clock.is_steady)
        glow64_steady_note_wait(m, passed);
    else
        glow64_times_note_wait(m, passed, was_busy);
    if (m->races) glow64_races_note_wait(m);
    m->clock.repeats = 0;
    m->clock.idle = (idle_search){.check_at = m->now, .gap = SHORTEST_GAP, .long_check_at = m->now + LONG_GAP};
}

// A look costs as much as thousands of cycles of work, and a program waits in the same few places again and again. So
// it is seldom looked at elsewhere, unless it could tell how soon its wait is found: on the console clock, beside the
// RSP, or by reading the time.
static bool may_wait_here(const machine *m) {
    const known_waits *waits = &m->clock.waits;
    return !m->clock.is_steady || m->rsp.busy || waits->readings >= READINGS_OF_A_WAIT ||
           waits->places[hash_of_place(&m->cpu)];
}

static bool takes_turn(const known_waits *waits, ticks *look_at, unsigned cost) {
    if (waits->work < *look_at) return false;
    *look_at = waits->work + cost * earlier(waits->work / BLIND_SHARE, LONGEST_BLIND_GAP);
    return true;
}

// Changes `longest` if it takes a long lap.
static lap find_wait(machine *m, unsigned *longest) {
    idle_search *search = &m->clock.idle;
    known_waits *waits = &m->clock.waits;
    bool is_likely = may_wait_here(m), is_long_due = m->now >= search->long_check_at;
    waits->readings = 0;
    waits->work += search->gap;
    bool looks_long = is_long_due && (is_likely || takes_turn(waits, &waits->long_look_at, LONG_LAP_COST));
    bool looks = is_likely || looks_long || takes_turn(waits, &waits->short_look_at, 1);
    lap wait = looks ? endless_lap(m, clock_now(m), SHORT_LAP) : (lap){0};
    if (wait.path || !is_long_due) return wait;
    search->long_check_at = m->now + LONG_GAP;
    return looks_long ? endless_lap(m, clock_now(m), *longest = LONG_LAP) : wait;
}

static void note_work(machine *m) {
    idle_search *search = &m->clock.idle;
    search->gap = search->gap < SHORTEST_GAP ? SHORTEST_GAP : 2 * search->gap;
    search->gap = earlier(search->gap, m->clock.is_steady ? LONGEST_STEADY_GAP : LONGEST_CONSOLE_GAP);
    search->check_at = m->now + search->gap;
    search->timed_wait = (lap){0};
}

void glow64_skip_idle(machine *m, ticks limit) {
    idle_search *search = &m->clock.idle;
    if (m->rsp.busy) limit = earlier(limit, clock_now(m) + LONGEST_WAIT_FOR_RSP);
    // A wait with a timeout is skipped in many steps. If it would still be the same at the end of this one, it is now.
    unsigned longest = SHORT_LAP;
    lap wait = search->timed_wait;
    ticks end = limit;
    if (!wait.path || m->now != search->check_at || endless_lap(m, limit - 1, longest).path != wait.path) {
        wait = find_wait(m, &longest);
        if (!wait.path) {
            note_work(m);
            return;
        }
        if (m->ahead.read_line) end = earlier(end, glow64_vi_next_line(m));
        if (m->ahead.read_count) end = end_of_wait(m, wait, end, longest);
    }
    bool is_timed = m->ahead.read_count && !m->ahead.read_line && end == limit && longest == SHORT_LAP;
    glow64_clock_pass(m, later(end - clock_now(m), 1));
    if (is_timed) search->timed_wait = wait;
    if (longest == LONG_LAP) search->long_check_at = m->now;

    m->diagnosis.idle_at = clock_now(m);
    m->diagnosis.idle_pc = m->cpu.pc;
    if (wait.is_one_instruction) m->diagnosis.parked_at = clock_now(m);
}

// Reading the time again from the same place is what a wait does, so it is checked for at once. That also makes the end
// of a wait independent of where the regular checks happen to fall.
ticks glow64_clock_read(machine *m) {
    machine_clock *clock = &m->clock;
    m->ahead.read_count = true;
    if (m->ahead.active || clock->handover.in_handler) return clock_now(m);
    reading_site site = {.pc = m->cpu.pc, .sp = m->cpu.gpr[GPR_SP]};
    clock->repeats = site.pc == clock->reader.pc && site.sp == clock->reader.sp ? clock->repeats + 1 : 0;
    clock->reader = site;
    bool is_power_of_two = clock->repeats && !(clock->repeats & (clock->repeats - 1));
    clock->waits.readings += is_power_of_two ? READINGS_OF_A_WAIT : 1;
    if (is_power_of_two) m->deadline = clock->idle.check_at = m->now;
    if (clock->repeats == READINGS_BEFORE_LONG_CHECK) clock->idle.long_check_at = m->now;
    if (clock->is_steady) glow64_steady_note_reading(m, site);
    return clock_now(m);
}
