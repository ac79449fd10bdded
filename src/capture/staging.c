#include "capture/staging.h"

#include "capture/reader.h"

static void mark(bool *pages, rdp_extent extent) {
    uint32_t end = (extent.address + extent.size + STAGING_PAGE_SIZE - 1) / STAGING_PAGE_SIZE;
    for (uint32_t page = extent.address / STAGING_PAGE_SIZE; page < end; page++) pages[page % STAGING_PAGES] = true;
}

typedef uint16_t halves __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint32_t words __attribute__((vector_size(16)));

// Reverses the bytes of each 32-bit word. An emulator's capture stages every frame's pixels, so this is hot.
static void swap_words(uint8_t *restrict to, const uint8_t *restrict from, size_t size) {
    size_t at = 0;
    while (at + CACHE_LINE <= size) {
        capture_prefetch(from + at);
        for (size_t done = 0; done < CACHE_LINE; done += sizeof(halves), at += sizeof(halves)) {
            const halves read = *(const halves *)(from + at), swapped = (halves)((words)read << 16 | (words)read >> 16);
            *(halves *)(to + at) = swapped << 8 | swapped >> 8;
        }
    }
    for (; at < size; at += 4) store_be32(to + at, capture_word(from + at, 0));
}

static void copy_hidden_bits(uint8_t *restrict to, const uint8_t *restrict from, size_t size) {
    size_t at = 0;
    for (; at + CACHE_LINE <= size; at += CACHE_LINE) {
        capture_prefetch(from + at);
        for (size_t i = 0; i < CACHE_LINE; i++) to[at + i] = from[at + i] & 3;
    }
    for (; at < size; at++) to[at] = from[at] & 3;
}

void glow64_staging_change(staging *staged, memory_plane plane, uint32_t offset, const uint8_t *data, uint32_t size) {
    if (plane == PLANE_BYTES) {
        swap_words(staged->copy->bytes + offset, data, size);
        mark(staged->differs[plane], (rdp_extent){offset, size});
        return;
    }
    // Captures have hidden bits for 8 MiB, whatever the size of their RDRAM.
    size = clamp32(staged->copy->size / 2 - offset, 0, size);
    if (size) copy_hidden_bits(staged->copy->hidden + offset, data, size);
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
    for (bool *page = differs; (page = memchr(page, true, end - page));) {
        const size_t first = page - differs;
        while (page < end && *page) *page++ = false;
        memcpy(to + first * size, from + first * size, (page - differs - first) * size);
    }
}
