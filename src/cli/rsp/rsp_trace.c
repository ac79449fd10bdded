// `glow64 rsp --trace`: a line for each instruction, with what it changed.
#include "base/bits.h"
#include "cli/rsp/rsp_watch.h"

#include <inttypes.h>
#include <stdio.h>

enum { CHANGES_COLUMN = 50 };

// Starts a change: the first beside the instruction, and the others under it. `column` is where the line stands.
static void print_label(int *column, const char *label) {
    if (*column < 0) putchar('\n');
    printf("%*s%-8s", max32(CHANGES_COLUMN - max32(*column, 0), 1), "", label);
    *column = -1;
}

static void print_lanes(int *column, const char *label, const uint16_t before[8], const uint16_t after[8]) {
    if (memcmp(before, after, 8 * sizeof *after) == 0) return;
    print_label(column, label);
    for (int lane = 0; lane < 8; lane++) {
        if (before[lane] == after[lane])
            fputs(" ....", stdout);
        else
            printf(" %04x", after[lane]);
    }
}

static void print_scalar_changes(int *column, rsp_trace *trace, const glow64_rsp *rsp) {
    for (unsigned i = 0; i < COUNT_OF(trace->scalars); i++) {
        if (trace->scalars[i] == glow64_rsp_scalar(rsp, i)) continue;
        trace->scalars[i] = glow64_rsp_scalar(rsp, i);
        print_label(column, glow64_rsp_scalar_name(i));
        printf(" %08x", trace->scalars[i]);
    }
}

static void print_vector_changes(int *column, rsp_trace *trace, const glow64_rsp *rsp) {
    static const char *const slices[] = {"acc.hi", "acc.md", "acc.lo"}, *const controls[] = {"vco", "vcc", "vce"};
    glow64_rsp_vector_unit unit;
    glow64_rsp_read_vector_unit(rsp, &unit);
    for (int i = 0; i < 32; i++) {
        char name[] = {'$', 'v', (char)('0' + i / 10), (char)('0' + i % 10), 0};
        print_lanes(column, name, trace->unit.registers[i], unit.registers[i]);
    }
    for (size_t i = 0; i < COUNT_OF(slices); i++)
        print_lanes(column, slices[i], trace->unit.accumulator[i], unit.accumulator[i]);
    for (size_t i = 0; i < COUNT_OF(controls); i++) {
        if (trace->unit.controls[i] == unit.controls[i]) continue;
        print_label(column, controls[i]);
        printf(" %04x", unit.controls[i]);
    }
    trace->unit = unit;
}

// By aligned lines of 16 bytes, so that stored pixels stand under their lanes.
static void print_memory_changes(int *column, rsp_trace *trace, const glow64_rsp *rsp) {
    uint8_t dmem[GLOW64_RSP_MEMORY_SIZE];
    glow64_rsp_read_memory(rsp, 0, dmem, sizeof dmem);
    if (memcmp(dmem, trace->dmem, sizeof dmem) == 0) return;
    for (unsigned line = 0; line < sizeof dmem; line += 16) {
        if (memcmp(dmem + line, trace->dmem + line, 16) == 0) continue;
        char label[16];
        snprintf(label, sizeof label, "[0x%03x]", line);
        print_label(column, label);
        for (unsigned i = line; i < line + 16; i++) {
            if (i % 2 == 0) putchar(' ');
            if (dmem[i] == trace->dmem[i])
                fputs("..", stdout);
            else
                printf("%02x", dmem[i]);
        }
    }
    memcpy(trace->dmem, dmem, sizeof dmem);
}

void rsp_trace_begin(rsp_trace *trace, const glow64_rsp *rsp) {
    glow64_rsp_read_memory(rsp, 0, trace->dmem, sizeof trace->dmem);
    printf("%8s  %-3s  %-*s%s\n", "cycle", "pc", CHANGES_COLUMN - 15, "instruction", "changes");
}

void rsp_trace_step(rsp_trace *trace, const glow64_rsp *rsp, const glow64_rsp_step *step) {
    char text[GLOW64_RSP_DISASSEMBLY_SIZE];
    glow64_rsp_disassemble(step->word, step->pc, text);
    int column = printf("%8" PRIu64 "  %03x  %s", step->cycle, step->pc, text);
    print_scalar_changes(&column, trace, rsp);
    print_vector_changes(&column, trace, rsp);
    print_memory_changes(&column, trace, rsp);
    putchar('\n');
}

void rsp_trace_dma(rsp_trace *trace, const glow64_rsp *rsp, uint32_t address, uint32_t size, bool to_rdram) {
    glow64_rsp_read_memory(rsp, 0, trace->dmem, sizeof trace->dmem);
    printf("%15s(DMA has moved %u bytes %s RDRAM at 0x%06x)\n", "", size, to_rdram ? "to" : "from", address);
}
