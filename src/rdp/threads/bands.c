#include "rdp/threads/bands.h"

#include <stdlib.h>

// Work is counted in pixels of 1-cycle mode.
enum { PRIMITIVE_WORK = 24, ROW_WORK = 4, LOW_TRIANGLE = 8 };

rdp_unit *glow64_rdp_unit_create(const rdp_stages *stages) {
    rdp_unit *unit = aligned_alloc(64, stages->unit_size);
    if (!unit) return NULL;
    memset(unit, 0, stages->unit_size);
    unit->end_row = RDP_MAX_ROWS;
    return unit;
}

void glow64_rdp_run_job(const rdp_bands *bands, rdp_unit *unit, const rdp_job *job) {
    unit->frame = job->frame;
    unit->skips_primitives = job->skipped;
    bands->stages->execute(unit, job->words, job->count, job->words + job->count);
}

// Where an edge is, in quarter pixels and inside the scissor, so many quarter rows after its start.
static int32_t scissored_x(rdp_edge edge, uint32_t quarters, const rdp_scissor *scissor) {
    return clamp32((int32_t)(edge.x + quarters * edge.slope) >> 14, scissor->top_left.x, scissor->bottom_right.x);
}

// How many pixels wide a primitive is at a quarter row.
static int32_t width_at(const rdp_outline *outline, const rdp_scissor *scissor, int32_t line) {
    int32_t minor = line < outline->middle ? scissored_x(outline->upper, line - outline->top, scissor)
                                           : scissored_x(outline->lower, line - outline->middle, scissor);
    return abs(scissored_x(outline->major, line - outline->top, scissor) - minor) / 4;
}

static void add_work(rdp_bands *to, const rdp_target *target, const uint64_t *words) {
    const rdp_row_range rows = rdp_rows_of(&target->scissor, target->cycle_type, *words);
    const int32_t height = rows.end - rows.first;
    if (height <= 0) return;
    // Measuring takes time that no other thread can share, so a low triangle is taken to be as wide as it is high.
    int32_t width = height;
    if (height > LOW_TRIANGLE || !rdp_is_triangle(rdp_opcode_of(*words))) {
        rdp_outline outline;
        rdp_read_outline(&outline, target->cycle_type, words);
        // A quarter and three quarters of the way down.
        width = (width_at(&outline, &target->scissor, 4 * rows.first + height) +
                 width_at(&outline, &target->scissor, 4 * rows.end - height)) /
                2;
    }
    static const int pixel_shifts[] = {[CYCLE_ONE] = 0, [CYCLE_TWO] = 0, [CYCLE_COPY] = 2, [CYCLE_FILL] = 4};
    const int32_t per_row = ROW_WORK + (width >> pixel_shifts[target->cycle_type]);
    to->work_steps[rows.first] += per_row + PRIMITIVE_WORK;
    to->work_steps[rows.first + 1] -= PRIMITIVE_WORK;
    to->work_steps[rows.end] -= per_row;
    to->work += per_row * height + PRIMITIVE_WORK;
}

// Takes the jobs from `first` on that draw to the same rows of the same images, and need not wait for each other.
static void gather_jobs(rdp_bands *bands, rdp_job_ring *ring, rdp_mark first, rdp_mark end) {
    const rdp_target *shared = &rdp_job_at(ring, first)->target;
    rdp_extent color = {0}, depth = {0};
    for (bands->job_count = 0; first + bands->job_count < end && bands->job_count < MOST_SHARED_JOBS;) {
        const rdp_job *job = rdp_job_at(ring, first + bands->job_count);
        color = rdp_extent_hull(color, job->color);
        depth = rdp_extent_hull(depth, job->depth);
        if (!job->target.divisible || job->skipped || job->after > first) return;
        if (!rdp_same_pixels(&job->target.image, &shared->image) || job->target.depth_address != shared->depth_address)
            return;
        if (bands->job_count && depth.size && rdp_extents_overlap(color, depth)) return;
        bands->jobs[bands->job_count++] = job;
    }
}

// Returns how many threads the jobs are worth.
static int64_t measure_jobs(rdp_bands *bands) {
    int64_t words = 0;
    bands->work = 0;
    memset(bands->work_steps, 0, sizeof bands->work_steps);
    for (size_t i = 0; i < bands->job_count; i++) {
        const rdp_job *job = bands->jobs[i];
        FOR_COMMANDS(command, job->words, job->count) {
            if (rdp_is_primitive(rdp_opcode_of(*command))) add_work(bands, &job->target, command);
        }
        words += job->count;
    }
    // Every thread reads all of the commands.
    return (bands->work - words) / bands->work_per_thread;
}

// Returns how many bands there is memory for.
static unsigned copy_units(rdp_bands *bands, unsigned wanted) {
    for (unsigned band = 1; band < wanted; band++) {
        if (!bands->units[band]) bands->units[band] = glow64_rdp_unit_create(bands->stages);
        if (!bands->units[band]) return band;
        *bands->units[band] = *bands->units[0];
    }
    return wanted;
}

static bool ends_a_job(const rdp_bands *bands, int32_t row) {
    for (size_t i = 0; i < bands->job_count; i++)
        if (bands->last_rows[i] == row) return true;
    return false;
}

// Gives each band an equal share of the work. A span that the scissor cuts at the image's edge also reads the first
// pixel of the next row, and a job's last span hands that on to later primitives, so no band may end with one.
static void cut_bands(rdp_bands *bands, unsigned count) {
    for (size_t i = 0; i < bands->job_count; i++)
        bands->last_rows[i] = bands->jobs[i]->target.cycle_type <= CYCLE_TWO ? glow64_rdp_last_row(bands->jobs[i]) : -1;
    int32_t y = 0;
    int64_t row_work = 0, work_above = 0;
    for (unsigned band = 0; band < count; band++) {
        bands->units[band]->first_row = y;
        while (y < RDP_MAX_ROWS && (work_above < bands->work * (band + 1) / count || (y && ends_a_job(bands, y - 1)))) {
            row_work += bands->work_steps[y++];
            work_above += row_work;
        }
        bands->units[band]->end_row = band + 1 < count ? y : RDP_MAX_ROWS;
    }
}

static void draw_band(void *context, unsigned band) {
    const rdp_bands *bands = context;
    bands->stages->refresh(bands->units[band]);
    for (size_t i = 0; i < bands->job_count; i++) glow64_rdp_run_job(bands, bands->units[band], bands->jobs[i]);
}

// Each carried register comes from the band that drew the last pixel to set it.
static rdp_carry merge_carries(const rdp_bands *bands, rdp_carry carry) {
    for (size_t i = 0; i < bands->job_count; i++) {
        if (bands->last_rows[i] < 0) continue;
        rdp_unit *const *owner = bands->units;
        while (bands->last_rows[i] >= (*owner)->end_row) owner++;
        const rdp_target *target = &bands->jobs[i]->target;
        const bool two_cycles = target->cycle_type == CYCLE_TWO;
        const rdp_carry before = carry;
        carry = (*owner)->carry;
        if (!target->reads_color)
            memcpy(carry.memory, two_cycles ? before.read_ahead : before.memory, sizeof carry.read_ahead);
        if (!target->reads_color || !two_cycles) memcpy(carry.read_ahead, before.read_ahead, sizeof carry.read_ahead);
    }
    return carry;
}

rdp_share glow64_rdp_share_jobs(rdp_bands *bands, rdp_job_ring *ring, rdp_mark first, rdp_mark end, unsigned threads) {
    if (threads < 2) return (rdp_share){.end = first + 1};
    gather_jobs(bands, ring, first, end);
    if (!bands->job_count) return (rdp_share){.end = first + 1};
    const int64_t worthwhile = measure_jobs(bands);
    const unsigned count = worthwhile < 2 ? 1 : copy_units(bands, worthwhile < threads ? worthwhile : threads);
    if (count < 2) return (rdp_share){.end = first + bands->job_count};

    rdp_unit *own = bands->units[0];
    const rdp_carry carry = own->carry;
    cut_bands(bands, count);
    glow64_rdp_workers_split(bands->workers, draw_band, bands, count);
    own->carry = merge_carries(bands, carry);
    own->end_row = RDP_MAX_ROWS;
    bands->stages->refresh(own);
    return (rdp_share){.end = first + bands->job_count, .drawn = true};
}
