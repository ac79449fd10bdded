#include "host/context.h"
#include "host/memory/queue.h"
#include "host/rdpq/kernel.h"
#include "host/system/screen.h"

#include "base/video.h"
#include "runtime/clock.h"

#include <libdragon.h>

enum { MOST_BUFFERS = 32 };

typedef struct {
    surface_t surface;
    bool taken;
    glow64_mark drawn; // the work that had to end before it could be on screen
} display_buffer;

// On each side of the picture, in a television's 640x480.
typedef struct {
    int across, down;
} borders;

static struct display {
    display_buffer buffers[MOST_BUFFERS];
    uint32_t count;
    uint32_t next; // buffers are taken in turn, as on a console
    surface_t depth;
    uint32_t frames_shown;
    uint32_t video_control;
    borders borders;
    glow64_mark shown_work;
} display;

void glow64_display_reset(void) { display = (struct display){0}; }

uint32_t glow64_frames_shown(void) { return display.frames_shown; }

static uint32_t video_control(resolution_t resolution, bitdepth_t depth, gamma_t gamma, filter_options_t filters) {
    static const uint32_t filter_bits[] = {
        [FILTERS_DISABLED] = VI_REPLICATE,
        [FILTERS_RESAMPLE] = VI_RESAMPLE_ONLY,
        [FILTERS_DEDITHER] = VI_REPLICATE | VI_DITHER_FILTER,
        [FILTERS_RESAMPLE_ANTIALIAS] = VI_DIVOT,
        [FILTERS_RESAMPLE_ANTIALIAS_DEDITHER] = VI_DIVOT | VI_DITHER_FILTER,
    };
    uint32_t control = VI_ON | (filters < COUNT_OF(filter_bits) ? filter_bits[filters] : 0);
    if (depth == DEPTH_32_BPP) control = (control | VI_32_BITS) & ~VI_DITHER_FILTER;
    if (gamma != GAMMA_NONE) control |= VI_GAMMA;
    if (gamma == GAMMA_CORRECT_DITHER) control |= VI_GAMMA_DITHER;
    return resolution.interlaced ? control | VI_INTERLACED : control;
}

// The margin comes off both axes, and then one of them gives up more to make the shape that was asked for.
static borders borders_of(resolution_t resolution) {
    const float usual = 4.0f / 3, shape = resolution.aspect_ratio ? resolution.aspect_ratio / usual * usual : usual;
    borders margin = {(int)(640 * resolution.overscan_margin), (int)(480 * resolution.overscan_margin)};
    float width = (float)(640 - 2 * margin.across), height = (float)(480 - 2 * margin.down);
    if (shape > 1) margin.down += (int)(height - width / shape + 0.5f) / 2;
    if (shape <= 1) margin.across += (int)(width - height * shape + 0.5f) / 2;
    return margin;
}

static uint32_t scale(int pixels, int room) { return (1024 * pixels + room / 2) / max32(room, 1); }

void display_init(resolution_t resolution, bitdepth_t depth, uint32_t buffers, gamma_t gamma,
                  filter_options_t filters) {
    bool narrow = depth == DEPTH_16_BPP;
    if (filters == FILTERS_DISABLED && narrow && resolution.width <= 320) filters = FILTERS_RESAMPLE; // as in src/rom
    assertf(
        !narrow || filters != FILTERS_DEDITHER || resolution.width > 320,
        "FILTERS_DEDITHER is not supported by the hardware for widths <= 320.\nPlease use FILTERS_RESAMPLE instead.");
    assertf(resolution.width > 0, "nonpositive width");
    assertf(resolution.height > 0, "nonpositive height");
    assertf(resolution.width <= 800, "invalid width");
    assertf(resolution.height <= 720, "heights > 720 are buggy on hardware");
    assertf(resolution.width % (narrow ? 4 : 2) == 0, "width must be divisible by %d for %d-bit depth", narrow ? 4 : 2,
            narrow ? 16 : 32);
    display = (struct display){.count = buffers > MOST_BUFFERS ? MOST_BUFFERS : max32(buffers, 1),
                               .frames_shown = display.frames_shown,
                               .video_control = video_control(resolution, depth, gamma, filters),
                               .borders = borders_of(resolution)};
    for (uint32_t i = 0; i < display.count; i++)
        display.buffers[i].surface =
            surface_alloc(narrow ? FMT_RGBA16 : FMT_RGBA32, resolution.width, resolution.height);
    display.next = 1 % display.count; // the first is on screen, blank
}

void display_close(void) {
    glow64_queue_wait(display.shown_work); // it takes a video field
    for (uint32_t i = 0; i < display.count; i++) surface_free(&display.buffers[i].surface);
    surface_free(&display.depth);
    display = (struct display){.frames_shown = display.frames_shown};
}

surface_t *display_try_get(void) {
    assertf(display.count, "display_init() was not called");
    display_buffer *buffer = &display.buffers[display.next],
                   *after = &display.buffers[(display.next + 1) % display.count];
    if (buffer->taken || after->taken) return NULL;
    buffer->taken = true;
    display.next = after - display.buffers;

    // A buffer comes free when the one after it is on screen. Any frames after that may still be being drawn.
    glow64_mirror_check(display.shown_work);
    glow64_mirror_probably_finished(display.shown_work);
    glow64_mirror_finished(after->drawn);
    return &buffer->surface;
}

surface_t *display_lock(void) { return display_try_get(); }

surface_t *display_get(void) {
    surface_t *surface = display_try_get();
    if (!surface)
        glow64_host_fail("display_get would wait for ever: the program has not shown the buffers that it took");
    return surface;
}

surface_t *display_get_zbuf(void) {
    if (!display.depth.buffer) display.depth = surface_alloc(FMT_RGBA16, display_get_width(), display_get_height());
    return &display.depth;
}

static display_buffer *taken_buffer(const surface_t *surface) {
    uint32_t index = 0;
    while (index < display.count && surface != &display.buffers[index].surface) index++;
    assertf(index < display.count, "Display context is not valid!");
    assertf(display.buffers[index].taken, "display_show called on non-locked display %d", index);
    return &display.buffers[index];
}

static void show(display_buffer *buffer) {
    const glow64_playback *playback = glow64_host.playback;
    const surface_t *surface = &buffer->surface;
    glow64_area area = glow64_surface_area(surface);
    const int across = display.borders.across, down = display.borders.down;
    glow64_frame frame = {
        .index = display.frames_shown++,
        .rdram = glow64_host.rdram,
        .framebuffer = {glow64_mirror_show(&area), surface->stride, surface->width, surface->height, area.word},
        .wraps = glow64_rdp_take_wraps(glow64_host.rdp),
        .rsp_cycles = glow64_kernel_take_cycles(),
        // As libdragon sets them for NTSC.
        .video = {[VI_CONTROL] = display.video_control,
                  [VI_WIDTH] = surface->width,
                  [VI_HALF_LINES] = display.video_control & VI_INTERLACED ? 524 : 525,
                  [VI_HORIZONTAL_RANGE] = (108 + across) << 16 | (748 - across),
                  [VI_VERTICAL_RANGE] = (35 + down) << 16 | (515 - down),
                  [VI_X_SCALE] = scale(surface->width, 640 - 2 * across),
                  [VI_Y_SCALE] = scale(surface->height, 240 - down)},
        .field = glow64_clock_field(),
    };
    frame.video[VI_ORIGIN] = frame.framebuffer.address;
    buffer->taken = false;
    bool go_on = true;
    if (playback->show) AS_PLAYBACK(go_on = playback->show(playback->user, &frame));
    if (!go_on) glow64_host_end(0);
    glow64_rdp_set_frame(glow64_host.rdp, display.frames_shown);
    glow64_clock_show_picture();
}

void glow64_show_when_drawn(surface_t *surface) {
    display_buffer *buffer = taken_buffer(surface);
    display.shown_work = buffer->drawn = glow64_mirror_mark();
    glow64_queue_run();
    show(buffer);
}

void display_show(surface_t *surface) {
    if (!surface) return;
    display_buffer *buffer = taken_buffer(surface);
    glow64_area area = glow64_surface_area(surface);
    if (glow64_mirror_being_drawn(&area))
        glow64_host_fail("race: display_show was called while queued work still draws on the surface; a console draws "
                         "later than it is asked to, so use rdpq_detach_show(), or call rspq_wait() first");
    glow64_queue_run(); // so that the playback counts what is queued into this frame
    show(buffer);
}

uint32_t display_get_width(void) { return display.buffers[0].surface.width; }
uint32_t display_get_height(void) { return display.buffers[0].surface.height; }
uint32_t display_get_num_buffers(void) { return display.count; }

uint32_t display_get_bitdepth(void) {
    return display.count ? glow64_format_word(surface_get_format(&display.buffers[0].surface)) : 0;
}
