#include "host/context.h"
#include "host/rdpq/steps.h"

#include <libdragon.h>

enum { MOST_ATTACHMENTS = 4 };

typedef struct {
    const surface_t *color, *depth;
} attachment;

// The bottom entry is the lack of one.
static attachment stack[1 + MOST_ATTACHMENTS];
static attachment *top = stack;

void glow64_attach_reset(void) { top = stack; }

bool rdpq_is_attached(void) { return top > stack; }
const surface_t *rdpq_get_attached(void) { return top->color; }

static const attachment *attached(void) {
    assertf(rdpq_is_attached(), "No render target is currently attached");
    return top;
}

static void set_images(void) {
    rdpq_set_z_image(top->depth);
    rdpq_set_color_image(top->color);
}

void rdpq_attach(const surface_t *color, const surface_t *depth) {
    assertf(top < stack + MOST_ATTACHMENTS, "Too many nested attachments");
    assertf(!depth || (color && depth->width == color->width && depth->height == color->height),
            "Color and Z buffers must have the same size");
    *++top = (attachment){color, depth};
    set_images();
}

void rdpq_attach_clear(const surface_t *color, const surface_t *depth) {
    assertf(color, "there is no surface to clear");
    rdpq_attach(color, depth);
    if (depth) rdpq_clear_z(ZBUF_MAX);
    rdpq_clear(RGBA32(0, 0, 0, 255));
}

void rdpq_clear(color_t color) {
    const surface_t *surface = attached()->color;
    rdpq_mode_push();
    rdpq_set_mode_fill(color);
    rdpq_fill_rectangle(0, 0, surface->width, surface->height);
    rdpq_mode_pop();
}

// Within the scissor, like rdpq_clear.
void rdpq_clear_z(uint16_t z) {
    const surface_t *depth = attached()->depth;
    assertf(depth, "No Z buffer is currently attached");
    uint32_t config = rdpq_config_disable(RDPQ_CFG_AUTOSCISSOR);
    rdpq_attach(depth, NULL);
    rdpq_clear(color_from_packed16(z));
    rdpq_detach_cb(NULL, NULL);
    rdpq_config_set(config);
}

void rdpq_detach_cb(void (*callback)(void *), void *argument) {
    attached();
    top--;
    rdpq_sync_full(callback, argument);
    set_images();
}

void rdpq_detach(void) { rdpq_detach_cb(NULL, NULL); }

void rdpq_detach_show(void) { rdpq_detach_cb((void (*)(void *))display_show, (void *)attached()->color); }

void rdpq_detach_wait(void) {
    rdpq_detach_cb(NULL, NULL);
    rspq_wait();
}
