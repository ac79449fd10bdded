#include "bench/inputs.h"

#include "capture/writer.h"
#include "io/text.h"
#include "rdp/commands/state.h"

#include <stdlib.h>

enum { WIDTH = 320, HEIGHT = 240, TEXTURE_SIDE = 32 };
enum { PROGRAM = 0x400, TEXTURE = 0x2000, LISTS = 0x4000, SCREENS = 0x200000 }; // in RDRAM

static uint32_t screen_of(unsigned frame) { return SCREENS + frame % 2 * WIDTH * HEIGHT * 2; }

const uint32_t glow64_bench_video[VI_REGISTER_COUNT] = {
    [VI_CONTROL] = VI_ON,
    [VI_ORIGIN] = SCREENS + WIDTH * HEIGHT * 2,
    [VI_WIDTH] = WIDTH,
    [VI_INTERRUPT_LINE] = 2,
    [VI_HALF_LINES] = 525,
    [VI_LINE_LENGTH] = 3093,
    [VI_HORIZONTAL_RANGE] = 108 << 16 | 748,
    [VI_VERTICAL_RANGE] = 37 << 16 | 511,
    [VI_X_SCALE] = 0x200,
    [VI_Y_SCALE] = 0x400,
};

static uint64_t at_bit(uint64_t value, unsigned bit) { return value << bit; }

static uint64_t corners(unsigned x0, unsigned y0, unsigned x1, unsigned y1) {
    return at_bit(x0, 46) | at_bit(y0, 34) | at_bit(x1, 14) | at_bit(y1, 2);
}

static void add(glow64_display_list *list, rdp_opcode opcode, uint64_t operands) {
    list->words = glow64_grow(list->words, list->count, sizeof *list->words);
    list->words[list->count++] = at_bit(opcode, 56) | operands;
}

glow64_display_list glow64_bench_display_list(unsigned sprites, unsigned frame) {
    const uint64_t intensity8 = at_bit(FORMAT_I, 53) | at_bit(SIZE_8, 51), bilinear = at_bit(0xB, 42);
    const uint64_t translucent = at_bit(BLEND_MEMORY, 22) | 1 << 14 | 1 << 6, texel_times_prim = 0x119623FF2FFFFF;
    glow64_display_list list = {0};
    add(&list, RDP_SET_COLOR_IMAGE, at_bit(SIZE_16, 51) | at_bit(WIDTH - 1, 32) | screen_of(frame));
    add(&list, RDP_SET_SCISSOR, corners(0, 0, WIDTH, HEIGHT));
    add(&list, RDP_SET_OTHER_MODES, at_bit(CYCLE_FILL, 52));
    add(&list, RDP_SET_FILL_COLOR, 0x08910891);
    add(&list, RDP_FILL_RECTANGLE, corners(WIDTH - 1, HEIGHT - 1, 0, 0));
    add(&list, RDP_SYNC_PIPE, 0);
    add(&list, RDP_SET_OTHER_MODES, bilinear | translucent);
    add(&list, RDP_SET_COMBINE, texel_times_prim);
    add(&list, RDP_SET_TEXTURE_IMAGE, intensity8 | at_bit(TEXTURE_SIDE - 1, 32) | TEXTURE);
    add(&list, RDP_SET_TILE, intensity8 | at_bit(TEXTURE_SIDE / 8, 41));
    add(&list, RDP_LOAD_TILE, corners(0, 0, TEXTURE_SIDE - 1, TEXTURE_SIDE - 1));
    for (unsigned i = 0; i < sprites; i++) {
        unsigned side = 8 + i * 13 % 56, step = (TEXTURE_SIDE << 10) / side; // s5.10
        unsigned x = (i * 97 + frame) % (WIDTH - side), y = (i * 61 + frame * 2) % (HEIGHT - side);
        add(&list, RDP_SET_PRIM_COLOR, i * 0x9E3779B1 | 0xC0);
        add(&list, RDP_TEXTURE_RECTANGLE, corners(x + side, y + side, x, y));
        add(&list, RDP_NO_OP, step << 16 | step); // the rectangle's second word
    }
    add(&list, RDP_SYNC_FULL, 0);
    return list;
}

void glow64_bench_texture(glow64_rdram *rdram) {
    for (int i = 0; i < TEXTURE_SIDE * TEXTURE_SIDE; i++) {
        int x = i % TEXTURE_SIDE - TEXTURE_SIDE / 2, y = i / TEXTURE_SIDE - TEXTURE_SIDE / 2;
        glow64_rdram_write(rdram, TEXTURE + i, &(uint8_t){max32(0, 240 - x * x - y * y)}, 1);
    }
}

static glow64_rdram *memory_with_texture(void) {
    glow64_rdram *rdram = glow64_allocated(glow64_rdram_create(GLOW64_RDRAM_4MIB));
    glow64_bench_texture(rdram);
    return rdram;
}

void glow64_bench_capture(FILE *to, unsigned sprites, unsigned frames) {
    glow64_rdram *rdram = memory_with_texture();
    capture_put_header(to, rdram->size);
    CAPTURE_PUT(to, RECORD_STAGE_BYTES, TEXTURE, TEXTURE_SIDE * TEXTURE_SIDE);
    for (int at = 0; at < TEXTURE_SIDE * TEXTURE_SIDE; at += 4) CAPTURE_PUT(to, load_be32(rdram->bytes + TEXTURE + at));
    CAPTURE_PUT(to, RECORD_FLUSH_BYTES);
    for (unsigned i = 0; i < VI_REGISTER_COUNT; i++) CAPTURE_PUT(to, RECORD_VIDEO_REGISTER, i, glow64_bench_video[i]);
    for (unsigned frame = 0; frame < frames; frame++) {
        glow64_display_list list = glow64_bench_display_list(sprites, frame);
        for (size_t at = 0, length; at < list.count; at += length) {
            length = glow64_rdp_command_length(list.words[at]);
            capture_put_command(to, list.words + at, length);
        }
        CAPTURE_PUT(to, RECORD_VIDEO_REGISTER, VI_ORIGIN, screen_of(frame), RECORD_END_OF_FRAME);
        free(list.words);
    }
    CAPTURE_PUT(to, RECORD_END_OF_FILE);
    glow64_rdram_destroy(rdram);
}

// The little of MIPS that the ROM and the microcode need.

typedef enum {
    BEQ = 4,
    BNE,
    ADDIU = 9,
    ANDI = 12,
    ORI,
    LUI = 15,
    COP2 = 18,
    LW = 35,
    SW = 43,
    LQV = 50,
    SQV = 58
} mips;
enum { ZERO, ADDRESS, VALUE, COUNT, SUM }; // registers

typedef struct {
    uint8_t bytes[1024];
    uint32_t size;
} code;

static void emit(code *text, uint32_t word) {
    store_be32(text->bytes + text->size, word);
    text->size += 4;
}

static void immediate(code *text, mips opcode, unsigned target, unsigned source, uint16_t value) {
    emit(text, (uint32_t)opcode << 26 | source << 21 | target << 16 | value);
}

static void set(code *text, unsigned target, uint32_t value) {
    immediate(text, LUI, target, ZERO, value >> 16);
    immediate(text, ORI, target, target, value);
}

// Compares `tested` with zero.
static void branch(code *text, mips opcode, unsigned tested, uint32_t target) {
    immediate(text, opcode, ZERO, tested, (target - text->size - 4) / 4);
    emit(text, 0);
}

static void poke(code *text, uint32_t address, uint32_t value) {
    set(text, ADDRESS, address);
    set(text, VALUE, value);
    immediate(text, SW, VALUE, ADDRESS, 0);
}

static void count_down(code *text, uint32_t loop) {
    immediate(text, ADDIU, COUNT, COUNT, -1);
    branch(text, BNE, COUNT, loop);
}

static void sum_memory(code *text, uint32_t address, uint32_t words) {
    enum { ADDU = 0x21 };
    set(text, ADDRESS, address);
    set(text, COUNT, words);
    uint32_t loop = text->size;
    immediate(text, LW, VALUE, ADDRESS, 0);
    emit(text, SUM << 21 | VALUE << 16 | SUM << 11 | ADDU);
    immediate(text, ADDIU, ADDRESS, ADDRESS, 4);
    count_down(text, loop);
}

static void wait_for_bits(code *text, uint32_t address, uint16_t bits) {
    set(text, ADDRESS, address);
    uint32_t loop = text->size;
    immediate(text, LW, VALUE, ADDRESS, 0);
    immediate(text, ANDI, VALUE, VALUE, bits);
    branch(text, BEQ, VALUE, loop);
}

void glow64_bench_rom(FILE *to, unsigned sprites) {
    const uint32_t cached = 0x80000000, dp_start = 0xA4100000, dp_end = 0xA4100004, vi = 0xA4400000;
    const uint32_t interrupts = 0xA4300008, vi_interrupt = 8;
    glow64_rdram *rdram = memory_with_texture();
    code text = {0};
    for (unsigned i = 0; i < VI_REGISTER_COUNT; i++) poke(&text, vi + 4 * i, glow64_bench_video[i]);
    uint32_t loop = text.size, end = LISTS;
    for (unsigned frame = 0; frame < 2; frame++) {
        poke(&text, dp_start, end);
        glow64_display_list list = glow64_bench_display_list(sprites, frame);
        for (size_t i = 0; i < list.count; i++, end += 8) store_be64(rdram->bytes + end, list.words[i]);
        free(list.words);
        poke(&text, dp_end, end);
        sum_memory(&text, cached, 20000);
        wait_for_bits(&text, interrupts, vi_interrupt);
        poke(&text, vi + 4 * VI_CURRENT_LINE, 0);
        poke(&text, vi + 4 * VI_ORIGIN, screen_of(frame));
    }
    branch(&text, BEQ, ZERO, loop);
    glow64_rdram_write(rdram, PROGRAM, text.bytes, text.size);

    uint8_t header[0x1000] = {0x80, 0x37, 0x12, 0x40};
    store_be32(header + 8, cached + PROGRAM);
    fwrite(header, sizeof header, 1, to);
    fwrite(rdram->bytes + PROGRAM, end - PROGRAM, 1, to);
    glow64_rdram_destroy(rdram);
}

void glow64_bench_microcode(FILE *to, uint32_t turns) {
    enum { VMULF = 0x00, VMACF = 0x08, VADD = 0x10, VLT = 0x20, VNOR = 0x2B, QUAD = 4 << 11, BREAK = 13 };
    static const uint8_t functions[] = {VNOR, VMULF, VMACF, VADD, VLT};
    code text = {0};
    set(&text, COUNT, turns);
    uint32_t loop = text.size;
    for (unsigned v = 0; v < 4; v++) immediate(&text, LQV, v, ADDRESS, QUAD | v);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        for (unsigned v = 0; v < 4; v++) immediate(&text, COP2, (v + 1) % 4, 16, v << 11 | v << 6 | functions[i]);
    for (unsigned v = 0; v < 4; v++) immediate(&text, SQV, v, ADDRESS, QUAD | v);
    immediate(&text, ADDIU, ADDRESS, ADDRESS, 64);
    count_down(&text, loop);
    emit(&text, BREAK);
    fwrite(text.bytes, text.size, 1, to);
}
