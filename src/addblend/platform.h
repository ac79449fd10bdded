// All that differs between a console (console/) and glow64's host (host/): how a kernel gets to the RSP.
#pragma once

#include <libdragon.h>

typedef enum { ADDBLEND_CONVERT, ADDBLEND_CLAMP, ADDBLEND_COMPOSITE } addblend_kernel;

// With kernel_words.h, where each of those starts.
#define ADDBLEND_KERNEL_ENTRIES ADDBLEND_KERNEL_CONVERT, ADDBLEND_KERNEL_CLAMP, ADDBLEND_KERNEL_COMPOSITE

void addblend_platform_open(void);
void addblend_platform_close(void);
bool addblend_platform_in_block(void);

// Queues a kernel, with the addresses of `source` and `target` added to its first two arguments.
void addblend_platform_queue(addblend_kernel kernel, const surface_t *source, const surface_t *target,
                             const uint32_t arguments[4]);
