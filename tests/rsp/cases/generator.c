#include "generator.h"

#include "../assembler.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdio.h>

typedef enum { SCALARS, VECTORS, TRANSFERS, EVERYTHING, EVERYTHING_WITH_DMA, FAMILIES } family;

enum { COUNTER = 30, BODY_PIECES = 40, LONGEST_RUN = 6, RESULTS = 0xC00 };

typedef struct {
    uint64_t state;
    rsp_case *made;
    size_t words;
    family family;
    unsigned span; // few registers make instructions depend on each other
} generator;

// SplitMix64. Each call is a statement of its own, since C leaves the order of arguments open.
static uint32_t below(generator *g, uint64_t limit) {
    uint64_t z = g->state += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return (z ^ z >> 31) % limit;
}

static void emit(generator *g, uint32_t word) { store_be32(g->made->imem + 4 * g->words++, word); }

// Half of the lanes are at the edges where clamps and carries decide.
static void fill(generator *g, uint8_t *memory, size_t size) {
    static const uint16_t edges[] = {0, 0, 1, 2, 0x7FFE, 0x7FFF, 0x8000, 0x8001, 0xFFFE, 0xFFFF, 0x4000, 0x00FF};
    for (size_t i = 0; i < size; i += 2)
        store_be16(memory + i, below(g, 2) ? edges[below(g, COUNT_OF(edges))] : below(g, 1 << 16));
}

static bool is_in_family(family wanted, const rsp_instruction *instruction) {
    if (instruction->traits & (BRANCHES | BREAKS) || instruction->slot == MFC0 || instruction->slot == MTC0)
        return false;
    bool computes = instruction->traits & IN_VECTOR_UNIT;
    bool crosses =
        !computes && (instruction->slot >= VECTOR_LOAD || (instruction->slot >= COP2 && instruction->slot < VECTOR));
    return wanted == SCALARS     ? !computes && !crosses
           : wanted == VECTORS   ? computes
           : wanted == TRANSFERS ? crosses
                                 : true;
}

// Any named opcode of the family, with random fields. It leaves the loops' counter alone.
static void emit_any(generator *g) {
    for (;;) {
        unsigned slot = below(g, UNASSIGNED), fields[4];
        for (size_t i = 0; i < COUNT_OF(fields); i++) fields[i] = below(g, g->span);
        uint32_t bits = below(g, 1 << 16), element = below(g, 16);
        uint32_t word = slot >= VECTOR_LOAD
                            ? transfer(slot, fields[0], bits & 0x100 ? element : 0, (int)bits, fields[1])
                        : slot >= VECTOR  ? vector(slot, fields[0], fields[1], fields[2], element)
                        : slot >= COP0    ? move(slot, fields[0], fields[1]) | element << 7
                        : slot >= SPECIAL ? registers(slot, fields[0], fields[1], fields[2]) | bits % 32 << 6
                                          : immediate(slot, fields[0], fields[1], (int)bits);
        rsp_instruction instruction = glow64_rsp_decode(word);
        bool is_known = glow64_rsp_opcodes[slot].name || (slot >= VECTOR && slot < VECTOR_LOAD);
        if (!is_known || !is_in_family(g->family, &instruction) || instruction.writes.scalars >> COUNTER & 1) continue;
        emit(g, word);
        return;
    }
}

static void emit_run(generator *g, unsigned count) {
    while (count--) emit_any(g);
}

// Over at most two instructions after its delay slot.
static void emit_branch(generator *g) {
    static const unsigned slots[] = {BEQ, BNE, BLEZ, BGTZ, BLTZ, BGEZ, BLTZAL, BGEZAL, J, JAL};
    unsigned slot = slots[below(g, COUNT_OF(slots))], skipped = below(g, 3), rs = below(g, g->span),
             rt = below(g, g->span);
    if (slot == J || slot == JAL)
        emit(g, opcode(slot) | (g->words + 2 + skipped));
    else
        emit(g, immediate(slot, slot == BEQ || slot == BNE ? rt : 0, rs, 1 + (int)skipped));
    emit_run(g, 1 + skipped);
}

static void emit_loop(generator *g) {
    unsigned length = 1 + below(g, LONGEST_RUN);
    emit(g, immediate(ORI, COUNTER, 0, 1 + (int)below(g, 5)));
    emit_run(g, length);
    emit(g, immediate(ADDIU, COUNTER, COUNTER, -1));
    emit(g, immediate(BGTZ, 0, COUNTER, -2 - (int)length));
    emit_any(g);
}

static void set_register(generator *g, glow64_rsp_register index, uint32_t value) {
    emit(g, immediate(LUI, COUNTER, 0, (int)(value >> 16)));
    emit(g, immediate(ORI, COUNTER, COUNTER, (int)value));
    emit(g, move(MTC0, COUNTER, index));
}

// At any alignment, with up to four rows.
static void emit_dma(generator *g) {
    set_register(g, GLOW64_SP_MEM_ADDR, below(g, GLOW64_RSP_MEMORY_SIZE));
    set_register(g, GLOW64_SP_DRAM_ADDR, below(g, CASE_RDRAM_SIZE / 2));
    uint32_t skip = below(g, 256), rows = below(g, 4), length = below(g, 256);
    set_register(g, below(g, 2) ? GLOW64_SP_RD_LEN : GLOW64_SP_WR_LEN, skip << 20 | rows << 12 | length);
    emit(g, move(MFC0, COUNTER, GLOW64_SP_DMA_BUSY));
    emit(g, immediate(BNE, 0, COUNTER, -2));
    emit(g, NOP);
}

static void load_registers(generator *g) {
    for (unsigned i = 1; i < 32; i++) emit(g, immediate(LW, i, 0, 0x200 + 4 * (int)i));
    for (unsigned i = 0; i < 32; i++) emit(g, transfer(LQV, i, 0, (int)i, 0));
    for (unsigned i = 0; i < 3; i++) emit(g, move(CTC2, 1 + i, i));
    emit(g, vector(VMUDH, 31, 30, 29, 0));
    emit(g, vector(VMADN, 31, 28, 27, 0));
}

static void store_registers(generator *g) {
    for (unsigned i = 1; i < 32; i++) emit(g, immediate(SW, i, 0, RESULTS + 4 * (int)i));
    emit(g, immediate(ORI, COUNTER, 0, RESULTS + 0x100));
    for (unsigned i = 0; i < 32; i++) emit(g, transfer(SQV, i, 0, (int)i, COUNTER));
    for (unsigned i = 0; i < 3; i++) {
        emit(g, vector(VSAR, 0, 0, 0, 8 + i));
        emit(g, transfer(SQV, 0, 0, 32 + (int)i, COUNTER));
        emit(g, move(CFC2, 1, i));
        emit(g, immediate(SW, 1, COUNTER, -4 - 4 * (int)i));
    }
    emit(g, STOP);
}

void make_case(rsp_case *made, uint64_t seed, uint32_t index) {
    generator g = {.state = seed << 32 | index, .made = made, .family = index % FAMILIES};
    *made = (rsp_case){.is_timed = g.family != EVERYTHING_WITH_DMA};
    g.span = 4U << below(&g, 4);
    fill(&g, made->dmem, sizeof made->dmem);
    fill(&g, made->rdram, sizeof made->rdram);
    load_registers(&g);
    for (unsigned pieces = 1 + below(&g, BODY_PIECES); pieces--;) {
        unsigned kind = below(&g, 8);
        if (kind == 0)
            emit_branch(&g);
        else if (kind == 1)
            emit_loop(&g);
        else if (kind == 2 && !made->is_timed)
            emit_dma(&g);
        else
            emit_run(&g, 1 + below(&g, LONGEST_RUN));
    }
    store_registers(&g);
}

case_line describe_case(const rsp_case *finished, uint32_t index, uint64_t cycles) {
    case_line line;
    snprintf(line.text, sizeof line.text, "case %u dmem %08x %s %" PRIu64 "\n", index,
             libdeflate_crc32(0, finished->dmem, sizeof finished->dmem), finished->is_timed ? "cycles" : "rdram",
             finished->is_timed ? cycles : libdeflate_crc32(0, finished->rdram, sizeof finished->rdram));
    return line;
}
