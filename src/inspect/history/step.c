#include "inspect/history/step.h"

typedef enum {
    ROW_TEXEL = 1,
    ROW_SECOND_TEXEL,
    ROW_SHADE,
    ROW_FIRST_CYCLE,
    ROW_COMBINER,
    ROW_COMBINER_WRAPS,
    ROW_MULTIPLIER_WRAPS,
    ROW_COVERAGE,
    ROW_ALPHA_TEST,
    ROW_NEXT_PIXEL,
    ROW_DEPTH_TEST,
    ROW_TESTS_OFF,
    ROW_BLENDER,
    ROW_BLEND,
    ROW_BLEND_WRAPS,
    ROW_UNMIXED,
    ROW_WRITES,
    ROW_WRITES_NARROW,
    ROW_WRITES_DEPTH,
    ROW_NOT_WRITTEN,
    ROW_READS,
    ROW_READS_NARROW,
    ROW_TAKES,
    ROW_TAKES_SCALED,
    ROW_STORES,
    ROW_STORES_NARROW,
    ROW_STORES_CLAMPED,
    ROW_COUNT,
} row;

const row_wording step_rows[ROW_COUNT + 1] = {
    {"", "", ROW_PLAIN},
    [ROW_TEXEL] = {"texel", "{rgba}", ROW_PLAIN},
    [ROW_SECOND_TEXEL] = {"texel 1", "{rgba}", ROW_PLAIN},
    [ROW_SHADE] = {"shade", "{rgba}", ROW_PLAIN},
    [ROW_FIRST_CYCLE] = {"cycle 1", "{wide rgba} = {formula}", ROW_PLAIN},
    [ROW_COMBINER] = {"combiner", "{rgba} = {formula}", ROW_PLAIN},
    [ROW_COMBINER_WRAPS] = {"WRAPS", "{word} ({int} - {int}) * {int}/256 + {int} = {int} becomes {int}", ROW_WRAP},
    [ROW_MULTIPLIER_WRAPS] = {"WRAPS", "{word} is multiplied by {int}/256, which is taken as {int}/256", ROW_WRAP},
    [ROW_COVERAGE] = {"coverage", "{byte}/8", ROW_PLAIN},
    [ROW_ALPHA_TEST] = {"alpha", "{byte} against {word} {byte}: {word}", ROW_PLAIN},
    [ROW_NEXT_PIXEL] = {"", "that is the next pixel's alpha, which is what 2-cycle mode tests", ROW_DETAIL},
    [ROW_DEPTH_TEST] = {"depth", "{depth} against the buffer's {depth}, with a tolerance of {depth}: {word}",
                        ROW_PLAIN},
    [ROW_TESTS_OFF] = {"tests", "{word}", ROW_DETAIL},
    [ROW_BLENDER] = {"blender", "{formula}", ROW_PLAIN},
    [ROW_BLEND] = {"", "{rgb} * {byte}/{byte} + {rgb} * {byte}/{byte} = {sum}", ROW_PLAIN},
    [ROW_BLEND_WRAPS] = {"WRAPS", "{word} {int} becomes {byte}", ROW_WRAP},
    [ROW_UNMIXED] = {"blender", "does not mix here", ROW_DETAIL},
    [ROW_WRITES] = {"writes", "{result}{word}", ROW_PLAIN},
    [ROW_WRITES_NARROW] = {"writes", "{result}{word}, stored as {stored}", ROW_PLAIN},
    [ROW_WRITES_DEPTH] = {"writes", "depth {depth}", ROW_PLAIN},
    [ROW_NOT_WRITTEN] = {"", "not written: {word}", ROW_REJECTION},
    [ROW_READS] = {"reads", "{rgb}", ROW_PLAIN},
    [ROW_READS_NARROW] = {"reads", "{rgb5}", ROW_PLAIN},
    [ROW_TAKES] = {"takes", "{rgb5} from {pixel}", ROW_PLAIN},
    [ROW_TAKES_SCALED] = {"takes", "{rgb5} from {pixel}, scaled up {byte} times with its neighbours", ROW_PLAIN},
    [ROW_STORES] = {"stores", "{rgb}", ROW_PLAIN},
    [ROW_STORES_NARROW] = {"stores", "{rgb5}", ROW_PLAIN},
    [ROW_STORES_CLAMPED] = {"stores", "{rgb5} = min(each, 31)", ROW_PLAIN},
};

const value_type step_value_types[] = {
    {.name = "byte", .kind = VALUE_NUMBER, .count = 1, .bytes = 1},
    {.name = "int", .kind = VALUE_NUMBER, .count = 1, .bytes = 2},
    {.name = "depth", .kind = VALUE_NUMBER, .count = 1, .bytes = 3},
    {.name = "rgb", .kind = VALUE_COLOR, .count = 3, .bytes = 1},
    {.name = "rgba", .kind = VALUE_COLOR, .count = 4, .bytes = 1},
    {.name = "sum", .kind = VALUE_COLOR, .count = 3, .bytes = 2, .guess = GUESS_BLEND},
    {.name = "result", .kind = VALUE_COLOR, .count = 3, .bytes = 1, .guess = GUESS_LAST_COLOR},
    {.name = "wide rgba", .kind = VALUE_COLOR, .count = 4, .bytes = 2},
    {.name = "rgb5", .kind = VALUE_COLOR5, .count = 3, .bytes = 1},
    {.name = "stored", .kind = VALUE_STORED},
    {.name = "word", .kind = VALUE_WORD, .count = 1, .bytes = 1},
    {.name = "formula", .kind = VALUE_FORMULA, .count = 1, .bytes = 1},
    {.name = "pixel", .kind = VALUE_PIXEL, .count = 3, .bytes = 2},
    {0},
};

// The channels come first, so that a channel is its own word.
typedef enum {
    WORD_NOTHING = CHANNELS,
    WORD_DITHERED,
    WORD_PASSES,
    WORD_FAILS,
    WORD_THRESHOLD,
    WORD_NOISE,
    WORD_ALPHA_OFF,
    WORD_DEPTH_OFF,
    WORD_BOTH_OFF,
    WORD_UNCOVERED,
    WORD_BEHIND,
    WORD_CUT_OUT,
    WORD_DEPTH_KEPT,
    WORD_COUNT,
} word;

const char *const step_words[WORD_COUNT + 1] = {
    [RED] = "red",
    [GREEN] = "green",
    [BLUE] = "blue",
    [ALPHA] = "alpha",
    [WORD_NOTHING] = "",
    [WORD_DITHERED] = " after dither",
    [WORD_PASSES] = "passes",
    [WORD_FAILS] = "fails",
    [WORD_THRESHOLD] = "the threshold",
    [WORD_NOISE] = "the noise",
    [WORD_ALPHA_OFF] = "the alpha test is off",
    [WORD_DEPTH_OFF] = "the depth test is off",
    [WORD_BOTH_OFF] = "the alpha and depth tests are off",
    [WORD_UNCOVERED] = "the primitive does not cover it",
    [WORD_BEHIND] = "it fails the depth test",
    [WORD_CUT_OUT] = "it fails the alpha test",
    [WORD_DEPTH_KEPT] = "depth writes are off",
};

const history_wording history_words = {
    .untouched = "Neither the RDP nor the RSP touched it in this frame.",
    .not_kept = "There was no room for the history of this row.",
    .source_not_kept = ", whose history there was no room for",
};

// ---- Building a step. A page has millions, so the cursors are local and everything is inlined. ----

typedef struct {
    uint8_t *row, *value;
    uint8_t color[3]; // the combiner's or the blender's, whichever came last
} cursor;

static inline cursor begin(step *made) {
    made->shape = (step_shape){0};
    return (cursor){.row = made->shape.rows, .value = made->values};
}

static inline void end(step *made, const cursor *at) {
    made->row_count = at->row - made->shape.rows;
    made->size = at->value - made->values;
}

static inline void put_row(cursor *at, row added) { *at->row++ = added; }
static inline void put_byte(cursor *at, unsigned value) { *at->value++ = value; }

static inline void put_bytes(cursor *at, const void *from, size_t size) {
    memcpy(at->value, from, size);
    at->value += size;
}

static inline void put_int(cursor *at, int16_t value) { put_bytes(at, &value, sizeof value); }
static inline void put_depth(cursor *at, uint32_t depth) { put_bytes(at, &depth, 3); }

static inline void put_color_row(cursor *at, row added, const uint8_t *color, size_t channels) {
    put_row(at, added);
    put_bytes(at, color, channels);
}

static inline void put_word_row(cursor *at, row added, unsigned index) {
    put_row(at, added);
    put_byte(at, index);
}

static inline void put_combiner_wraps(cursor *at, const glow64_rdp_combine *cycle) {
    enum { NINE_BITS = 512 };
    for (int c = RED; c < CHANNELS; c++) {
        if (cycle->c[c] < 0 && cycle->a[c] != cycle->b[c]) {
            put_word_row(at, ROW_MULTIPLIER_WRAPS, c);
            put_int(at, cycle->c[c] + NINE_BITS);
            put_int(at, cycle->c[c]);
        } else if (cycle->sum[c] != cycle->result[c]) {
            put_word_row(at, ROW_COMBINER_WRAPS, c);
            const int16_t terms[] = {cycle->a[c], cycle->b[c],   cycle->c[c],
                                     cycle->d[c], cycle->sum[c], cycle->result[c]};
            put_bytes(at, terms, sizeof terms);
        }
    }
}

static inline void put_combiner(cursor *at, const action *draw, const glow64_rdp_pixel *pixel) {
    if (draw->needs.texel0) put_color_row(at, ROW_TEXEL, pixel->texel[0], CHANNELS);
    if (draw->needs.texel1) put_color_row(at, ROW_SECOND_TEXEL, pixel->texel[1], CHANNELS);
    if (draw->needs.shade) put_color_row(at, ROW_SHADE, pixel->shade, CHANNELS);
    if (draw->formulas[FORMULA_FIRST_COMBINER]) {
        put_row(at, ROW_FIRST_CYCLE);
        put_bytes(at, pixel->combine[0].result, sizeof pixel->combine[0].result);
        put_byte(at, FORMULA_FIRST_COMBINER);
        if (pixel->combiner_wrapped) put_combiner_wraps(at, &pixel->combine[0]);
    }
    put_color_row(at, ROW_COMBINER, pixel->combined, CHANNELS);
    memcpy(at->color, pixel->combined, sizeof at->color);
    put_byte(at, FORMULA_COMBINER);
    if (pixel->combiner_wrapped) put_combiner_wraps(at, &pixel->combine[pixel->combine_count == 2]);
    if (pixel->coverage < 8) put_word_row(at, ROW_COVERAGE, pixel->coverage);
}

static inline void put_alpha_test(cursor *at, const glow64_rdp_alpha_test *test) {
    put_row(at, ROW_ALPHA_TEST);
    put_byte(at, test->alpha);
    put_byte(at, test->noisy ? WORD_NOISE : WORD_THRESHOLD);
    put_byte(at, test->threshold);
    put_byte(at, test->passes ? WORD_PASSES : WORD_FAILS);
    if (test->of_next_pixel) put_row(at, ROW_NEXT_PIXEL);
}

static inline void put_depth_test(cursor *at, const glow64_rdp_depth *depth) {
    put_row(at, ROW_DEPTH_TEST);
    put_depth(at, depth->pixel);
    put_depth(at, depth->memory);
    put_depth(at, depth->tolerance);
    put_byte(at, depth->passes ? WORD_PASSES : WORD_FAILS);
}

static inline int32_t guess_blend(int32_t total, int32_t whole) {
    return whole == 32 ? total / 32 : total / max32(whole, 1);
}

static inline void put_blend(cursor *at, const glow64_rdp_blend *blend, formula which, bool normalizes) {
    int32_t whole = normalizes ? blend->a + blend->b : 32;
    put_word_row(at, ROW_BLENDER, which);
    put_color_row(at, ROW_BLEND, blend->p, 3);
    put_byte(at, blend->a);
    put_byte(at, whole);
    put_bytes(at, blend->q, 3);
    put_byte(at, blend->b);
    put_byte(at, whole);
    for (int c = RED; c <= BLUE; c++) {
        put_int(at, (int16_t)(blend->sum[c] - guess_blend(blend->p[c] * blend->a + blend->q[c] * blend->b, whole)));
        at->color[c] = blend->sum[c];
    }
    for (int c = RED; c <= BLUE; c++) {
        if (blend->sum[c] <= UINT8_MAX) continue;
        put_word_row(at, ROW_BLEND_WRAPS, c);
        put_int(at, (int16_t)blend->sum[c]);
        put_byte(at, blend->sum[c]);
    }
}

static inline void put_blender(cursor *at, const action *draw, const glow64_rdp_pixel *pixel) {
    const glow64_rdp_blend *first = &pixel->blend[0], *last = &pixel->blend[pixel->blend_count == 2];
    if (draw->formulas[FORMULA_FIRST_BLENDER] && first->blended) put_blend(at, first, FORMULA_FIRST_BLENDER, false);
    if (last->blended)
        put_blend(at, last, FORMULA_BLENDER, draw->normalizes);
    else
        put_row(at, ROW_UNMIXED);
}

static inline void put_write(cursor *at, const action *draw, pixel_format format, const uint8_t color[3]) {
    if (format == PIXELS_DEPTH) {
        put_row(at, ROW_WRITES_DEPTH);
        put_depth(at, depth_of_color((uint8_t[]){color[RED] >> 3, color[GREEN] >> 3, color[BLUE] >> 3}));
        return;
    }
    put_row(at, format == PIXELS_RGBA16 ? ROW_WRITES_NARROW : ROW_WRITES);
    for (int c = RED; c <= BLUE; c++) put_byte(at, color[c] - at->color[c]);
    put_byte(at, draw->dithers ? WORD_DITHERED : WORD_NOTHING);
}

static inline void put_rejection(cursor *at, glow64_pixel_fate fate) {
    static const word reasons[] = {[GLOW64_PIXEL_WRITTEN] = WORD_DEPTH_KEPT,
                                   [GLOW64_PIXEL_UNCOVERED] = WORD_UNCOVERED,
                                   [GLOW64_PIXEL_BEHIND] = WORD_BEHIND,
                                   [GLOW64_PIXEL_CUT_OUT] = WORD_CUT_OUT};
    put_word_row(at, ROW_NOT_WRITTEN, reasons[fate]);
}

void step_of_draw(step *made, const action *draw, pixel_format format, const glow64_rdp_pixel *pixel) {
    cursor at = begin(made);
    bool combines = draw->formulas[FORMULA_COMBINER] && pixel->fate != GLOW64_PIXEL_UNCOVERED;
    bool alpha_tested = pixel->alpha_test.tested, depth_tested = pixel->depth.tested;
    if (combines) put_combiner(&at, draw, pixel);
    if (alpha_tested && pixel->fate != GLOW64_PIXEL_UNCOVERED) put_alpha_test(&at, &pixel->alpha_test);
    if (combines && depth_tested) put_depth_test(&at, &pixel->depth);
    if (pixel->fate == GLOW64_PIXEL_WRITTEN) {
        if (combines && !(alpha_tested && depth_tested))
            put_word_row(&at, ROW_TESTS_OFF,
                         alpha_tested   ? WORD_DEPTH_OFF
                         : depth_tested ? WORD_ALPHA_OFF
                                        : WORD_BOTH_OFF);
        if (combines) put_blender(&at, draw, pixel);
        put_write(&at, draw, format, pixel->result);
    } else {
        put_rejection(&at, pixel->fate);
    }
    end(made, &at);
}

void step_of_depth(step *made, const glow64_rdp_pixel *pixel) {
    cursor at = begin(made);
    if (pixel->depth.tested)
        put_depth_test(&at, &pixel->depth);
    else
        put_word_row(&at, ROW_TESTS_OFF, WORD_DEPTH_OFF);
    if (pixel->depth.written) {
        put_row(&at, ROW_WRITES_DEPTH);
        put_depth(&at, rdp_depth_of(pixel->depth.stored));
    } else {
        put_rejection(&at, pixel->fate);
    }
    end(made, &at);
}

void step_of_rewrite(step *made, pixel_format format, const rewrite *change) {
    cursor at = begin(made);
    bool narrow = format == PIXELS_RGBA16;
    if (format == PIXELS_DEPTH) {
        put_row(&at, ROW_WRITES_DEPTH);
        put_depth(&at, depth_of_color(change->after));
        end(made, &at);
        return;
    }
    if (change->was_read) put_color_row(&at, narrow ? ROW_READS_NARROW : ROW_READS, change->before, 3);
    if (change->source_kind != SOURCE_NONE) {
        put_color_row(&at, change->scale > 1 ? ROW_TAKES_SCALED : ROW_TAKES, change->source_color, 3);
        put_int(&at, (int16_t)change->source.surface);
        put_int(&at, (int16_t)change->source.at.x);
        put_int(&at, (int16_t)change->source.at.y);
        if (change->scale > 1) put_byte(&at, change->scale);
    }
    row stores = change->source_kind == SOURCE_CLAMPED ? ROW_STORES_CLAMPED : narrow ? ROW_STORES_NARROW : ROW_STORES;
    put_color_row(&at, stores, change->after, 3);
    end(made, &at);
}

// ---- Reading one ----

const value_type *step_next_value(const char **text, size_t *length) {
    *length = strcspn(*text, "{");
    *text += *length;
    if (!**text) return NULL;
    const char *name = *text + 1;
    size_t name_length = strcspn(name, "}");
    *text = name + name_length + 1;
    const value_type *type = step_value_types;
    while (strlen(type->name) != name_length || strncmp(type->name, name, name_length) != 0) type++;
    return type;
}

const int32_t *step_read_value(step_reader *reader, const value_type *type) {
    int32_t *numbers = reader->numbers + reader->count;
    for (int i = 0; i < type->count; i++, reader->bytes += type->bytes) {
        int32_t number = 0;
        memcpy(&number, reader->bytes, type->bytes);
        if (type->bytes == 2) number = (int16_t)number;
        if (type->guess == GUESS_LAST_COLOR) number = (uint8_t)(number + reader->color[i]);
        if (type->guess == GUESS_BLEND) {
            const int32_t *p = numbers - 10, *q = numbers - 5;
            number += guess_blend(p[i] * p[3] + q[i] * q[3], q[4]);
        }
        numbers[i] = number;
    }
    if (type->kind == VALUE_COLOR) memcpy(reader->color, numbers, type->count * sizeof *numbers);
    reader->count += type->count;
    return numbers;
}
