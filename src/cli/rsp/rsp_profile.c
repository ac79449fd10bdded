// `glow64 rsp --profile`: where the cycles went, by instruction.
#include "base/bits.h"
#include "cli/rsp/rsp_watch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_WORDS_PER_ADDRESS = 64 };

static rsp_costs *costs_of(rsp_profile *profile, const glow64_rsp_step *step) {
    rsp_profile_row **row = &profile->rows[step->pc / 4];
    for (int i = 0; i < MOST_WORDS_PER_ADDRESS; i++, row = &(*row)->next) {
        if (!*row) {
            *row = calloc(1, sizeof **row);
            if (!*row) break;
            (*row)->word = step->word;
        }
        if ((*row)->word == step->word) return &(*row)->costs;
    }
    return &profile->unlisted;
}

void rsp_profile_step(rsp_profile *profile, const glow64_rsp_step *step) {
    rsp_costs *costs = costs_of(profile, step);
    unsigned cycles = step->stalls + !step->paired + step->jumps;
    costs->runs++;
    costs->cycles += cycles;
    costs->pairs += step->paired;
    if (step->waits_for_dma)
        costs->dma_waits += cycles;
    else
        costs->stalls += step->stalls;
}

static void print_costs(const char *pc, const rsp_costs *costs, const char *text) {
    printf("%-5s %9" PRIu64 " %9" PRIu64 " %9" PRIu64 " %9" PRIu64 " %9" PRIu64 "%s%s\n", pc, costs->runs,
           costs->cycles, costs->stalls, costs->dma_waits, costs->pairs, *text ? "  " : "", text);
}

static void add_row(rsp_costs *total, const char *pc, const rsp_costs *costs, const char *text) {
    print_costs(pc, costs, text);
    total->runs += costs->runs;
    total->cycles += costs->cycles;
    total->stalls += costs->stalls;
    total->dma_waits += costs->dma_waits;
    total->pairs += costs->pairs;
}

void rsp_profile_end(rsp_profile *profile, uint64_t cycles) {
    rsp_costs total = {0};
    printf("%-5s %9s %9s %9s %9s %9s  %s\n", "pc", "runs", "cycles", "stalls", "dma-waits", "paired", "instruction");
    for (uint32_t pc = 0; pc < GLOW64_RSP_MEMORY_SIZE; pc += 4) {
        for (rsp_profile_row *row = profile->rows[pc / 4], *next = NULL; row; row = next) {
            char address[8], text[GLOW64_RSP_DISASSEMBLY_SIZE];
            snprintf(address, sizeof address, "%03x", pc);
            glow64_rsp_disassemble(row->word, pc, text);
            add_row(&total, address, &row->costs, text);
            next = row->next;
            free(row);
        }
    }
    if (profile->unlisted.runs) add_row(&total, "-", &profile->unlisted, "(too many different instructions to list)");
    uint64_t rest = cycles - total.cycles;
    if (rest)
        add_row(&total, "-", &(rsp_costs){.cycles = rest, .dma_waits = rest}, "(DMA after the processor stopped)");
    print_costs("total", &total, "");
}
