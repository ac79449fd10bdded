#include "rdp/queue/claims.h"

static uint32_t growth(rdp_extent known, rdp_extent added) { return rdp_extent_hull(known, added).size - known.size; }

void glow64_rdp_claim_write(rdp_claims *claims, rdp_extent extent, uint32_t changed_end, rdp_mark until) {
    struct rdp_write_claim *const writes = claims->writes;
    for (size_t i = claims->write_count; i-- > 0;) {
        const rdp_extent hull = rdp_extent_hull(writes[i].extent, extent);
        const bool continues = writes[i].until == until && hull.size <= writes[i].extent.size + extent.size;
        if (!continues && hull.size != extent.size) continue;
        extent = hull;
        changed_end = max32(changed_end, writes[i].changed_end);
        writes[i] = writes[--claims->write_count];
    }
    if (claims->write_count < MOST_WRITE_CLAIMS) {
        writes[claims->write_count++] = (struct rdp_write_claim){extent, changed_end, until};
        return;
    }
    // Claiming too much is safe: it only makes the caller wait.
    struct rdp_write_claim *nearest = writes;
    for (struct rdp_write_claim *other = writes; other < writes + MOST_WRITE_CLAIMS; other++)
        if (growth(other->extent, extent) < growth(nearest->extent, extent)) nearest = other;
    *nearest = (struct rdp_write_claim){rdp_extent_hull(nearest->extent, extent),
                                        max32(nearest->changed_end, changed_end), until};
}

void glow64_rdp_claim_read(rdp_claims *claims, rdp_extent extent, rdp_mark until) {
    const uint32_t begin = extent.address, end = begin + extent.size;
    for (uint32_t granule = begin / CLAIM_GRANULE; granule * CLAIM_GRANULE < end; granule++) {
        struct rdp_read_claim *claim = &claims->reads[granule];
        const bool is_new = claim->until <= claims->reached;
        *claim = (struct rdp_read_claim){.begin = is_new ? begin : (uint32_t)min32(claim->begin, begin),
                                         .end = is_new ? end : (uint32_t)max32(claim->end, end),
                                         .until = until};
    }
}

bool glow64_rdp_may_change(const rdp_claims *claims, rdp_extent extent) {
    for (const struct rdp_write_claim *claim = claims->writes; claim < claims->writes + claims->write_count; claim++)
        if (extent.address < claim->changed_end && rdp_extents_overlap(claim->extent, extent)) return true;
    return false;
}

rdp_mark glow64_rdp_claimed_until(const rdp_claims *claims, rdp_extent extent, glow64_access access) {
    const uint32_t begin = extent.address, end = begin + extent.size;
    rdp_mark last = 0;
    if (!extent.size) return 0;
    if (access == GLOW64_WRITES) {
        for (const struct rdp_write_claim *claim = claims->writes; claim < claims->writes + claims->write_count;
             claim++)
            if (claim->until > last && rdp_extents_overlap(claim->extent, extent)) last = claim->until;
    } else {
        for (uint32_t granule = begin / CLAIM_GRANULE; granule * CLAIM_GRANULE < end; granule++) {
            const struct rdp_read_claim *claim = &claims->reads[granule];
            if (claim->until > last && claim->begin < end && begin < claim->end) last = claim->until;
        }
    }
    return last > claims->reached ? last : 0;
}

void glow64_rdp_end_claims(rdp_claims *claims, rdp_mark reached) {
    if (reached <= claims->reached) return;
    claims->reached = reached;
    for (size_t i = claims->write_count; i-- > 0;)
        if (claims->writes[i].until <= reached) claims->writes[i] = claims->writes[--claims->write_count];
}
