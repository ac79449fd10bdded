// Joins the RSP to the console. On the steady clock it does all its work inside the write that starts it. On the
// console clock it runs behind the CPU, and catches up whenever the CPU touches anything that they share.
#include "base/bits.h"
#include "machine/cpu/memory/pages.h"

enum { SP_REGISTERS = 0x04040000, SP_PC = 0x04080000, DP_REGISTERS = 0x04100000 };

// Microcode that has not come to rest after this many cycles never may, and goes on beside the CPU.
enum { LONGEST_JOB = 16000000 };
enum { NEWS_TICKS = 384 };
enum { SP_DMA_BITS = 0xC, DP_CLEAR_CLOCK = 1 << 9 };

static void before_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    machine *m = user;
    if (m->desc->playback.rsp_dma) glow64_rdp_finish(m->rdp); // an observer hears of everything in order
    memory_range range = {.start = address, .end = address + size, .written = to_rdram};
    if (m->races) glow64_races_note_dma(m, range);
    if (!to_rdram) glow64_memory_prepare(m, range);
}

// Clearing memory that nothing has used would only make the system find pages for it. A row lies in two pages at most.
static bool changes_nothing(machine *m, uint32_t address, const uint8_t *bytes, uint32_t size) {
    if (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0)
        return address + size <= RDRAM_SIZE &&
               m->page_marks[address >> PAGE_BITS] & m->page_marks[(address + size - 1) >> PAGE_BITS] & PAGE_UNTOUCHED;
    glow64_memory_mark(m, address, address + size, 0, PAGE_UNTOUCHED);
    return false;
}

// libdragon clears the depth buffer by DMA, which need not wait for the frame before to be drawn.
static void write_rdram(void *user, uint32_t address, const void *from, uint32_t size) {
    machine *m = user;
    unsigned marks = marks_in(m, address, address + size);
    if (marks & marks_of_caches(true))
        glow64_caches_bypass(m, (memory_range){.start = address, .end = address + size, .written = true});
    if (marks & PAGE_UNTOUCHED && changes_nothing(m, address, from, size)) return;
    if (marks & marks_of_drawing(true))
        glow64_rdp_queue_write(m->rdp, address, from, size);
    else
        glow64_rdram_write(m->rdram, address, from, size);
}

static void before_commands(void *user, uint32_t address, uint32_t size) {
    machine *m = user;
    if (m->diagnosis.origins) glow64_origins_note_fetch(m->diagnosis.origins, address);
    glow64_memory_prepare(m, (memory_range){.start = address, .end = address + size});
}

static void after_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    const machine *m = user;
    if (!m->stopped) m->desc->playback.rsp_dma(m->desc->playback.user, address, size, to_rdram);
}

static void misaligned(void *user, uint32_t address, bool to_rdram) {
    machine *m = user;
    glow64_hazard hazard = {
        .kind = GLOW64_HAZARD_DMA_ALIGNMENT,
        .severity = GLOW64_SEVERITY_FAILURE,
        .text = to_rdram ? "the RSP's DMA writes to an address that is not a multiple of 8, so the data lands in the "
                           "wrong place; align the buffer to 8 bytes"
                         : "the RSP's DMA reads from an address that is not a multiple of 8, so the microcode gets the "
                           "wrong bytes; align the data to 8 bytes",
        .address = address,
        .size = 1,
        .stack = glow64_rsp_halted(m->rsp.model) ? glow64_backtrace(m) : glow64_origin_of_transfer(m, address)};
    if (!m->stopped) m->desc->playback.hazard(m->desc->playback.user, &hazard);
}

static void interrupt(void *user, bool raised) {
    machine *m = user;
    if (raised && m->races) glow64_races_note_syncpoint(m);
    glow64_mi_set(m, MI_SP, raised);
}

static void rdp_finished(void *user) {
    machine *m = user;
    if (m->races) m->races->waits.interrupted_for = m->races->waits.callback;
    glow64_mi_set(m, MI_DP, true);
}

bool glow64_rcp_create(machine *m) {
    const glow64_playback *playback = &m->desc->playback;
    if (playback->caller && !(m->diagnosis.origins = glow64_origins_create())) return false;
    m->rsp.model = glow64_rsp_create(
        &(glow64_rsp_desc){.rdram = m->rdram,
                           .user = m,
                           .feed_rdp = playback->caller ? glow64_origins_feed : glow64_drawing_feed,
                           .step = playback->caller ? glow64_origins_step : NULL,
                           .watches = glow64_origins_watch,
                           .misaligned = playback->hazard ? misaligned : NULL,
                           .rdp_cycles = m->clock.is_steady ? NULL : glow64_drawing_take_cycles,
                           .interrupt = interrupt,
                           .rdp_finished = rdp_finished,
                           .write_rdram = write_rdram,
                           .before_dma = before_dma,
                           .before_commands = before_commands,
                           .used_marks = glow64_caches_used_by_rsp,
                           .dma = playback->rsp_dma ? after_dma : NULL,
                           .dma_rate = m->clock.is_steady ? GLOW64_DMA_RATE_ARES : GLOW64_DMA_RATE_CONSOLE,
                           .interprets = m->desc->interprets,
                           .returns_when_waiting = true});
    return m->rsp.model && glow64_drawing_create(m);
}

// Within one turn, each processor's work is taken to come first.
static void run_for_profiler(machine *m, uint64_t cycles) {
    rsp_link *rsp = &m->rsp;
    ticks start = ticks_of_rcp_cycles(rsp->cycles);
    glow64_rsp_activity before = glow64_rsp_activity_of(rsp->model);
    rsp->cycles += glow64_rsp_run(rsp->model, cycles);
    glow64_rsp_activity after = glow64_rsp_activity_of(rsp->model);
    glow64_times_note_span(m, (glow64_span){.processor = GLOW64_PROCESSOR_RSP,
                                            .start = start,
                                            .end = start + ticks_of_rcp_cycles(after.cycles - before.cycles),
                                            .overlay = after.code_address});
    glow64_times_note_span(m, (glow64_span){.processor = GLOW64_PROCESSOR_RDP,
                                            .start = start,
                                            .end = start + ticks_of_rcp_cycles(after.rdp_cycles - before.rdp_cycles)});
}

void glow64_rcp_run_until(machine *m, ticks time) {
    rsp_link *rsp = &m->rsp;
    if (!rsp->busy || rsp->cycles >= rcp_cycles_of(time)) return;
    uint64_t cycles = rcp_cycles_of(time) - rsp->cycles;
    if (m->desc->playback.profiler.span)
        run_for_profiler(m, cycles);
    else
        rsp->cycles += glow64_rsp_run(rsp->model, cycles);
    rsp->busy = glow64_rsp_is_working(rsp->model);
}

static uint64_t news(const machine *m) {
    uint64_t sp_status = glow64_rsp_read_register(m->rsp.model, GLOW64_SP_STATUS) & ~SP_DMA_BITS;
    return sp_status << 32 | m->mi_raised;
}

ticks glow64_rcp_run_until_news(machine *m, ticks time) {
    uint64_t known = news(m);
    ticks reached = m->now;
    do {
        reached = earlier(reached + NEWS_TICKS, time);
        glow64_rcp_run_until(m, reached);
    } while (reached < time && m->rsp.busy && news(m) == known);
    ticks rested = ticks_of_rcp_cycles(m->rsp.cycles);
    return !m->rsp.busy && rested > m->now ? earlier(rested, reached) : reached;
}

uint64_t glow64_rcp_take_cycles(machine *m) {
    uint64_t before = m->rsp.cycles_shown;
    m->rsp.cycles_shown = glow64_rsp_activity_of(m->rsp.model).cycles;
    return m->rsp.cycles_shown - before;
}

// Brings the RCP's clock up to the CPU's, whether it works or rests.
static void catch_up(machine *m) {
    rsp_link *rsp = &m->rsp;
    glow64_rcp_run_until(m, m->now);
    if (rsp->busy || rsp->cycles >= rcp_cycles_of(m->now)) return;
    if (!m->clock.is_steady) glow64_rsp_rest(rsp->model, rcp_cycles_of(m->now) - rsp->cycles);
    rsp->cycles = rcp_cycles_of(m->now);
}

// libdragon's entropy includes it, so on the steady clock it must not count the RSP's work.
static uint32_t read_dp_clock(machine *m) {
    uint64_t now = rcp_cycles_of(glow64_clock_read(m));
    if (m->clock.is_steady) return bit_field(now - m->rsp.clock_cleared, 0, 24);
    return bit_field(glow64_rsp_read_register(m->rsp.model, GLOW64_DP_CLOCK) + now - m->rsp.cycles, 0, 24);
}

static glow64_rsp_register register_at(uint32_t address) {
    return (address >= DP_REGISTERS ? GLOW64_DP_START : GLOW64_SP_MEM_ADDR) + address / 4 % 8;
}

static bool is_pc(uint32_t address) { return address >= SP_PC && address < DP_REGISTERS; }

uint32_t glow64_rcp_read(machine *m, uint32_t address) {
    if (!m->ahead.active) catch_up(m);
    if (address < SP_REGISTERS) {
        uint8_t word[4];
        glow64_rsp_read_memory(m->rsp.model, address % (2 * GLOW64_RSP_MEMORY_SIZE), word, sizeof word);
        return load_be32(word);
    }
    if (is_pc(address)) return glow64_rsp_pc(m->rsp.model);
    if (register_at(address) == GLOW64_DP_CLOCK) return read_dp_clock(m);
    if (register_at(address) >= GLOW64_DP_CURRENT && register_at(address) <= GLOW64_DP_STATUS && m->races &&
        !m->ahead.active)
        glow64_races_note_idle_rdp(m);
    if (register_at(address) == GLOW64_SP_SEMAPHORE && only_looking_ahead(m)) return 0; // reading takes it
    return glow64_rsp_read_register(m->rsp.model, register_at(address));
}

void glow64_rcp_write(machine *m, uint32_t address, uint32_t value) {
    rsp_link *rsp = &m->rsp;
    catch_up(m);
    if (m->races && is_pc(address)) glow64_races_note_microcode(m);
    if (m->races) glow64_races_note_rcp_write(m, address == DP_REGISTERS + 4);
    if (address < SP_REGISTERS) {
        uint8_t word[4];
        store_be32(word, value);
        glow64_rsp_write_memory(rsp->model, address % (2 * GLOW64_RSP_MEMORY_SIZE), word, sizeof word);
    } else if (is_pc(address)) {
        glow64_rsp_set_pc(rsp->model, value);
    } else {
        glow64_diagnose_rcp_write(m, register_at(address), value);
        if (m->diagnosis.origins) glow64_origins_note_rcp_write(m, register_at(address), value);
        if (register_at(address) == GLOW64_DP_STATUS && value & DP_CLEAR_CLOCK)
            rsp->clock_cleared = rcp_cycles_of(clock_now(m));
        glow64_rsp_write_register(rsp->model, register_at(address), value);
    }
    if (m->clock.is_steady && !rsp->busy) { // its work counts towards a stall, as the CPU's does
        uint64_t cycles = glow64_rsp_run(rsp->model, LONGEST_JOB);
        rsp->cycles += cycles;
        m->now += ticks_of_rcp_cycles(cycles);
    }
    rsp->busy = glow64_rsp_is_working(rsp->model);
    if (rsp->busy) m->deadline = earlier(m->deadline, m->now + RSP_TURN);
}
