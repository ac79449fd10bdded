// Which jobs use which memory. Images are few and large, and are kept in a list; textures are many and small, and are
// kept in a table of granules.
#pragma once

#include "rdp/queue/job.h"

#include <glow64/rdp_queue.h>

enum { MOST_WRITE_CLAIMS = 48, CLAIM_GRANULE = 512 };

typedef struct {
    rdp_mark reached; // claims up to here have ended
    size_t write_count;
    struct rdp_write_claim {
        rdp_extent extent;
        uint32_t changed_end; // from here on, what is read is only written back as it was
        rdp_mark until;
    } writes[MOST_WRITE_CLAIMS];
    struct rdp_read_claim {
        uint32_t begin, end; // the hull of the bytes that are read in this granule
        rdp_mark until;
    } reads[GLOW64_RDRAM_8MIB / CLAIM_GRANULE];
} rdp_claims;

// Extents must lie inside RDRAM.
void glow64_rdp_claim_read(rdp_claims *claims, rdp_extent extent, rdp_mark until);
void glow64_rdp_claim_write(rdp_claims *claims, rdp_extent extent, uint32_t changed_end, rdp_mark until);

// The mark at which the last such claim on any of these bytes ends, or 0 if there is none.
rdp_mark glow64_rdp_claimed_until(const rdp_claims *claims, rdp_extent extent, glow64_access access);

bool glow64_rdp_may_change(const rdp_claims *claims, rdp_extent extent);

void glow64_rdp_end_claims(rdp_claims *claims, rdp_mark reached);
