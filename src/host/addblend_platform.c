#include "addblend/platform.h"

#include "addblend/kernel_words.h"

#include "base/bits.h"
#include "host/rdpq/kernel.h"

#include <string.h>

static const uint32_t draw_code[] = {ADDBLEND_DRAW_CODE}, draw_constants[] = {ADDBLEND_DRAW_CONSTANTS};
static const uint32_t composite_code[] = {ADDBLEND_COMPOSITE_CODE};
static const uint32_t composite_constants[] = {ADDBLEND_COMPOSITE_CONSTANTS};
static const glow64_microcode draw = {.code = draw_code,
                                      .constants = draw_constants,
                                      .code_words = COUNT_OF(draw_code),
                                      .constant_words = COUNT_OF(draw_constants)};
static const glow64_microcode composite = {.code = composite_code,
                                           .constants = composite_constants,
                                           .code_words = COUNT_OF(composite_code),
                                           .constant_words = COUNT_OF(composite_constants)};

void addblend_platform_open(void) {}

void addblend_platform_close(void) {}

bool addblend_platform_in_block(void) { return glow64_host_in_block(); }

// The host never holds commands back.
void addblend_platform_resume_rdp(void) {}

void addblend_platform_queue(addblend_kernel kernel, const surface_t *source, const surface_t *target,
                             const uint32_t arguments[4]) {
    static const uint32_t entries[] = {[ADDBLEND_CONVERT] = ADDBLEND_DRAW_CONVERT,
                                       [ADDBLEND_CLAMP] = ADDBLEND_DRAW_CLAMP,
                                       [ADDBLEND_COMPOSITE] = ADDBLEND_COMPOSITE_BOX};
    glow64_kernel_call call = {.microcode = kernel == ADDBLEND_COMPOSITE ? &composite : &draw,
                               .entry = entries[kernel],
                               .source = source,
                               .target = target};
    memcpy(call.args, arguments, sizeof call.args);
    glow64_host_queue_kernel(&call);
}

static uint64_t room[ADDBLEND_ROOM_WORDS];

uint64_t *addblend_platform_room(void) { return room; }

void addblend_platform_send(uint64_t *end) { // NOLINT(readability-non-const-parameter): the console's keeps it
    glow64_host_send(room, (size_t)(end - room));
    addblend_note_draw();
}

void addblend_platform_draw(bool turned, int count, const uint32_t arguments[3]) {
    const glow64_kernel_call call = {.microcode = &draw,
                                     .entry = turned ? ADDBLEND_DRAW_TURNED : ADDBLEND_DRAW_UPRIGHT,
                                     .args = {0, arguments[0], arguments[1], arguments[2]}};
    glow64_host_draw_by_kernel(&call, ADDBLEND_DRAW_RECORDS, room, 2 * (size_t)count);
    addblend_note_draw();
}
