#include "../platform.h"

DEFINE_RSP_UCODE(rsp_addblend_draw);
DEFINE_RSP_UCODE(rsp_addblend_composite);

// The draw overlay's commands. The first two are also their addblend_kernel.
enum { COMMAND_UPRIGHT = 2, COMMAND_TURNED, COMMAND_SEND, COMMAND_RESUME = COMMAND_SEND + 2 };

// Commands and particles wait for the RSP in a ring of 64-bit words.
enum { RING_PARTS = 4, PART_WORDS = 2048 };

static uint32_t draw_overlay, composite_overlay;
static struct {
    uint64_t *words;
    bool queued[RING_PARTS];
    rspq_syncpoint_t read[RING_PARTS]; // after which the RSP has finished with a part that was queued
} ring;
uint64_t *addblend_ring_next, *addblend_ring_part_end;
uint32_t addblend_send_command;

void addblend_platform_open(void) {
    draw_overlay = rspq_overlay_register(&rsp_addblend_draw);
    composite_overlay = rspq_overlay_register(&rsp_addblend_composite);
    addblend_send_command = draw_overlay + (COMMAND_SEND << 24);
}

void addblend_platform_close(void) {
    rspq_overlay_unregister(composite_overlay);
    rspq_overlay_unregister(draw_overlay);
    if (ring.words) free_uncached(ring.words);
    ring = (__typeof__(ring)){0};
    addblend_ring_next = addblend_ring_part_end = NULL;
}

void addblend_platform_resume_rdp(void) { rspq_write(draw_overlay, COMMAND_RESUME); }

void addblend_platform_queue(addblend_kernel kernel, const surface_t *source, const surface_t *target,
                             const uint32_t arguments[4]) {
    bool composites = kernel == ADDBLEND_COMPOSITE;
    rspq_write(composites ? composite_overlay : draw_overlay, composites ? 0 : kernel,
               PhysicalAddr(source->buffer) + arguments[0], PhysicalAddr(target->buffer) + arguments[1], arguments[2],
               arguments[3]);
}

// The ring is made on first use: a program that only converts has no need of it.
void addblend_platform_start_next_part(void) {
    int part = 0;
    if (ring.words) {
        int full = (int)(addblend_ring_part_end - ring.words) / PART_WORDS - 1;
        ring.read[full] = rspq_syncpoint_new();
        ring.queued[full] = true;
        part = (full + 1) % RING_PARTS;
        if (ring.queued[part]) rspq_syncpoint_wait(ring.read[part]);
    } else {
        ring.words = malloc_uncached(RING_PARTS * PART_WORDS * sizeof *ring.words);
        assertf(ring.words, "addblend: no memory for its commands");
    }
    addblend_ring_next = ring.words + part * PART_WORDS;
    addblend_ring_part_end = addblend_ring_next + PART_WORDS;
}

void addblend_platform_draw(bool turned, int count, const uint32_t arguments[3]) {
    MEMORY_BARRIER();
    rspq_write(draw_overlay, turned ? COMMAND_TURNED : COMMAND_UPRIGHT, PhysicalAddr(addblend_ring_next), arguments[0],
               arguments[1], arguments[2]);
    addblend_ring_next += 2 * count;
    addblend_note_draw();
}
