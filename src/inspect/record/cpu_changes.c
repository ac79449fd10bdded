#include "inspect/record/cpu_changes.h"

static bool is_clamped_at(const frame_record *record, int source, position at, rewrite *change) {
    surface_color(&record->surfaces[SCREEN], at, change->after);
    surface_color(&record->surfaces[source], at, change->source_color);
    return is_clamp_of(change->after, change->source_color);
}

static bool was_converted_from(const frame_record *record, int source) {
    const glow64_framebuffer *screen = &record->surfaces[SCREEN].layout, *wide = &record->surfaces[source].layout;
    if (screen->bytes_per_pixel != 2 || wide->bytes_per_pixel != 4) return false;
    if (wide->width != screen->width || wide->height < screen->height) return false;
    // Black is the clamp of black by chance, and says nothing.
    int balance = 0;
    FOR_EACH_PIXEL(at, screen) {
        if (record->tallies[address_of(screen, at)].written) return false;
        rewrite change;
        bool clamped = is_clamped_at(record, source, at, &change);
        if (change.source_color[RED] | change.source_color[GREEN] | change.source_color[BLUE])
            balance += clamped ? 1 : -1;
    }
    return balance > 0;
}

void add_cpu_changes(frame_record *record) {
    const record_surface *screen = &record->surfaces[SCREEN];
    int source = record->surface_count - 1;
    while (source > SCREEN && !was_converted_from(record, source)) source--;

    bool begun = false;
    FOR_EACH_PIXEL(at, &screen->layout) {
        const pixel_tally *tally = &record->tallies[address_of(&screen->layout, at)];
        rewrite change = {.scale = 1};
        surface_color(screen, at, change.after);
        if (source > SCREEN && is_clamped_at(record, source, at, &change)) {
            change.source_kind = SOURCE_CLAMPED;
            change.source = (pixel_choice){source, at};
        } else if (!tally->written || memcmp(tally->stored, change.after, sizeof change.after) == 0) {
            continue;
        }
        if (!begun) {
            char *text = source > SCREEN ? glow64_format("converts surface %d into surface %d", source, SCREEN)
                                         : glow64_format("rewrites surface %d", SCREEN);
            record_add_action(record, (action){.kind = ACTION_CPU, .name = "CPU", .text = text, .surface = SCREEN});
            begun = true;
        }
        record_add_rewrite(record, at, &change);
    }
}
