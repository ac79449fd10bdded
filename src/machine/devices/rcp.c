// Joins the RSP to the console. It runs behind the CPU, and catches up whenever the CPU looks at it.
#include "base/bits.h"
#include "machine/machine.h"

enum { SP_REGISTERS = 0x04040000, SP_PC = 0x04080000, DP_REGISTERS = 0x04100000 };

// The RSP's clock is 62.5 MHz.
static uint64_t to_cycles(ticks time) { return time * 2 / 3; }
static ticks to_ticks(uint64_t cycles) { return cycles * 3 / 2; }

static void before_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    machine *m = user;
    if (m->desc->playback.rsp_dma) glow64_rdp_queue_flush(m); // an observer hears of everything in order
    glow64_memory_prepare(m, (memory_range){address, address + size, to_rdram});
}

static void after_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    const machine *m = user;
    if (!m->stopped) m->desc->playback.rsp_dma(m->desc->playback.user, address, size, to_rdram);
}

static bool feed_rdp(void *user, const uint64_t *words, size_t count) {
    machine *m = user;
    bool synced = glow64_rdp_queue_add(m, words, count);
    if (synced) glow64_mi_set(m, MI_DP, true);
    return synced;
}

static void interrupt(void *user, bool raised) { glow64_mi_set(user, MI_SP, raised); }

bool glow64_rcp_create(machine *m) {
    const glow64_playback *playback = &m->desc->playback;
    m->rdp = glow64_rdp_create(&(glow64_rdp_desc){.rdram = m->rdram,
                                                  .threads = playback->threads,
                                                  .track_wraps = playback->track_wraps,
                                                  .observer = playback->rdp});
    m->rsp.model = glow64_rsp_create(&(glow64_rsp_desc){.rdram = m->rdram,
                                                        .user = m,
                                                        .feed_rdp = feed_rdp,
                                                        .interrupt = interrupt,
                                                        .before_dma = before_dma,
                                                        .dma = playback->rsp_dma ? after_dma : NULL});
    return m->rdp && m->rsp.model;
}

static void note_activity(machine *m) {
    m->rsp.busy = !glow64_rsp_halted(m->rsp.model) || glow64_rsp_read_register(m->rsp.model, GLOW64_SP_DMA_BUSY);
}

ticks glow64_rcp_run_until(machine *m, ticks time) {
    rsp_link *rsp = &m->rsp;
    if (!rsp->busy || rsp->cycles >= to_cycles(time)) return time;
    bool halted = glow64_rsp_halted(rsp->model);
    uint64_t passed = glow64_rsp_run(rsp->model, to_cycles(time) - rsp->cycles);
    rsp->cycles += passed;
    if (!halted) rsp->cycles_worked += passed; // the CPU's own DMA, as when a loader clears memory, is not its work
    note_activity(m);
    return rsp->busy ? time : earlier(time, to_ticks(rsp->cycles));
}

static glow64_rsp_register register_at(uint32_t address) {
    return (address >= DP_REGISTERS ? GLOW64_DP_START : GLOW64_SP_MEM_ADDR) + address / 4 % 8;
}

static bool is_pc(uint32_t address) { return address >= SP_PC && address < DP_REGISTERS; }

uint32_t glow64_rcp_read(machine *m, uint32_t address) {
    if (!m->ahead.active) glow64_rcp_run_until(m, m->now);
    if (address < SP_REGISTERS) {
        uint8_t word[4];
        glow64_rsp_read_memory(m->rsp.model, address % (2 * GLOW64_RSP_MEMORY_SIZE), word, sizeof word);
        return load_be32(word);
    }
    if (is_pc(address)) return glow64_rsp_pc(m->rsp.model);
    if (register_at(address) == GLOW64_SP_SEMAPHORE && only_looking_ahead(m)) return 0; // reading takes it
    return glow64_rsp_read_register(m->rsp.model, register_at(address));
}

void glow64_rcp_write(machine *m, uint32_t address, uint32_t value) {
    rsp_link *rsp = &m->rsp;
    glow64_rcp_run_until(m, m->now);
    if (!rsp->busy) rsp->cycles = to_cycles(m->now);
    if (address < SP_REGISTERS) {
        uint8_t word[4];
        store_be32(word, value);
        glow64_rsp_write_memory(rsp->model, address % (2 * GLOW64_RSP_MEMORY_SIZE), word, sizeof word);
    } else if (is_pc(address)) {
        glow64_rsp_set_pc(rsp->model, value);
    } else {
        glow64_diagnose_rcp_write(m, register_at(address), value);
        glow64_rsp_write_register(rsp->model, register_at(address), value);
    }
    note_activity(m);
    rsp->short_turn_end = m->now + RSP_TURN_AFTER_WRITE;
    if (rsp->busy) m->deadline = earlier(m->deadline, rsp->short_turn_end);
}
