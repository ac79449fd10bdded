// Each element holds deflated bytes in base64. Steps and pixels are tables stored column by column, a plane for each
// byte, and each byte as its difference from the one before: neighbours are alike, so that compresses well.
#include "inspect/page.h"

#include "image/page.h"
#include "inspect/summary.h"
#include "rdp/commands/timing.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    size_t offset, size;
} column;

#define COLUMN(type, name, member)                                                                                     \
    { name, offsetof(type, member), sizeof(((type *)0)->member) }
#define BLEND_COLUMNS(n)                                                                                               \
    COLUMN(step, "p" #n, drawn.blend[n].p), COLUMN(step, "a" #n, drawn.blend[n].a),                                    \
        COLUMN(step, "q" #n, drawn.blend[n].q), COLUMN(step, "b" #n, drawn.blend[n].b),                                \
        COLUMN(step, "blended" #n, drawn.blend[n].blended), COLUMN(step, "sum" #n, drawn.blend[n].sum)

static const column drawn_columns[] = {
    COLUMN(step, "action", action),
    COLUMN(step, "address", address),
    {"fate", offsetof(step, drawn.fate), 1},
    COLUMN(step, "texel0", drawn.texel[0]),
    COLUMN(step, "texel1", drawn.texel[1]),
    COLUMN(step, "shade", drawn.shade),
    COLUMN(step, "combined", drawn.combined),
    COLUMN(step, "coverage", drawn.coverage),
    COLUMN(step, "blends", drawn.blend_count),
    BLEND_COLUMNS(0),
    BLEND_COLUMNS(1),
    COLUMN(step, "result", drawn.result),
    {0},
};

static const column rewrite_columns[] = {
    COLUMN(step, "action", action),           COLUMN(step, "address", address),
    COLUMN(step, "source", rewritten.source), COLUMN(step, "sourceKind", rewritten.source_kind),
    COLUMN(step, "scale", rewritten.scale),   COLUMN(step, "wasRead", rewritten.was_read),
    COLUMN(step, "before", rewritten.before), COLUMN(step, "sourceColor", rewritten.source_color),
    COLUMN(step, "after", rewritten.after),   {0},
};

typedef struct {
    uint8_t color[3], headroom;
    uint16_t draws;
    bool wrapped;
} map_pixel;

static const column map_columns[] = {
    COLUMN(map_pixel, "color", color),
    COLUMN(map_pixel, "headroom", headroom),
    COLUMN(map_pixel, "draws", draws),
    COLUMN(map_pixel, "wrapped", wrapped),
    {0},
};

typedef struct {
    const column *columns;
    size_t rows, size;
    uint8_t *bytes;
} table;

static table new_table(const column *columns, size_t rows) {
    table made = {.columns = columns, .rows = rows};
    for (const column *next = columns; next->name; next++) made.size += next->size * rows;
    made.bytes = glow64_allocated(malloc(made.size + 1));
    return made;
}

static void set_row(table *to, size_t row, const void *item) {
    uint8_t *cell = to->bytes + row;
    for (const column *next = to->columns; next->name; next++)
        for (size_t byte = 0; byte < next->size; byte++, cell += to->rows)
            *cell = ((const uint8_t *)item)[next->offset + byte];
}

static void deflate_table(table *data) {
    enum { LEVEL = 3 };
    if (data->columns)
        for (size_t i = data->size; i-- > 1;) data->bytes[i] -= data->bytes[i - 1];
    struct libdeflate_compressor *compressor = glow64_allocated(libdeflate_alloc_compressor(LEVEL));
    size_t room = libdeflate_zlib_compress_bound(compressor, data->size);
    uint8_t *packed = glow64_allocated(malloc(room));
    data->size = libdeflate_zlib_compress(compressor, data->bytes, data->size, packed, room);
    libdeflate_free_compressor(compressor);
    free(data->bytes);
    data->bytes = packed;
}

// Frees the table.
static void write_table(FILE *out, const char *kind, table *data) {
    glow64_markup(out, "<script type=\"text/plain\" class=\"%s\" data-rows=\"%zu\" data-columns=\"", kind, data->rows);
    for (const column *next = data->columns; next && next->name; next++)
        glow64_markup(out, "%s%s:%zu", next == data->columns ? "" : " ", next->name, next->size);
    fputs("\">", out);
    glow64_markup_base64(out, data->bytes, data->size);
    fputs("</script>\n", out);
    free(data->bytes);
}

static bool is_drawn(const frame_record *record, const step *next) {
    return record->actions[next->action].kind == ACTION_DRAW;
}

static table step_table(const frame_record *record, bool drawn) {
    const step *end = record->steps + record->step_count;
    size_t rows = 0;
    for (const step *next = record->steps; next < end; next++) rows += is_drawn(record, next) == drawn;
    table steps = new_table(drawn ? drawn_columns : rewrite_columns, rows);
    rows = 0;
    for (const step *next = record->steps; next < end; next++)
        if (is_drawn(record, next) == drawn) set_row(&steps, rows++, next);
    deflate_table(&steps);
    return steps;
}

static void write_steps(FILE *out, frame_record *record, size_t limit) {
    for (;;) {
        table drawn = step_table(record, true), rewritten = step_table(record, false);
        size_t size = drawn.size + rewritten.size;
        if (size <= limit || record->step_count == 0) {
            write_table(out, "drawn", &drawn);
            write_table(out, "rewritten", &rewritten);
            return;
        }
        free(drawn.bytes);
        free(rewritten.bytes);
        // The size goes roughly with the number of steps.
        uint64_t affordable = (uint64_t)record->step_count * limit / size;
        while (record->step_count > affordable) record_narrow(record);
    }
}

static void write_maps(FILE *out, const frame_record *record, const record_surface *surface) {
    const glow64_framebuffer *layout = &surface->layout;
    table maps = new_table(map_columns, (size_t)layout->width * layout->height);
    FOR_EACH_PIXEL(at, layout) {
        const pixel_tally *tally = &record->tallies[address_of(layout, at)];
        map_pixel pixel = {.headroom = headroom_of(tally), .draws = tally->draws, .wrapped = tally->wrapped};
        shown_color(surface, at, pixel.color);
        set_row(&maps, at.y * layout->width + at.x, &pixel);
    }
    deflate_table(&maps);
    write_table(out, "maps", &maps);
}

// An action is eight strings, each ended by a zero byte. The last is its numbers.
static void write_actions(FILE *out, const frame_record *record) {
    glow64_page text;
    glow64_page_open(&text);
    for (uint32_t i = 0; i < record->action_count; i++) {
        const action *next = &record->actions[i];
        const char *strings[] = {next->name,     next->text,       next->line,
                                 next->combiner, next->blender[0], next->blender[1]};
        for (size_t s = 0; s < COUNT_OF(strings); s++) fprintf(text.out, "%s%c", strings[s] ? strings[s] : "", 0);
        if (next->kind <= ACTION_DRAW) fprintf(text.out, "%016" PRIX64, next->word);
        fprintf(text.out, "%c%d %d %u %u %u %.4f %d %d %d %d %d%c", 0, next->kind, next->surface,
                (unsigned)next->findings, next->pixels, next->wrapped, next->cycles / RCP_CYCLES_PER_MS,
                next->usage.texel0, next->usage.texel1, next->usage.shade, next->normalizes, next->dithers, 0);
    }
    fclose(text.out);
    table actions = {.rows = record->action_count, .size = text.size, .bytes = glow64_allocated(text.text)};
    deflate_table(&actions);
    write_table(out, "actions", &actions);
}

void write_page_data(FILE *out, frame_record *record, size_t history_bytes) {
    write_steps(out, record, history_bytes);
    for (int i = 0; i < record->surface_count; i++) write_maps(out, record, &record->surfaces[i]);
    write_actions(out, record);
}
