#include "generator.h"

#include "capture/writer.h"
#include "rdp/commands/needs.h"

enum { TEXTURES = 0x40000, TEXTURES_SIZE = 0x8000, RDRAM_SIZE = 4 << 20 };

typedef struct {
    FILE *file;
    case_family family;
    uint64_t random;
    int32_t width, height;
    rdp_size size;
    bool copies_only;
    rdp_state state;
} generator;

// Each value is drawn in a statement of its own, since compilers differ in the order of operands.
static uint64_t bits(generator *g) {
    uint64_t x = g->random += 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 32) * 0xD6E8FEB86659FD93U;
    x = (x ^ x >> 32) * 0xD6E8FEB86659FD93U;
    return x ^ x >> 32;
}

static int32_t between(generator *g, int32_t low, int32_t high) {
    return low + (int32_t)(bits(g) % (uint32_t)(high - low + 1));
}

static bool one_in(generator *g, int32_t count) { return between(g, 1, count) == 1; }

// Of either sign, with a length in bits that is itself random.
static int32_t of_length(generator *g, int32_t fewest, int32_t most) {
    int32_t length = between(g, fewest, most);
    return sign_extend(bits(g), length);
}

static void set(uint64_t *word, unsigned low, unsigned width, uint64_t value) {
    uint64_t mask = ((UINT64_C(1) << width) - 1) << low;
    *word = (*word & ~mask) | (value << low & mask);
}

static void put(generator *g, uint32_t word) { CAPTURE_PUT(g->file, word); }

static void put_command(generator *g, rdp_opcode opcode, uint64_t *words) {
    set(words, 56, 8, opcode);
    glow64_rdp_state_apply(&g->state, *words);
    capture_put_command(g->file, words, rdp_command_length(opcode));
}

static void put_word(generator *g, rdp_opcode opcode, uint64_t word) { put_command(g, opcode, &word); }

static uint64_t corners(int32_t x0, int32_t y0, int32_t x1, int32_t y1, uint64_t tile) {
    return (uint64_t)(x0 & 0xFFF) << 44 | (uint64_t)(y0 & 0xFFF) << 32 | tile << 24 | (x1 & 0xFFF) << 12 | (y1 & 0xFFF);
}

static void stage_noise(generator *g, record_type type, uint32_t offset, uint32_t size, uint32_t mask) {
    put(g, type);
    put(g, offset);
    put(g, size);
    for (uint32_t i = 0; i < size / 4; i++) put(g, bits(g) & mask);
}

static void set_target(generator *g) {
    g->width = one_in(g, 30) ? between(g, 1, 1024) : between(g, 1, 72);
    g->height = min32(between(g, 1, 48), 0x1800 / g->width);
    g->size = between(g, SIZE_16, SIZE_32);
    if (g->family == CASES_OF_BYTES) g->size = between(g, SIZE_4, SIZE_16);
    g->copies_only = g->family == CASES_OF_BYTES && g->size == SIZE_16;

    uint64_t image = bits(g);
    uint32_t color = CASE_MEMORY + 0x100 + 2 * between(g, 0, 63), depth = CASE_MEMORY + 0x8000 + between(g, 0, 63);
    if (g->family == CASES_OF_BYTES) {
        color += between(g, 0, 1);
    } else if (one_in(g, 8)) {
        depth = color + of_length(g, 1, 9);
    }
    if (!one_in(g, 5)) set(&image, 53, 3, FORMAT_RGBA);
    set(&image, 51, 2, g->size);
    set(&image, 32, 10, g->width - 1);
    set(&image, 0, 24, color);
    put_word(g, RDP_SET_COLOR_IMAGE, image);
    put_word(g, RDP_SET_DEPTH_IMAGE, depth);

    int32_t edges[4] = {0, 0, 4 * g->width - between(g, 0, 1), 4 * g->height};
    if (one_in(g, 3))
        for (int i = 0; i < 4; i++) edges[i] = clamp32(edges[i] + of_length(g, 2, 6), 0, 4095);
    edges[3] = min32(edges[3], 4 * g->height + 4);
    put_word(g, RDP_SET_SCISSOR, corners(edges[0], edges[1], edges[2], edges[3], one_in(g, 8) ? between(g, 1, 3) : 0));
}

static void set_tile(generator *g, uint64_t tile, const uint64_t *like) {
    uint64_t word = bits(g);
    if (like) set(&word, 51, 5, *like >> 51);
    if (!one_in(g, 4)) set(&word, 41, 9, between(g, 0, 16));
    for (unsigned low = 0; low <= 10; low += 10) {
        if (!one_in(g, 4)) set(&word, low, 4, 0);
        if (!one_in(g, 3)) set(&word, low + 4, 4, between(g, 0, 6));
    }
    set(&word, 24, 3, tile);
    put_word(g, RDP_SET_TILE, word);
}

static void load_texture(generator *g) {
    static const rdp_opcode loads[] = {RDP_LOAD_TILE, RDP_LOAD_TILE, RDP_LOAD_BLOCK, RDP_LOAD_TLUT};
    const rdp_opcode opcode = loads[between(g, 0, 3)];
    uint64_t image = bits(g), tile = between(g, 0, 7);
    uint32_t address = one_in(g, 8)    ? CASE_MEMORY
                       : one_in(g, 30) ? RDRAM_SIZE - 0x400
                       : one_in(g, 30) ? 0xFFFC00
                                       : TEXTURES;
    set(&image, 51, 2, opcode == RDP_LOAD_TLUT && !one_in(g, 4) ? SIZE_16 : between(g, SIZE_8, SIZE_32));
    set(&image, 32, 10, between(g, 0, 63));
    set(&image, 0, 24, address + between(g, 0, 0x3FF));
    put_word(g, RDP_SET_TEXTURE_IMAGE, image);

    int32_t x = one_in(g, 20) ? between(g, 0, 4095) : between(g, 0, 60);
    int32_t y = between(g, 0, 60);
    int32_t right = x + between(g, -4, 160);
    int32_t bottom = max32(y + between(g, -4, 100), 0);
    if (opcode == RDP_LOAD_TLUT && !one_in(g, 4)) {
        put_word(g, RDP_SET_TILE, UINT64_C(256) << 32 | tile << 24);
        right = x + 1020;
    } else {
        set_tile(g, tile, one_in(g, 4) ? NULL : &image);
    }
    if (opcode == RDP_LOAD_BLOCK && one_in(g, 2)) // as games load them, with no line
        put_word(g, RDP_SET_TILE, (image & UINT64_C(0x1F) << 51) | (bits(g) & UINT64_C(0xFF) << 32) | tile << 24);
    if (opcode == RDP_LOAD_TLUT) bottom = y;
    if (opcode == RDP_LOAD_BLOCK) {
        right = x + between(g, 0, 2047) / between(g, 1, 4);
        bottom = one_in(g, 3) ? 0 : of_length(g, 6, 13);
    }
    put_word(g, opcode, corners(x, y, right, bottom, tile));
}

static void set_tiles(generator *g) {
    uint64_t like = bits(g);
    if (one_in(g, 3)) set(&like, 51, 5, FORMAT_RGBA << 2 | SIZE_16);
    for (uint64_t tile = 0; tile < 8; tile++) {
        set_tile(g, tile, one_in(g, 4) ? NULL : &like);
        uint64_t size = bits(g);
        if (!one_in(g, 6)) size &= corners(15, 15, 255, 255, 0);
        set(&size, 24, 3, tile);
        put_word(g, RDP_SET_TILE_SIZE, size);
    }
}

static void set_combiner(generator *g) {
    uint64_t word = bits(g);
    static const uint8_t colors[][2] = {{52, 4}, {37, 4}, {28, 4}, {24, 4}, {47, 5}, {32, 5}, {15, 3}, {6, 3}};
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        if (one_in(g, 2)) set(&word, colors[i][0], colors[i][1], between(g, 1, 5));
        if (i < 2 && bit_field(word, colors[i][0], 4) == 7) set(&word, colors[i][0], 4, 6); // not noise
    }
    // Half of the combiners have no feedback.
    static const uint8_t alphas[] = {44, 12, 9, 21, 3, 0};
    if (one_in(g, 2)) {
        for (size_t i = 0; i < COUNT_OF(colors); i++)
            if (!bit_field(word, colors[i][0], colors[i][1])) set(&word, colors[i][0], colors[i][1], 4);
        for (size_t i = 0; i < COUNT_OF(alphas); i++)
            if (!bit_field(word, alphas[i], 3)) set(&word, alphas[i], 3, 1);
    }
    put_word(g, RDP_SET_COMBINE, word);
}

static rdp_cycle_type set_modes(generator *g) {
    uint64_t word = bits(g);
    static const uint8_t seldom[] = {51, 50, 49, 48, 47, 44, 41, 40, 13, 12, 7, 4, 2, 0}, mostly[] = {43, 42, 6};
    for (size_t i = 0; i < COUNT_OF(seldom); i++)
        if (one_in(g, 2)) set(&word, seldom[i], 1, 0);
    for (size_t i = 0; i < COUNT_OF(mostly); i++)
        if (!one_in(g, 3)) set(&word, mostly[i], 1, 1);
    if (bit_field(word, 38, 2) == RGB_DITHER_NOISE) set(&word, 38, 2, RGB_DITHER_NONE);
    if (bit_field(word, 36, 2) == ALPHA_DITHER_NOISE) set(&word, 36, 2, ALPHA_DITHER_NONE);
    set(&word, 1, 1, 0);

    rdp_cycle_type type = one_in(g, 6) ? between(g, CYCLE_COPY, CYCLE_FILL) : between(g, CYCLE_ONE, CYCLE_TWO);
    if (g->copies_only || (type == CYCLE_FILL && g->size == SIZE_4)) type = CYCLE_COPY;
    if (type == CYCLE_COPY && g->size == SIZE_32) type = CYCLE_ONE;
    if (type == CYCLE_FILL) set(&word, 4, 3, 0);
    set(&word, 52, 2, type);
    put_word(g, RDP_SET_OTHER_MODES, word);
    return type;
}

static void set_colors(generator *g) {
    static const rdp_opcode registers[] = {RDP_SET_KEY_GB,      RDP_SET_KEY_R,      RDP_SET_CONVERT,
                                           RDP_SET_PRIM_DEPTH,  RDP_SET_FILL_COLOR, RDP_SET_FOG_COLOR,
                                           RDP_SET_BLEND_COLOR, RDP_SET_PRIM_COLOR, RDP_SET_ENV_COLOR};
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        uint64_t word = bits(g);
        if (one_in(g, 3)) word &= bits(g);
        if (one_in(g, 6)) word |= 0xFF;
        if (one_in(g, 2)) put_word(g, registers[i], word);
    }
}

static uint64_t edge(int32_t x0, int32_t y0, int32_t x1, int32_t y1, int32_t quarters_early) {
    int32_t slope = y1 > y0 ? (x1 - x0) * 0x10000 / (y1 - y0) : 0;
    return (uint64_t)(uint32_t)(x0 * 0x4000 - slope / 4 * quarters_early) << 32 | (uint32_t)slope;
}

// Words 0 to 3. Coordinates are quarter pixels.
static void outline_triangle(generator *g, uint64_t *words) {
    int32_t x[3], y[3], reach = one_in(g, 4) ? 12 : 4 * max32(g->height, 16);
    y[0] = between(g, -20, 4 * g->height);
    for (int i = 1; i < 3; i++) y[i] = y[i - 1] + between(g, 0, reach / 2);
    for (int i = 0; i < 3; i++) x[i] = between(g, -20, 4 * g->width + 20);
    for (int i = 0; i < 3; i++) set(words, 16 * i, 14, y[i]);
    set(words, 55, 1, (x[1] - x[0]) * (y[2] - y[0]) > (x[2] - x[0]) * (y[1] - y[0]));
    words[1] = edge(x[1], y[1], x[2], y[2], 0);
    words[2] = edge(x[0], y[0], x[2], y[2], y[0] & 3);
    words[3] = edge(x[0], y[0], x[1], y[1], y[0] & 3);
    // Some are not triangles at all.
    while (one_in(g, 6)) {
        uint64_t *word = words + between(g, 0, 3), flips = bits(g);
        flips &= bits(g);
        *word ^= flips & bits(g);
    }
}

static void fill_block(generator *g, uint64_t *block, bool texture) {
    int32_t longest_step = between(g, 14, 26);
    for (int field = 0; field < 4; field++) {
        for (int kind = 0; kind < 4; kind++) {
            int32_t value = kind ? of_length(g, 10, longest_step) : of_length(g, 22, 30);
            if (!kind && !one_in(g, 8) && (!texture || field == 2)) value = bits(g) & (texture ? 0x7FFFFFFF : 0xFFFFFF);
            if (one_in(g, 100)) value = bits(g);
            uint64_t *whole = block + kind % 2 + kind / 2 * 4;
            set(whole, 48 - 16 * field, 16, (uint32_t)value >> 16);
            set(whole + 2, 48 - 16 * field, 16, value);
        }
    }
}

static void draw_triangle(generator *g, bool rightwards_only) {
    uint64_t words[RDP_LONGEST_COMMAND] = {bits(g)}, *next = words + 4;
    rdp_opcode opcode = RDP_TRIANGLE | (one_in(g, 2) ? 7 : between(g, 0, 7));
    // The reference differs from a console where shade is missing.
    if (glow64_rdp_needs_of(&g->state).shade) opcode |= TRIANGLE_SHADE;
    outline_triangle(g, words);
    if (rightwards_only) set(words, 55, 1, 1);
    for (unsigned block = TRIANGLE_SHADE; block >= TRIANGLE_TEXTURE; block /= 2) {
        if (!(opcode & block)) continue;
        fill_block(g, next, block == TRIANGLE_TEXTURE);
        next += 8;
    }
    for (int i = 0; i < 4; i++) set(next + i / 2, i % 2 ? 0 : 32, 32, of_length(g, i ? 8 : 32, i ? 28 : 32));
    if (one_in(g, 2)) set(next, 63, 1, 0);
    if (one_in(g, 3)) set(next, 56, 8, 0x7F >> between(g, 0, 1) << 1);
    put_command(g, opcode, words);
}

static void draw_rectangle(generator *g) {
    static const rdp_opcode kinds[] = {RDP_TEXTURE_RECTANGLE, RDP_TEXTURE_RECTANGLE, RDP_TEXTURE_RECTANGLE_FLIP,
                                       RDP_FILL_RECTANGLE};
    int32_t grid = one_in(g, 2) ? ~3 : ~0, x = between(g, 0, 3 * g->width), y = between(g, 0, 3 * g->height);
    int32_t right = min32(x + between(g, -2, 4 * g->width), 4095), bottom = y + between(g, -2, 4 * g->height);
    uint64_t words[2] = {corners(right & grid, bottom & grid, x & grid, y & grid, between(g, 0, 7))};
    for (unsigned low = 0; low < 64; low += 16) set(words + 1, low, 16, of_length(g, 8, one_in(g, 8) ? 16 : 12));
    // Steps of half a texel put pixels in the very middle of four.
    if (one_in(g, 3)) words[1] &= 0xFFF0FFF0FE00FE00U;
    // Copy mode usually takes one texel a pixel.
    if (g->state.modes.cycle_type == CYCLE_COPY && one_in(g, 2)) set(words + 1, 16, 16, 4 << 10);
    put_command(g, kinds[between(g, 0, 3)], words);
}

static void write_case(generator *g) {
    put(g, RECORD_FLUSH_BYTES);
    put(g, RECORD_FLUSH_HIDDEN);
    set_target(g);
    for (int32_t passes = between(g, 1, 3); passes > 0; passes--) {
        for (int32_t loads = between(g, 0, 2); loads > 0; loads--) load_texture(g);
        set_tiles(g);
        set_colors(g);
        set_combiner(g);
        bool copies_words = set_modes(g) == CYCLE_COPY && g->family == CASES_OF_WORDS;
        // Some passes fill a batch, with colours that change in it.
        for (int32_t primitives = one_in(g, 16) ? between(g, 4, 40) : between(g, 1, 3); primitives > 0; primitives--) {
            if (one_in(g, 8)) {
                put_word(g, RDP_SYNC_PIPE, 0);
                put_word(g, RDP_SET_ENV_COLOR, bits(g));
                put_word(g, RDP_SET_PRIM_DEPTH, bits(g));
                put_word(g, RDP_SET_PRIM_COLOR, (uint32_t)bits(g));
            }
            if (one_in(g, 3))
                draw_rectangle(g);
            else
                draw_triangle(g, copies_words);
            if (one_in(g, 8)) load_texture(g);
        }
        put_word(g, RDP_SYNC_PIPE, 0);
    }
    put(g, RECORD_END_OF_FRAME);
}

void write_cases(FILE *to, case_family family, uint64_t seed, uint32_t count) {
    generator g = {.file = to, .family = family, .random = seed << 32};
    capture_put_header(to, RDRAM_SIZE);
    stage_noise(&g, RECORD_STAGE_BYTES, CASE_MEMORY, CASE_MEMORY_SIZE, ~0U);
    stage_noise(&g, RECORD_STAGE_HIDDEN, CASE_MEMORY / 2, CASE_MEMORY_SIZE / 2, 0x03030303);
    stage_noise(&g, RECORD_STAGE_BYTES, TEXTURES, TEXTURES_SIZE, ~0U);
    stage_noise(&g, RECORD_STAGE_BYTES, RDRAM_SIZE - 0x400, 0x400, ~0U);
    stage_noise(&g, RECORD_STAGE_BYTES, 0, 0x400, ~0U);
    for (uint32_t i = 0; i < count; i++) write_case(&g);
    put(&g, RECORD_END_OF_FILE);
}
