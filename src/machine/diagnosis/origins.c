// Finds the call stack that queued each of the RSP's and the RDP's commands, for the playback's `caller`.
//
// A program writes its commands round the cache, so each such store leaves its stack on that word of RDRAM. When the
// RSP takes up one of libdragon's commands, the word that it came from gives the origin, and whatever the RSP then
// writes to RDRAM inherits it. So when the RDP fetches a word, that has its origin, whether the CPU wrote it into a
// block long ago or microcode made it from a triangle just now.
#include "base/bits.h"
#include "machine/machine.h"

#include <glow64/rdp_queue.h>

#include <stdlib.h>

typedef uint16_t origin; // the number of a stack; 0 is an unknown one
enum { MOST_STACKS = UINT16_MAX, HASH_SLOTS = 1 << 17, DMEM_DOUBLEWORDS = GLOW64_RSP_MEMORY_SIZE / 8 };

enum { MTC0 = 0x204 };
enum { SP_CLEAR_HALT = 1, RECENT_TRANSFERS = 4093 };

#define NOWHERE UINT32_MAX

struct origins {
    origin of_word[RDRAM_SIZE / 4];
    glow64_call_stack stacks[MOST_STACKS + 1];
    origin count, by_hash[HASH_SLOTS];
    stack_top last_top; // of the last store
    origin last_store;

    uint32_t dma_memory, dma_rdram;          // the addresses that the RSP has set
    uint32_t dmem_sources[DMEM_DOUBLEWORDS]; // in RDRAM
    origin of_transfer[RECENT_TRANSFERS];    // by its address in RDRAM
    origin of_rsp_job, of_cpu_list, announced;
    uint64_t rsp_cycles;   // when that job began
    uint32_t next_command; // the address of the words that the RDP is about to be fed, or NOWHERE
};

static bool is_wanted(const machine *m) {
    return m->vi.pictures >= m->desc->playback.callers_from_frame && !m->stopped;
}

origins *glow64_origins_create(void) {
    origins *self = calloc(1, sizeof *self);
    if (self) self->next_command = NOWHERE;
    return self;
}

static origin current_stack(machine *m) {
    origins *self = m->diagnosis.origins;
    glow64_call_stack stack = glow64_backtrace(m);
    uint64_t hash = 0;
    for (size_t i = 0; i < stack.count; i++) hash = (hash ^ stack.addresses[i]) * 0x9E3779B97F4A7C15;
    for (uint64_t slot = hash >> 40;; slot++) {
        origin *number = &self->by_hash[slot % HASH_SLOTS];
        if (!*number && self->count < MOST_STACKS) self->stacks[ *number = ++self->count] = stack;
        if (!*number || memcmp(self->stacks[*number].addresses, stack.addresses, sizeof stack.addresses) == 0)
            return *number;
    }
}

// Commands are written by the word. Doublewords mostly come from memset and memcpy, and one stack does for the call.
void glow64_origins_note_store(machine *m, uint32_t address, unsigned size) {
    origins *self = m->diagnosis.origins;
    stack_top top = glow64_stack_top(m);
    if (size < 4) return;
    if (size == 4 || top.ra != self->last_top.ra || top.sp != self->last_top.sp) self->last_store = current_stack(m);
    self->last_top = top;
    self->of_word[address / 4] = self->of_word[(address + size - 1) / 4] = self->last_store;
}

static void announce(machine *m, origin number) {
    origins *self = m->diagnosis.origins;
    if (number == self->announced) return;
    glow64_rdp_finish(m->rdp); // an observer may not hear of a command until it is drawn
    self->announced = number;
    const glow64_call_stack *stack = &self->stacks[number];
    const void *addresses[GLOW64_MAX_CALLERS];
    memcpy(addresses, stack->addresses, sizeof addresses);
    m->desc->playback.caller(m->desc->playback.user, addresses, stack->count);
}

static void begin_rsp_job(machine *m, origin number) {
    origins *self = m->diagnosis.origins;
    const glow64_playback *playback = &m->desc->playback;
    uint64_t cycles = glow64_rsp_activity_of(m->rsp.model).cycles;
    if (is_wanted(m) && playback->rsp_worked && cycles > self->rsp_cycles) {
        announce(m, self->of_rsp_job);
        playback->rsp_worked(playback->user, cycles - self->rsp_cycles);
    }
    self->rsp_cycles = cycles;
    self->of_rsp_job = number;
    if (is_wanted(m)) announce(m, number);
}

// Other microcode, and a list in cached memory, are put down to the code that starts them.
void glow64_origins_note_rcp_write(machine *m, glow64_rsp_register index, uint32_t value) {
    if (index == GLOW64_DP_END) m->diagnosis.origins->of_cpu_list = current_stack(m);
    if (index == GLOW64_SP_STATUS && value & SP_CLEAR_HALT && glow64_rsp_halted(m->rsp.model) &&
        glow64_rsp_pc(m->rsp.model) % GLOW64_RSP_MEMORY_SIZE == 0)
        begin_rsp_job(m, current_stack(m));
}

bool glow64_origins_watch(uint32_t word, uint32_t pc) {
    unsigned index = bit_field(word, 11, 4);
    return reads_queued_command(word, pc) ||
           (word >> 21 == MTC0 && (index <= GLOW64_SP_WR_LEN || index == GLOW64_DP_END));
}

// A transfer is noted as it is asked for, since the RSP may be on another command by the time that it moves.
static void note_transfer(origins *self, uint32_t length, bool to_rdram) {
    uint32_t size = (length & 0xFF8) + 8, pitch = size + (length >> 20 & ~7U), rows = bit_field(length, 12, 8) + 1;
    for (uint32_t done = 0; done < rows * size; done += 8) {
        uint32_t address = (self->dma_rdram + done / size * pitch + done % size) % RDRAM_SIZE;
        if (to_rdram)
            self->of_word[address / 4] = self->of_word[address / 4 + 1] = self->of_rsp_job;
        else if (!(self->dma_memory & GLOW64_RSP_IMEM))
            self->dmem_sources[(self->dma_memory + done) / 8 % DMEM_DOUBLEWORDS] = address;
    }
}

void glow64_origins_step(void *user, const glow64_rsp_step *step) {
    machine *m = user;
    origins *self = m->diagnosis.origins;
    if (reads_queued_command(step->word, step->pc)) {
        uint32_t at = glow64_rsp_scalar(m->rsp.model, QUEUE_OFFSET_REGISTER) + step->word;
        begin_rsp_job(m, self->of_word[(self->dmem_sources[at / 8 % DMEM_DOUBLEWORDS] + at % 8) / 4]);
        return;
    }
    uint32_t value = glow64_rsp_scalar(m->rsp.model, bit_field(step->word, 16, 5));
    glow64_rsp_register index = bit_field(step->word, 11, 4);
    if (index == GLOW64_SP_MEM_ADDR) self->dma_memory = value & ~7U;
    if (index == GLOW64_SP_DRAM_ADDR) {
        self->dma_rdram = value & ~7U;
        self->of_transfer[bit_field(value, 0, 24) % RECENT_TRANSFERS] = self->of_rsp_job;
    }
    if (index == GLOW64_SP_RD_LEN || index == GLOW64_SP_WR_LEN) note_transfer(self, value, index == GLOW64_SP_WR_LEN);
    if (index == GLOW64_DP_END) self->of_cpu_list = 0;
}

void glow64_origins_note_fetch(origins *self, uint32_t address) { self->next_command = address; }

bool glow64_origins_feed(void *user, const uint64_t *words, size_t count) {
    machine *m = user;
    origins *self = m->diagnosis.origins;
    uint32_t address = self->next_command;
    self->next_command = NOWHERE;
    if (!is_wanted(m)) return glow64_drawing_feed(m, words, count);
    bool synced = false;
    for (size_t i = 0; i < count; i++) {
        origin known = address == NOWHERE ? 0 : self->of_word[(address + 8 * i) % RDRAM_SIZE / 4];
        announce(m, known ? known : self->of_cpu_list ? self->of_cpu_list : self->of_rsp_job);
        synced |= glow64_drawing_feed(m, words + i, 1);
    }
    return synced;
}

glow64_call_stack glow64_origin_of_transfer(const machine *m, uint32_t address) {
    const origins *self = m->diagnosis.origins;
    return self ? self->stacks[self->of_transfer[address % RECENT_TRANSFERS]] : (glow64_call_stack){0};
}
