#include "host/memory/mirror.h"

#include "host/context.h"
#include "host/memory/queue.h"
#include "host/memory/regions.h"
#include "host/memory/sharing.h"
#include "host/system/libc.h"
#include "order/byte_order.h"
#include "order/widths.h"

#include "base/bits.h"
#include "io/text.h"

#include <stdio.h>
#include <stdlib.h>

enum { RECENT_BITS = 10, SMALL_IMAGE = 4096 };

// A part of a region that unfinished work uses.
typedef struct {
    glow64_host_region *region;
    uint32_t offset, row_bytes, stride, rows;
    glow64_mark mark;
    bool written;
    bool queued; // some of that work has not run
} use;

static struct mirror {
    use *uses;
    size_t count;
    uint32_t recent[1 << RECENT_BITS]; // guesses at the index of a use, by its hash
    glow64_mark latest_mark, probably_finished, finished;
    use *writes; // copies of the uses that write, as of that generation
    size_t write_count;
    uint32_t writes_listed, warned_in;
} mirror;

uint32_t glow64_mirror_generation;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `part` is being declared
#define FOR_EACH_USE(part) for (use *part = mirror.uses; part && part < mirror.uses + mirror.count; part++)

void glow64_mirror_reset(void) {
    free(mirror.uses);
    free(mirror.writes);
    mirror = (struct mirror){0};
    glow64_regions_reset();
}

glow64_area glow64_surface_area(const surface_t *surface) {
    tex_format_t format = surface_get_format(surface);
    return (glow64_area){surface->buffer, TEX_FORMAT_PIX2BYTES(format, surface->width), surface->stride,
                         surface->height, glow64_format_word(format)};
}

static size_t extent(uint32_t row_bytes, uint32_t stride, uint32_t rows) {
    return rows ? (size_t)(rows - 1) * stride + row_bytes : 0;
}

static size_t end_of(const use *part) { return part->offset + extent(part->row_bytes, part->stride, part->rows); }

// Copying

typedef enum { COMPARE, COPY_IN, COPY_OUT, REQUIRE_SET } transfer_kind;

// Returns whether a comparison found a difference.
static bool transfer(const use *part, transfer_kind kind) {
    const glow64_host_region *region = part->region;
    for (size_t row = 0, offset = part->offset; row < part->rows && offset < region->size;
         row++, offset += part->stride) {
        size_t size = min32(part->row_bytes, region->size - offset);
        uint8_t *native = region->start + offset, *big_endian = glow64_host.rdram->bytes + region->address + offset;
        glow64_reorder(native, size, region->word);
        switch (kind) {
        case COMPARE:
            if (glow64_words_differ(native, big_endian, size, region->word)) return true;
            break;
        case COPY_IN:
            if (!part->written) glow64_require_written_back(native, size);
            glow64_words_store_changed(glow64_host.rdram, region->address + offset, native, size, region->word);
            break;
        case REQUIRE_SET: glow64_require_set(native, size); break;
        case COPY_OUT: glow64_words_swap(native, big_endian, size, region->word);
        }
    }
    return false;
}

static use whole(glow64_host_region *region) { return (use){.region = region, .row_bytes = region->size, .rows = 1}; }

// Rounds an area out to whole words, and joins rows that touch.
static use part_of(glow64_host_region *region, const glow64_area *area) {
    uint32_t offset = glow64_region_offset(region, area->start), spare = region->word - 1U;
    use part = {.region = region,
                .offset = offset & ~spare,
                .row_bytes = area->row_bytes,
                .stride = area->stride,
                .rows = area->rows};
    if (area->row_bytes >= area->stride || area->stride & spare) {
        part.row_bytes = extent(area->row_bytes, area->stride, area->rows);
        part.rows = 1;
    }
    part.row_bytes = (part.row_bytes + (offset & spare) + spare) & ~spare;
    return part;
}

// Races

void glow64_mirror_race(glow64_mark mark, const char *deed) {
    if (mark <= mirror.finished) return;
    if (mark > mirror.probably_finished)
        glow64_host_fail("race: the program %s. A console draws later than it is asked to: call rspq_wait() first",
                         deed);
    if (mirror.warned_in == glow64_mirror_generation + 1) return;
    mirror.warned_in = glow64_mirror_generation + 1;
    glow64_host_hazard(
        GLOW64_HAZARD_RACE,
        "the program %s in the previous frame, which a console may not have finished; call rspq_wait() first", deed);
}

static void report_race(const use *victim, const char *verb) {
    char deed[128];
    snprintf(deed, sizeof deed, "%s an image (%zu bytes) that queued work %s", verb,
             (size_t)victim->row_bytes * victim->rows, victim->written ? "draws on" : "reads");
    glow64_mirror_race(victim->mark, deed);
}

static void check_unchanged(const use *part) {
    if (transfer(part, COMPARE)) report_race(part, "changed");
}

static void bring_in(const use *part) {
    if (!transfer(part, COMPARE)) return;
    FOR_EACH_USE(other) {
        if (other->region == part->region && other->offset < end_of(part) && part->offset < end_of(other))
            check_unchanged(other);
    }
    transfer(part, COPY_IN);
}

static void drop_use(size_t index) {
    mirror.uses[index] = mirror.uses[--mirror.count];
    glow64_mirror_generation++;
}

// Regions

void glow64_mirror_forget(const void *start, size_t size) {
    for (glow64_host_region *region; size && (region = glow64_region_overlapping(start, size, 0));) {
        for (size_t i = mirror.count; i-- > 0;) {
            if (mirror.uses[i].region != region) continue;
            report_race(&mirror.uses[i], "freed");
            drop_use(i);
        }
        glow64_region_destroy(region);
        glow64_mirror_generation++;
    }
}

void glow64_mirror_declare(const void *start, size_t size, unsigned word) {
    if (!glow64_in_program || !size) return;
    glow64_mirror_forget(start, size);
    glow64_region_create(start, size, word, true);
    if (glow64_following_widths) glow64_set_states(start, size, GLOW64_SHARED | word);
}

// Leaves the region's two copies equal, with no work queued.
static void settle(glow64_host_region *region) {
    glow64_queue_run();
    use all = whole(region);
    bring_in(&all);
    glow64_mirror_generation++;
}

static void absorb(glow64_host_region *region, glow64_host_region *old) {
    settle(old);
    uint32_t offset = glow64_region_offset(region, old->start), address = region->address + offset;
    FOR_EACH_USE(moved) {
        if (moved->region != old) continue;
        glow64_area area = {old->start + moved->offset, moved->row_bytes, moved->stride, moved->rows, old->word};
        use part = part_of(region, &area);
        part.mark = moved->mark;
        part.written = moved->written;
        *moved = part;
    }
    use all = part_of(region, &(glow64_area){.start = old->start, .row_bytes = old->size, .rows = 1});
    transfer(&all, COPY_IN);
    if (old->drawn) {
        glow64_rdram *rdram = glow64_host.rdram;
        memcpy(rdram->hidden + address / 2, rdram->hidden + old->address / 2, old->size / 2);
    }
    region->drawn |= old->drawn;
    glow64_region_destroy(old);
}

static bool joins(const glow64_host_region *region, uintptr_t start, uintptr_t end, unsigned word, bool written) {
    return (written || region->word == word) && (uintptr_t)region->start < end &&
           start < (uintptr_t)region->start + region->size;
}

// Makes one region of the program's own memory, out of a range and the regions that share its words.
static glow64_host_region *unite(const uint8_t *pointer, size_t size, unsigned word, bool written) {
    uintptr_t start = (uintptr_t)pointer, end = start + size;
    for (glow64_host_region *old = glow64_own_regions(); old;) {
        uintptr_t old_start = (uintptr_t)old->start, old_end = old_start + old->size;
        bool grows = joins(old, start, end, word, written) && (old_start < start || old_end > end);
        if (grows && old_start < start) start = old_start;
        if (grows && old_end > end) end = old_end;
        old = grows ? glow64_own_regions() : old->next;
    }
    uintptr_t spare = word - 1;
    size_t before = ((uintptr_t)pointer - start + spare) & ~spare;
    glow64_host_region *region =
        glow64_region_create(pointer - before, (before + end - (uintptr_t)pointer + spare) & ~spare, word, false);
    for (glow64_host_region *old = glow64_own_regions(), *next; old; old = next) {
        next = old->next;
        if (old != region && joins(old, start, end, word, written)) absorb(region, old);
    }
    return region;
}

static bool in_use(const glow64_host_region *region) {
    FOR_EACH_USE(part) {
        if (part->region == region) return true;
    }
    return false;
}

// Nothing says when a stack array or a part of an arena ends its life. If one was drawn on, and the program has since
// written where it now has an image of other words, then the memory has a new owner.
static void forget_reused(const glow64_area *image, size_t size) {
    for (glow64_host_region *region = glow64_own_regions(), *next; region; region = next) {
        next = region->next;
        if (!region->drawn || region->word == image->word || !glow64_region_overlaps(region, image->start, size) ||
            in_use(region))
            continue;
        use all = whole(region);
        if (!transfer(&all, COMPARE)) continue;
        glow64_region_destroy(region);
        glow64_mirror_generation++;
    }
}

uint32_t glow64_mirror_place(const glow64_area *image, bool written) {
    size_t size = extent(image->row_bytes, image->stride, image->rows);
    glow64_host_region *region = glow64_region_find(image->start, image->word);
    if (!region || (!region->known && region->word != image->word)) {
        forget_reused(image, size);
        region = glow64_region_find(image->start, image->word);
    }
    bool fits = region && glow64_region_offset(region, image->start) + size <= region->size;
    if (!region || (!region->known && (!fits || (written && !region->drawn))))
        region = unite(image->start, size ? size : 1, region ? region->word : image->word, written);
    region->drawn |= written;

    // The program will read what is drawn in the format that drew it.
    if (written && region->word != image->word && region->size % image->word == 0) {
        settle(region);
        region->word = image->word;
        use all = whole(region);
        transfer(&all, COPY_OUT);
        FOR_EACH_USE(part) {
            if (part->region == region) *part = (use){region, 0, region->size, 0, 1, part->mark, part->written, false};
        }
    }
    return region->address + glow64_region_offset(region, image->start);
}

// Uses

static uint32_t *guess_for(const use *part) {
    uint32_t key =
        part->region->address + part->offset + part->rows * 0x10001U + part->row_bytes * 0x101U + part->written;
    return &mirror.recent[key * 0x9E3779B1U >> (32 - RECENT_BITS)];
}

// The use of the same memory in the same way. Missing one costs only time.
static use *find_use(use part, bool written) {
    part.written = written;
    if (*guess_for(&part) >= mirror.count) return NULL;
    use *found = &mirror.uses[*guess_for(&part)];
    bool same = found->region == part.region && found->offset == part.offset && found->row_bytes == part.row_bytes &&
                found->rows == part.rows && found->stride == part.stride && found->written == written;
    return same ? found : NULL;
}

void glow64_mirror_use(const glow64_area *image, glow64_area area, bool written) {
    use part = part_of(glow64_region_find(image->start, image->word), &area);
    part.written = written;
    use *entry = find_use(part, true); // a queued write stands for a read too
    if (!written && !(entry && entry->queued)) entry = find_use(part, false);

    // What is queued is checked before it runs. Checking a texture at every load also catches a change that is undone.
    if (!entry || !entry->queued || part.row_bytes * part.rows <= SMALL_IMAGE) bring_in(&part);

    if (!entry) {
        mirror.uses = glow64_grow(mirror.uses, mirror.count, sizeof part);
        *guess_for(&part) = mirror.count;
        entry = &mirror.uses[mirror.count++];
        *entry = part;
    }
    entry->mark = glow64_mirror_next_mark();
    entry->queued = true;
    if (written) mirror.writes_listed = glow64_mirror_generation - 1;
}

void glow64_mirror_before_run(void) {
    FOR_EACH_USE(part) {
        if (part->queued) check_unchanged(part);
    }
}

void glow64_mirror_after_run(void) {
    FOR_EACH_USE(part) {
        if (part->queued && part->written) transfer(part, COPY_OUT);
    }
    FOR_EACH_USE(part) {
        if (part->queued && !part->written && glow64_has_freed()) transfer(part, REQUIRE_SET);
        part->queued = false;
    }
    glow64_mirror_generation++;
}

glow64_mark glow64_mirror_next_mark(void) { return mirror.latest_mark + 1; }

glow64_mark glow64_mirror_mark(void) {
    glow64_mirror_generation++;
    return ++mirror.latest_mark;
}

void glow64_mirror_finished(glow64_mark mark) {
    if (mark > mirror.finished) mirror.finished = mark;
    for (size_t i = mirror.count; i-- > 0;)
        if (mirror.uses[i].mark <= mark) drop_use(i);
}

void glow64_mirror_check(glow64_mark mark) {
    FOR_EACH_USE(part) {
        if (!part->queued && part->mark > mirror.probably_finished && part->mark <= mark) check_unchanged(part);
    }
}

void glow64_mirror_probably_finished(glow64_mark mark) {
    if (mark > mirror.probably_finished) mirror.probably_finished = mark;
}

bool glow64_mirror_being_drawn(const glow64_area *image) {
    const glow64_host_region *region = glow64_region_find(image->start, image->word);
    FOR_EACH_USE(part) {
        if (part->region == region && part->written) return true;
    }
    return false;
}

static bool covers(const use *part, const uint8_t *byte) {
    size_t offset = (uintptr_t)byte - (uintptr_t)part->region->start - part->offset;
    return offset < extent(part->row_bytes, part->stride, part->rows) &&
           (part->rows == 1 || offset % part->stride < part->row_bytes);
}

// A program reads many pixels between two changes to the queue, and few uses are writes.
void glow64_mirror_check_read(const void *byte) {
    if (mirror.writes_listed != glow64_mirror_generation) {
        mirror.write_count = 0;
        FOR_EACH_USE(part) {
            if (!part->written) continue;
            mirror.writes = glow64_grow(mirror.writes, mirror.write_count, sizeof *mirror.writes);
            mirror.writes[mirror.write_count++] = *part;
        }
        mirror.writes_listed = glow64_mirror_generation;
    }
    for (size_t i = 0; i < mirror.write_count; i++)
        if (covers(&mirror.writes[i], byte)) report_race(&mirror.writes[i], "read");
}

uint32_t glow64_mirror_show(const glow64_area *image) {
    uint32_t address = glow64_mirror_place(image, false);
    use part = part_of(glow64_region_find(image->start, image->word), image);
    bring_in(&part);
    if (glow64_has_freed()) transfer(&part, REQUIRE_SET);
    return address;
}
