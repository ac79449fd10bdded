// Shows a scene's pictures as the host does.
#include "runtime/clock.h"
#include "wrap.h"

#include <string.h>

// glow64 knows a new picture by a change of buffer. So on its machine a display of one buffer has two, and each
// picture starts as a copy of the last.
static bool has_one_buffer;
static const surface_t *last_shown;

void WRAP(display_init)(resolution_t size, bitdepth_t depth, uint32_t buffers, gamma_t gamma,
                        filter_options_t filters) {
    // Later versions of libdragon accept this combination, and these assert. The filter never changes the framebuffer.
    if (filters == FILTERS_DISABLED && depth == DEPTH_16_BPP && size.width <= 320) filters = FILTERS_RESAMPLE;
    has_one_buffer = buffers <= 1 && glow64_clock_is_steady;
    last_shown = NULL;
    REAL(display_init)(size, depth, has_one_buffer ? 2 : buffers, gamma, filters);
    // On an NTSC television, `trunk` shows 237 rows and `preview` all 240.
    volatile uint32_t *half_lines_shown = (uint32_t *)0xA4400028;
    if (*half_lines_shown == (37 << 16 | 511)) *half_lines_shown = 35 << 16 | 515;
}

static surface_t *continued(surface_t *next) {
    if (next && has_one_buffer && last_shown) memcpy(next->buffer, last_shown->buffer, next->stride * next->height);
    return next;
}

surface_t *WRAP(display_get)(void) { return continued(REAL(display_get)()); }
surface_t *WRAP(display_try_get)(void) { return continued(REAL(display_try_get)()); }

void WRAP(display_show)(surface_t *surface) {
    REAL(display_show)(surface);
    if (!surface) return;
    last_shown = surface;
    if (glow64_clock_is_steady) glow64_clock_show_picture();
}
