// Setting an RSP up, and looking inside it.
#include "rsp/state.h"

#include <stdlib.h>

static uint32_t square_root(uint64_t value) {
    uint32_t root = 0;
    for (uint64_t bit = 1 << 17; bit; bit >>= 1)
        if ((root + bit) * (root + bit) <= value) root += bit;
    return root;
}

static uint32_t table_entry(uint16_t fraction) { return (0x10000 | fraction) << 14; }

// Entry i is for the mantissa 1 + i/512. The roots take turns between an even and an odd exponent.
static void compute_divide_tables(rsp_divider *divider) {
    for (unsigned i = 0; i < DIVIDE_TABLE_SIZE; i++) {
        uint64_t mantissa = DIVIDE_TABLE_SIZE + i;
        divider->reciprocals[i] = table_entry(((UINT64_C(1) << 34) / mantissa + 1) >> 8);
        divider->inverse_roots[i] = table_entry(square_root(((UINT64_C(1) << 44) - 1) / (mantissa >> i % 2)) >> 1);
    }
    divider->reciprocals[0] = table_entry(UINT16_MAX); // 1/1 would need one more bit
}

static rsp_handler *const *fastest_handlers(void) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("sse4.1")) return glow64_rsp_handlers_sse4_1;
#endif
    return glow64_rsp_handlers_baseline;
}

static const char *fastest_stencils(void) {
#if defined(GLOW64_HAS_NATIVE) && defined(GLOW64_HAS_AVX512)
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) return glow64_rsp_stencils_avx512;
#endif
    return IF_NATIVE(glow64_rsp_stencils_avx2);
}

glow64_rsp *glow64_rsp_create(const glow64_rsp_desc *desc) {
    if (!desc->rdram) return NULL;
    glow64_rsp *rsp = calloc(1, sizeof *rsp);
    if (!rsp) return NULL;
    rsp->desc = *desc;
    if (!desc->dma_rate.bytes_per_100_cycles)
        rsp->desc.dma_rate.bytes_per_100_cycles = GLOW64_DMA_RATE_ARES.bytes_per_100_cycles;
    rsp->handlers = desc->baseline ? glow64_rsp_handlers_baseline : fastest_handlers();
    if (!desc->baseline && !desc->interprets) glow64_rsp_start_native(&rsp->native, fastest_stencils());
    rsp->read_cop0 = glow64_rsp_read_cop0;
    rsp->write_cop0 = glow64_rsp_write_cop0;
    rsp->stop = glow64_rsp_break;
    rsp->status = STATUS_HALTED;
    rsp->branch_target = rsp->delayed_target = NO_JUMP;
    rsp->dma.row_ends = rsp->dp.next_step = rsp->counted_to = NEVER;
    compute_divide_tables(&rsp->divider);
    glow64_rsp_map_care(&rsp->marks);
    return rsp;
}

void glow64_rsp_destroy(glow64_rsp *rsp) {
    if (rsp) glow64_native_destroy(rsp->native.code);
    free(rsp);
}

// How many of `size` bytes lie in the same memory as `address`.
static size_t run_length(uint32_t address, size_t size) {
    size_t room = GLOW64_RSP_MEMORY_SIZE - (address & ADDRESS_MASK);
    return size < room ? size : room;
}

void glow64_rsp_read_memory(const glow64_rsp *rsp, uint32_t address, void *to, size_t size) {
    for (size_t done = 0, length = 0; done < size; done += length, address += length) {
        length = run_length(address, size - done);
        memcpy((uint8_t *)to + done, (address & GLOW64_RSP_IMEM ? rsp->imem : rsp->dmem) + (address & ADDRESS_MASK),
               length);
    }
}

void glow64_rsp_write_memory(glow64_rsp *rsp, uint32_t address, const void *from, size_t size) {
    rsp->is_waiting = false;
    for (size_t done = 0, length = 0; done < size; done += length, address += length) {
        length = run_length(address, size - done);
        bool in_imem = address & GLOW64_RSP_IMEM;
        memcpy((in_imem ? rsp->imem : rsp->dmem) + (address & ADDRESS_MASK), (const uint8_t *)from + done, length);
        if (in_imem) rsp->blocks.contents = 0;
    }
}

uint32_t glow64_rsp_pc(const glow64_rsp *rsp) { return rsp->entry.pc; }

void glow64_rsp_set_pc(glow64_rsp *rsp, uint32_t pc) {
    rsp->entry = (rsp_entry){.pc = pc & PC_MASK};
    rsp->delayed_target = NO_JUMP;
    rsp->block = NULL;
    rsp->is_waiting = false;
}

uint32_t glow64_rsp_scalar(const glow64_rsp *rsp, unsigned index) { return rsp->scalars[index % 32]; }

void glow64_rsp_set_scalar(glow64_rsp *rsp, unsigned index, uint32_t value) {
    if (index % 32) rsp->scalars[index % 32] = value;
}

void glow64_rsp_read_vector_unit(const glow64_rsp *rsp, glow64_rsp_vector_unit *unit) {
    memcpy(unit->registers, rsp->vectors, sizeof unit->registers);
    memcpy(unit->accumulator[0], &rsp->accumulator.high, sizeof(lanes));
    memcpy(unit->accumulator[1], &rsp->accumulator.middle, sizeof(lanes));
    memcpy(unit->accumulator[2], &rsp->accumulator.low, sizeof(lanes));
    for (unsigned i = 0; i < COUNT_OF(unit->controls); i++) unit->controls[i] = control_register(&rsp->flags, i);
}

bool glow64_rsp_halted(const glow64_rsp *rsp) { return rsp->status & STATUS_HALTED; }

glow64_rsp_activity glow64_rsp_activity_of(const glow64_rsp *rsp) {
    glow64_rsp_activity activity = rsp->activity;
    if (rsp->counted_to != NEVER) activity.cycles += rsp->now - rsp->counted_to;
    activity.dma_address = rsp->dma.active.memory_address;
    activity.rdp_cycles = glow64_rsp_dp_worked(&rsp->dp, rsp->now);
    return activity;
}
