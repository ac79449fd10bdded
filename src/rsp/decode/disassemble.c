// Instruction words as text, in the syntax of libdragon's assembler macros.
#include "rsp/decode/decode.h"

#include <stdio.h>

const char *glow64_rsp_scalar_name(unsigned index) {
    static const char names[32][5] = {"zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2",
                                      "t3",   "t4", "t5", "t6", "t7", "s0", "s1", "s2", "s3", "s4", "s5",
                                      "s6",   "s7", "t8", "t9", "k0", "k1", "gp", "sp", "fp", "ra"};
    return names[index % 32];
}

static int print_element(char *text, size_t size, unsigned element) {
    if (element >= 8) return snprintf(text, size, ".e%u", element - 8);
    if (element >= 4) return snprintf(text, size, ".h%u", element - 4);
    return element >= 2 ? snprintf(text, size, ".q%u", element - 2) : 0;
}

static int print_operand(char *text, size_t size, char letter, const rsp_instruction *instruction, uint32_t pc) {
    static const char *const cop0[] = {"DMA_SPADDR", "DMA_RAMADDR", "DMA_READ",     "DMA_WRITE",
                                       "SP_STATUS",  "DMA_FULL",    "DMA_BUSY",     "SEMAPHORE",
                                       "DP_START",   "DP_END",      "DP_CURRENT",   "DP_STATUS",
                                       "DP_CLOCK",   "DP_BUSY",     "DP_PIPE_BUSY", "DP_TMEM_BUSY"};
    static const char *const controls[] = {"VCO", "VCC", "VCE", "VCE"};
    static const char *const slices[] = {"HI", "MD", "LO"};
    uint32_t word = instruction->word;
    unsigned element = field_element(word);
    switch (letter) {
    case 'd': return snprintf(text, size, "%s", glow64_rsp_scalar_name(field_rd(word)));
    case 's': return snprintf(text, size, "%s", glow64_rsp_scalar_name(field_rs(word)));
    case 't': return snprintf(text, size, "%s", glow64_rsp_scalar_name(field_rt(word)));
    case 'a': return snprintf(text, size, "%u", field_shift(word));
    case 'i': return snprintf(text, size, "%d", (int16_t)word);
    case 'u': return snprintf(text, size, "0x%x", word & UINT16_MAX);
    case 'b':
    case 'j': return snprintf(text, size, "0x%03x", glow64_rsp_branch_target(instruction, pc));
    case 'c': return snprintf(text, size, "COP0_%s", cop0[field_cop0(word)]);
    case 'f': return snprintf(text, size, "COP2_CTRL_%s", controls[field_rd(word) & 3]);
    case 'D': return snprintf(text, size, "$v%02u", field_vd(word));
    case 'S': return snprintf(text, size, "$v%02u", field_vs(word));
    case 'T': return snprintf(text, size, "$v%02u", field_vt(word));
    case 'e': return print_element(text, size, element);
    case 'l': return print_element(text, size, 8 + (field_vs(word) & 7));
    case 'n': return snprintf(text, size, "%u", field_byte(word));
    case 'o': return snprintf(text, size, "%d", glow64_rsp_vector_offset(instruction));
    case 'A':
        if (element - 8 >= COUNT_OF(slices)) return snprintf(text, size, "%u", element);
        return snprintf(text, size, "COP2_ACC_%s", slices[element - 8]);
    default: return snprintf(text, size, "%c", letter);
    }
}

void glow64_rsp_disassemble(uint32_t word, uint32_t pc, char text[GLOW64_RSP_DISASSEMBLY_SIZE]) {
    enum { SIZE = GLOW64_RSP_DISASSEMBLY_SIZE };
    rsp_instruction instruction = glow64_rsp_decode(word);
    const rsp_opcode *opcode = &glow64_rsp_opcodes[instruction.slot];
    if (!word || !opcode->name) {
        snprintf(text, SIZE, word ? ".word 0x%08x" : "nop", word);
        return;
    }
    int length = snprintf(text, SIZE, *opcode->operands ? "%s " : "%s", opcode->name);
    for (char *letter = text; *letter; letter++) *letter = (char)(*letter | ('a' - 'A'));
    for (const char *letter = opcode->operands; *letter && length < SIZE; letter++)
        length += print_operand(text + length, SIZE - length, *letter, &instruction, pc);
}
