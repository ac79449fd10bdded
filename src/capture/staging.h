// A capture edits a staged copy of memory, and now and then replaces all of RDRAM with it. Only the pages that
// differ are copied: those staged since, and those that the RDP may have drawn on.
#pragma once

#include "rdp/commands/footprint.h"

#include <glow64/rdram.h>

typedef enum { PLANE_BYTES, PLANE_HIDDEN, PLANES } memory_plane;

enum { STAGING_PAGE_SIZE = 4096, STAGING_PAGES = (RDP_ADDRESS_MASK + 1) / STAGING_PAGE_SIZE };

typedef struct {
    glow64_rdram *copy;
    bool differs[PLANES][STAGING_PAGES];
} staging;

// `data` is as the file has it: little-endian 32-bit words, or for the hidden bits plain bytes.
void glow64_staging_change(staging *staged, memory_plane plane, uint32_t offset, const uint8_t *data, uint32_t size);
void glow64_staging_note_drawing(staging *staged, rdp_extent extent);
void glow64_staging_flush(staging *staged, memory_plane plane, glow64_rdram *rdram);
