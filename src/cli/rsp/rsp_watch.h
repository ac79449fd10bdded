// The two ways in which `glow64 rsp` watches microcode run. Both print on stdout, and start out zeroed.
#pragma once

#include <glow64/rsp.h>

// The state as it was last printed.
typedef struct {
    uint32_t scalars[32];
    glow64_rsp_vector_unit unit;
    uint8_t dmem[GLOW64_RSP_MEMORY_SIZE];
} rsp_trace;

void rsp_trace_begin(rsp_trace *trace, const glow64_rsp *rsp);
void rsp_trace_step(rsp_trace *trace, const glow64_rsp *rsp, const glow64_rsp_step *step);
void rsp_trace_dma(rsp_trace *trace, const glow64_rsp *rsp, uint32_t address, uint32_t size, bool to_rdram);

typedef struct {
    uint64_t runs, cycles, stalls, dma_waits, pairs;
} rsp_costs;

typedef struct rsp_profile_row {
    uint32_t word;
    rsp_costs costs;
    struct rsp_profile_row *next; // another word that ran at the same address, as overlays do
} rsp_profile_row;

typedef struct {
    rsp_profile_row *rows[GLOW64_RSP_MEMORY_SIZE / 4];
    rsp_costs unlisted; // of the instructions that found no row
} rsp_profile;

void rsp_profile_step(rsp_profile *profile, const glow64_rsp_step *step);
// Prints the table and frees its rows. `cycles` is the whole run's time.
void rsp_profile_end(rsp_profile *profile, uint64_t cycles);
