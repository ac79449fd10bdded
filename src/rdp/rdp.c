// The RDP's public face: it joins commands that arrive in parts, and hands them to one unit or to several.
#include "base/processors.h"
#include "rdp/threads/schedule.h"

#include <inttypes.h>
#include <stdlib.h>

struct glow64_rdp {
    const rdp_stages *stages;
    rdp_unit *unit;
    rdp_schedule *schedule; // NULL with one thread
    uint64_t partial[RDP_LONGEST_COMMAND];
    size_t partial_count;
};

glow64_rdp *glow64_rdp_create_with(const glow64_rdp_desc *desc, const rdp_stages *stages, uint32_t work_per_thread) {
    glow64_rdp *rdp = calloc(1, sizeof *rdp);
    if (!rdp) return NULL;
    rdp->stages = stages;
    rdp->unit = glow64_rdp_unit_create(stages);
    unsigned threads = desc->threads ? desc->threads : glow64_processors();
    bool threaded = threads > 1 && !desc->observer.pixel && !desc->observer.drawn;
    if (threaded)
        rdp->schedule =
            glow64_rdp_schedule_create(stages, threads < RDP_MAX_THREADS ? threads : RDP_MAX_THREADS, work_per_thread);
    if (rdp->unit && desc->track_wraps) rdp->unit->wraps = calloc(1, sizeof(rdp_wrap_map));
    if (!rdp->unit || (threaded && !rdp->schedule) || (desc->track_wraps && !rdp->unit->wraps)) {
        glow64_rdp_destroy(rdp);
        return NULL;
    }
    rdp->unit->rdram = desc->rdram;
    rdp->unit->observer = desc->observer;
    return rdp;
}

const rdp_stages *glow64_rdp_best_stages(void) {
#ifdef RDP_HAS_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return &glow64_stages_avx2;
#endif
    return &glow64_stages_baseline;
}

glow64_rdp *glow64_rdp_create(const glow64_rdp_desc *desc) {
    enum { WORK_PER_THREAD = 12000 }; // with less, handing it over costs more than it saves
    return glow64_rdp_create_with(desc, glow64_rdp_best_stages(), WORK_PER_THREAD);
}

void glow64_rdp_destroy(glow64_rdp *rdp) {
    if (!rdp) return;
    glow64_rdp_schedule_destroy(rdp->schedule);
    if (rdp->unit) free(rdp->unit->wraps);
    free(rdp->unit);
    free(rdp);
}

// Runs the whole commands among the words, and keeps the rest for the next call.
static bool run_words(glow64_rdp *rdp, const uint64_t *words, size_t count, glow64_error *error) {
    rdp_unit *unit = rdp->unit;
    size_t done = rdp->schedule ? glow64_rdp_schedule_execute(rdp->schedule, unit, words, count)
                                : rdp->stages->execute(unit, words, count);
    const char *hang = unit->hang;
    unit->hang = NULL;
    rdp->partial_count = hang ? 0 : count - done;
    if (hang)
        return glow64_fail(error, "the RDP command %s (%016" PRIX64 ") would hang a console: %s",
                           glow64_rdp_command_name(words[done]), words[done], hang);
    if (done < count) memmove(rdp->partial, words + done, rdp->partial_count * sizeof *words);
    return true;
}

bool glow64_rdp_run(glow64_rdp *rdp, const uint64_t *words, size_t count, glow64_error *error) {
    if (!count) return true;
    if (rdp->partial_count) {
        size_t missing = glow64_rdp_command_length(rdp->partial[0]) - rdp->partial_count;
        size_t taken = missing < count ? missing : count;
        memcpy(rdp->partial + rdp->partial_count, words, taken * sizeof *words);
        if (!run_words(rdp, rdp->partial, rdp->partial_count + taken, error)) return false;
        words += taken;
        count -= taken;
    }
    return !count || run_words(rdp, words, count, error);
}

uint64_t glow64_rdp_full_syncs(const glow64_rdp *rdp) { return rdp->unit->full_syncs; }

uint64_t glow64_rdp_shared_stretches(const glow64_rdp *rdp) { return rdp->unit->shared_stretches; }

void glow64_rdp_set_frame(glow64_rdp *rdp, uint32_t frame) { rdp->unit->frame = frame; }

glow64_wraps glow64_rdp_take_wraps(glow64_rdp *rdp) {
    rdp_wrap_map *map = rdp->unit->wraps;
    glow64_wraps wraps = {.left = UINT16_MAX, .top = UINT16_MAX};
    for (int32_t y = 0; map && y < RDP_MAX_ROWS; y++) {
        if (!map->row_is_marked[y]) continue;
        map->row_is_marked[y] = false;
        wraps.top = min32(wraps.top, y);
        wraps.bottom = y;
        for (int32_t word = 0; word < WRAP_ROW_WORDS; word++) {
            uint64_t bits = map->rows[y][word];
            if (!bits) continue;
            map->rows[y][word] = 0;
            wraps.pixels += __builtin_popcountll(bits);
            wraps.left = min32(wraps.left, 64 * word + __builtin_ctzll(bits) - WRAP_MARGIN);
            wraps.right = max32(wraps.right, 64 * word + 63 - __builtin_clzll(bits) - WRAP_MARGIN);
        }
    }
    return wraps.pixels ? wraps : (glow64_wraps){0};
}
