#include "addblend/platform.h"

#include "addblend/kernel_words.h"

#include "host/rdpq/kernel.h"
#include <string.h>

void addblend_platform_open(void) {}

void addblend_platform_close(void) {}

bool addblend_platform_in_block(void) { return glow64_host_in_block(); }

void addblend_platform_queue(addblend_kernel kernel, const surface_t *source, const surface_t *target,
                             const uint32_t arguments[4]) {
    static const uint32_t words[] = {ADDBLEND_KERNEL_WORDS};
    static const uint32_t entries[] = {ADDBLEND_KERNEL_ENTRIES};
    glow64_kernel_call call = {.words = words,
                               .count = sizeof words / sizeof *words,
                               .entry = entries[kernel],
                               .source = source,
                               .target = target};
    memcpy(call.args, arguments, sizeof call.args);
    glow64_host_queue_kernel(&call);
}
