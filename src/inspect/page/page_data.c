// Each element holds zlib streams in base64. There are three kinds:
//  - a list of objects, as one string per field, each ended by a zero byte. A field whose name starts with # is a
//  number.
//  - planes of bytes, each byte as its difference from the one before: neighbours are alike, so that compresses well.
//  - a band of steps, as history/store.h describes.
#include "inspect/page/page.h"

#include "image/page.h"
#include "inspect/summary.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

// Finishes a <script> element's opening tag, and writes its content. Frees the bytes.
static void write_packed(FILE *out, const frame_record *record, void *bytes, size_t size) {
    uint8_t *packed = store_compress(record->steps, bytes, &size);
    fputc('>', out);
    glow64_markup_base64(out, packed, size);
    fputs("</script>\n", out);
    free(packed);
    free(bytes);
}

// ---- Lists ----

static void put_text(FILE *to, const char *text) { fwrite(text ? text : "", 1, text ? strlen(text) + 1 : 1, to); }

// The format has a space after each field.
__attribute__((format(printf, 2, 3))) static void put_numbers(FILE *to, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    size_t length = min32(vsnprintf(text, sizeof text, format, arguments), sizeof text - 1);
    va_end(arguments);
    for (size_t i = 0; i < length; i++)
        if (text[i] == ' ') text[i] = '\0';
    fwrite(text, 1, length, to);
}

typedef void list_writer(FILE *to, const frame_record *record);

static void write_list(FILE *out, const frame_record *record, const char *name, const char *fields, list_writer *put) {
    glow64_page text;
    glow64_page_open(&text);
    put(text.out, record);
    fclose(text.out);
    glow64_markup(out, "<script type=\"text/plain\" id=\"%s-list\" data-fields=\"%s\"", name, fields);
    write_packed(out, record, glow64_allocated(text.text), text.size);
}

static void put_rows(FILE *to, const frame_record *record) {
    (void)record;
    static const char *const styles[] = {
        [ROW_PLAIN] = "", [ROW_DETAIL] = "dim", [ROW_WRAP] = "wrap", [ROW_REJECTION] = "rejection"};
    for (const row_wording *row = step_rows; row->text; row++) {
        put_text(to, row->label);
        put_text(to, row->text);
        put_text(to, styles[row->style]);
    }
}

static void put_types(FILE *to, const frame_record *record) {
    (void)record;
    static const char *const kinds[] = {
        [VALUE_NUMBER] = "number", [VALUE_COLOR] = "color",     [VALUE_COLOR5] = "color5", [VALUE_STORED] = "stored",
        [VALUE_WORD] = "word",     [VALUE_FORMULA] = "formula", [VALUE_PIXEL] = "pixel"};
    for (const value_type *type = step_value_types; type->name; type++) {
        put_text(to, type->name);
        put_text(to, kinds[type->kind]);
        put_numbers(to, "%u %u %d ", type->count, type->bytes, type->guess);
    }
}

static void put_words(FILE *to, const frame_record *record) {
    (void)record;
    for (const char *const *word = step_words; *word; word++) put_text(to, *word);
}

static void put_shapes(FILE *to, const frame_record *record) {
    for (uint32_t i = 0; i < record->steps->shape_count; i++) {
        const known_shape *known = &record->steps->shapes[i];
        for (const uint8_t *row = known->shape.rows; *row; row++) fprintf(to, "%u,", *row);
        put_numbers(to, " %u ", known->size);
    }
}

static void put_lines(FILE *to, const frame_record *record) {
    for (uint32_t line = 0; line <= record->line_count; line++) put_text(to, line_text(record, line));
}

static void put_actions(FILE *to, const frame_record *record) {
    for (uint32_t i = 0; i < record->action_count; i++) {
        const action *next = &record->actions[i];
        put_text(to, next->name);
        put_text(to, next->text);
        for (int k = 0; k < FORMULAS; k++) put_text(to, next->formulas[k]);
        if (next->kind <= ACTION_DRAW) fprintf(to, "%016" PRIX64, next->word);
        put_numbers(to, " %" PRIu64 " %d %u %d %u %u %.4f %u %u %d ", next->findings, next->kind, next->line,
                    next->surface, next->pixels, next->wrapped, next->ms, next->first_run, next->run_count,
                    i < record->outlined_actions);
    }
}

static void put_surfaces(FILE *to, const frame_record *record) {
    for (int i = 0; i < record->surface_count; i++) {
        const record_surface *surface = &record->surfaces[i];
        surface_summary summary = summarize_surface(record, i);
        put_text(to, format_name(surface));
        put_numbers(to, "%u %u %d %u %u %u %.2f %u %" PRIu64 " ", surface->layout.width, surface->layout.height,
                    surface->format == PIXELS_DEPTH ? i : surface->depth_surface, summary.wrapped,
                    summary.wrapped_in_combiner, summary.least_headroom, summary.mean_draws, summary.most_draws,
                    summary.hidden_draws);
        put_numbers(to, "%u %u ", record->steps->surfaces[i].focus_band, record->steps->surfaces[i].reach);
    }
}

// ---- Planes ----

// Writes `count` items of `size` bytes each, as a plane for each byte.
static void write_planes(FILE *out, const frame_record *record, const char *name, const void *items, size_t count,
                         size_t size) {
    uint8_t *planes = glow64_allocated(malloc(count * size + 1)), *to = planes, previous = 0;
    for (size_t byte = 0; byte < size; byte++) {
        for (size_t i = 0; i < count; i++) {
            uint8_t value = ((const uint8_t *)items)[i * size + byte];
            *to++ = value - previous;
            previous = value;
        }
    }
    glow64_markup(out, "<script type=\"text/plain\" class=\"%s\" data-count=\"%zu\"", name, count);
    write_packed(out, record, planes, count * size);
}

// data.js names these in the same order.
typedef struct {
    uint8_t color[3]; // or the depth, lowest byte first
    uint8_t headroom, wrapped, coverage, hidden_draws, draws[2];
} map_pixel;

static void write_maps(FILE *out, const frame_record *record, const record_surface *surface) {
    const glow64_framebuffer *layout = &surface->layout;
    size_t count = (size_t)layout->width * layout->height;
    map_pixel *pixels = glow64_allocated(malloc((count + 1) * sizeof *pixels)), *pixel = pixels;
    FOR_EACH_PIXEL(at, layout) {
        const pixel_tally *tally = &record->tallies[address_of(layout, at)];
        *pixel = (map_pixel){.headroom = headroom_of(tally),
                             .wrapped = tally->wrapped,
                             .coverage = surface_coverage(surface, at),
                             .hidden_draws = tally->hidden_draws,
                             .draws = {tally->draws & UINT8_MAX, tally->draws >> 8}};
        if (surface->format == PIXELS_DEPTH)
            memcpy(pixel->color, &(uint32_t){surface_depth(surface, at)}, sizeof pixel->color);
        else
            shown_color(surface, at, pixel->color);
        pixel++;
    }
    write_planes(out, record, "maps", pixels, count, sizeof *pixels);
    free(pixels);
}

// ---- Steps ----

static void write_bands(FILE *out, const frame_record *record, int surface) {
    for (unsigned index = 0; index < STORE_MAX_BANDS; index++) {
        const step_band *band = &record->steps->surfaces[surface].bands[index];
        if (!band->size) continue;
        fprintf(out, "<script type=\"text/plain\" id=\"band-%d-%u\" data-chunks=\"", surface, index);
        for (size_t i = 0; i < band->chunk_count; i++) fprintf(out, "%s%u", i ? " " : "", band->chunk_sizes[i]);
        fputs("\">", out);
        glow64_markup_base64(out, band->packed, band->size);
        fputs("</script>\n", out);
    }
}

void write_page_data(FILE *out, const frame_record *record) {
    write_list(out, record, "rows", "label text style", put_rows);
    write_list(out, record, "types", "name kind #count #bytes #guess", put_types);
    write_list(out, record, "words", "text", put_words);
    write_list(out, record, "shapes", "rows #size", put_shapes);
    write_list(out, record, "lines", "text", put_lines);
    write_list(out, record, "actions",
               "name text formula0 formula1 formula2 formula3 word findings #kind #line #surface #pixels #wrapped #ms "
               "#firstRun #runCount #outlined",
               put_actions);
    write_list(out, record, "surfaces",
               "format #width #height #depthSurface #wrapped #wrappedInCombiner #headroom #meanDraws #mostDraws "
               "#hiddenDraws #focusBand #reach",
               put_surfaces);
    write_planes(out, record, "runs", record->runs, record->run_count, sizeof *record->runs);
    write_planes(out, record, "television", record->television.rgb, glow64_image_size(&record->television) / 3, 3);
    for (int i = 0; i < record->surface_count; i++) {
        write_maps(out, record, &record->surfaces[i]);
        write_bands(out, record, i);
    }
}
