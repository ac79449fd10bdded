#include "pieces.h"

enum { NARROW_COLUMNS = 128 };

// 4-bit texels load in pairs.
static int row_bytes(tex_format_t format, glow64_texel_range s) {
    return glow64_tmem_pitch(format, s.end - (TEX_FORMAT_BITDEPTH(format) == 4 ? s.start & ~1 : s.start));
}

int glow64_rows_that_fit(tex_format_t format, glow64_texel_range s) {
    return glow64_tmem_capacity(format) / row_bytes(format, s);
}

static void load(const glow64_pieces *picture, tex_loader_t *loader, glow64_texel_range s, glow64_texel_range t) {
    if (picture->as_libdragon || surface_get_format(picture->surface) != FMT_RGBA32) {
        tex_loader_load(loader, s.start, t.start, s.end, t.end);
        return;
    }
    // libdragon would choose Load Block for more RGBA32 rows than that command can count.
    rdpq_set_texture_image(picture->surface);
    rdpq_set_tile(picture->tile, FMT_RGBA32, 0, row_bytes(FMT_RGBA32, s), NULL);
    rdpq_load_tile(picture->tile, s.start, t.start, s.end, t.end);
}

typedef struct {
    glow64_texel_range loaded, drawn;
} piece;

// The piece of `whole` that draws from `start` on, and loads at most `capacity` texels.
static piece cut(const glow64_pieces *picture, glow64_texel_range whole, int start, int capacity) {
    int overlap = picture->filtering;
    int first = start > (picture->as_libdragon ? 0 : whole.start) ? start - overlap : start;
    if (first + capacity >= whole.end) return (piece){{first, whole.end}, {start, whole.end}};
    return (piece){{first, first + capacity}, {start, first + capacity - overlap}};
}

int glow64_pieces_draw(const glow64_pieces *picture) {
    glow64_texel_range s = picture->s, t = picture->t;
    assertf(s.start >= 0 && s.start <= s.end, "Invalid texture load: s0:%d s1:%d", s.start, s.end);
    assertf(t.start >= 0, "Invalid texture load: t0:%d t1:%d", t.start, t.end);
    if (s.start == s.end) return 0;

    // Whole rows, unless so few of them fit that a piece would be all overlap.
    tex_format_t format = surface_get_format(picture->surface);
    int capacity = glow64_rows_that_fit(format, s), count = 0;
    bool too_wide = capacity < (picture->filtering ? 3 : 1);
    // One loader for all the pieces describes their tile only when it changes.
    tex_loader_t loader = tex_loader_init(picture->tile, picture->surface);
    for (piece columns = {s, {s.start, s.start}}; columns.drawn.end < s.end;) {
        columns = too_wide ? cut(picture, s, columns.drawn.end, NARROW_COLUMNS) : (piece){s, s};
        if (too_wide) capacity = glow64_rows_that_fit(format, columns.loaded);
        for (piece rows = {t, {t.start, t.start}}; rows.drawn.end < t.end; count++) {
            rows = cut(picture, t, rows.drawn.end, capacity);
            load(picture, &loader, columns.loaded, rows.loaded);
            picture->draw(picture->context, columns.drawn, rows.drawn);
        }
    }
    return count;
}
