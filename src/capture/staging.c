#include "capture/staging.h"

#include "capture/reader.h"

static void mark(bool *pages, rdp_extent extent) {
    uint32_t end = (extent.address + extent.size + STAGING_PAGE_SIZE - 1) / STAGING_PAGE_SIZE;
    for (uint32_t page = extent.address / STAGING_PAGE_SIZE; page < end; page++) pages[page % STAGING_PAGES] = true;
}

void glow64_staging_change(staging *staged, memory_plane plane, uint32_t offset, const uint8_t *data, uint32_t size) {
    uint8_t *to = plane == PLANE_BYTES ? staged->copy->bytes : staged->copy->hidden;
    if (plane == PLANE_BYTES) {
        for (size_t word = 0; word < size / 4; word++) store_be32(to + offset + 4 * word, capture_word(data, word));
        mark(staged->differs[plane], (rdp_extent){offset, size});
        return;
    }
    // Captures have hidden bits for 8 MiB, whatever the size of their RDRAM.
    size = clamp32(staged->copy->size / 2 - offset, 0, size);
    for (size_t i = 0; i < size; i++) to[offset + i] = data[i] & 3;
    mark(staged->differs[plane], (rdp_extent){2 * offset, 2 * size});
}

void glow64_staging_note_drawing(staging *staged, rdp_extent extent) {
    for (int plane = 0; plane < PLANES; plane++) mark(staged->differs[plane], extent);
}

void glow64_staging_flush(staging *staged, memory_plane plane, glow64_rdram *rdram) {
    const size_t size = plane == PLANE_BYTES ? STAGING_PAGE_SIZE : STAGING_PAGE_SIZE / 2;
    const uint8_t *from = plane == PLANE_BYTES ? staged->copy->bytes : staged->copy->hidden;
    uint8_t *to = plane == PLANE_BYTES ? rdram->bytes : rdram->hidden;
    bool *differs = staged->differs[plane], *end = differs + rdram->size / STAGING_PAGE_SIZE;
    for (bool *page = differs; (page = memchr(page, true, end - page)); *page = false)
        memcpy(to + (page - differs) * size, from + (page - differs) * size, size);
}
