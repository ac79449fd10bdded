// Reads the caller's words as commands, and sorts them into jobs.
#include "rdp/commands/missing_sync.h"
#include "rdp/queue/queue.h"

#include <inttypes.h>

// A job is handed on at either size: small, so that drawing starts early and a waiting caller soon gets a share.
enum { JOB_USUAL_WORDS = JOB_MOST_WORDS / 2, JOB_USUAL_ROWS = 2048 };

static rdp_job *job_with_room(glow64_rdp *rdp) {
    rdp_job *job = rdp->open;
    if (job && job->kind == JOB_COMMANDS && job->count <= JOB_MOST_WORDS - RDP_LONGEST_COMMAND) return job;
    return glow64_rdp_open_job(rdp, JOB_COMMANDS);
}

static void wait_for_others(rdp_job *job, rdp_mark mark) {
    if (mark > job->after) job->after = mark;
}

static void claim_image(glow64_rdp *rdp, rdp_extent extent) {
    const rdp_extent reach = glow64_rdp_reach_of(&rdp->state, extent, rdp->desc.rdram->size);
    wait_for_others(rdp->open, glow64_rdp_claimed_until(&rdp->claims, reach, GLOW64_READS));
    glow64_rdp_claim_for_job(rdp, reach, extent.size ? extent : reach);
}

// Makes sure that the open job draws as the registers now say.
static void find_job_for_primitive(glow64_rdp *rdp) {
    const rdp_state *state = &rdp->state;
    rdp->needs = glow64_rdp_needs_of(state);
    const rdp_target target = glow64_rdp_target_of(state, &rdp->needs, rdp->desc.rdram);
    rdp_job *job = rdp->open;
    if (job->has_primitives && !glow64_rdp_same_target(&job->target, &target))
        job = glow64_rdp_open_job(rdp, JOB_COMMANDS);
    rdp->target_is_current = true;
    rdp->hang = glow64_rdp_drawing_hang(state);
    if (job->has_primitives) return;

    job->has_primitives = true;
    job->target = target;
    job->color = glow64_rdp_color_extent(state);
    claim_image(rdp, job->color);
    if (!target.reads_depth && !target.writes_depth) return;
    job->depth = glow64_rdp_depth_extent(state);
    claim_image(rdp, job->depth);
}

// Returns why it hangs, or NULL.
static const char *read_primitive(glow64_rdp *rdp, const uint64_t *words) {
    const rdp_state *state = &rdp->state;
    const rdp_cycle_type cycle_type = state->modes.cycle_type;
    // A strip that is cut in two proves nothing.
    const bool has_enough_rows = rdp->open_rows >= (rdp->open_strip.end_column ? 2 * JOB_USUAL_ROWS : JOB_USUAL_ROWS);
    if (rdp->open->count >= JOB_USUAL_WORDS || has_enough_rows) glow64_rdp_open_job(rdp, JOB_COMMANDS);
    if (!rdp->target_is_current) find_job_for_primitive(rdp);
    if (rdp->hang) return glow64_rdp_best_stages()->measure(&state->scissor, cycle_type, words).rows ? rdp->hang : NULL;

    rdp_job *job = rdp->open;
    const rdp_row_range rows = rdp_rows_of(&state->scissor, cycle_type, *words);
    rdp->open_rows += max32(rows.end - rows.first, 0);
    if (!rdp_is_triangle(rdp_opcode_of(*words))) {
        glow64_rdp_note_overwriting(job, &rdp->open_strip, state, *words);
    } else if (cycle_type == CYCLE_COPY) {
        // Copying leftwards writes the byte before a span, which may lie in the row above, or before the image.
        job->target.divisible = job->unwatched = false;
    }
    return NULL;
}

static const char *read_load(glow64_rdp *rdp, uint64_t word) {
    const char *hang = glow64_rdp_load_hang(&rdp->state, word);
    if (hang) return hang;
    const rdp_extent source = rdp_extent_inside(glow64_rdp_load_extent(&rdp->state, word), rdp->desc.rdram->size);
    const rdp_mark drawn = glow64_rdp_claimed_until(&rdp->claims, source, GLOW64_WRITES);
    if (drawn) {
        if (drawn > rdp->closed) glow64_rdp_open_job(rdp, JOB_COMMANDS);
        wait_for_others(rdp->open, drawn);
        rdp->open->reloaded = rdp_extent_hull(rdp->open->reloaded, source);
    }
    glow64_rdp_claim_for_job(rdp, source, (rdp_extent){0});
    return NULL;
}

// On x86-64, the builtin asks only to read, unless every processor that the program is compiled for can do more. The
// few that cannot ignore this instruction.
static void prefetch_to_write(const uint64_t *word) {
#ifdef __x86_64__
    __asm__ volatile("prefetchw (%0)" : : "r"(word));
#else
    __builtin_prefetch(word, true);
#endif
}

// The room for words was last read by another thread, or has left the caches, so it is asked for well ahead.
static void append(rdp_job *job, const uint64_t *words, size_t count) {
    enum { LINE_WORDS = 8 };
    uint64_t *to = job->words + job->count;
    job->count += count;
    prefetch_to_write(to + PREFETCH_WORDS);
    if (count == 1) {
        *to = *words;
        return;
    }
    for (size_t i = LINE_WORDS; i < RDP_LONGEST_COMMAND; i += LINE_WORDS) prefetch_to_write(to + PREFETCH_WORDS + i);
    for (size_t i = 0; i < count; i += 2) memcpy(to + i, words + i, 2 * sizeof *words); // every other length is even
}

static bool read_command(glow64_rdp *rdp, const uint64_t *words, glow64_error *error) {
    const rdp_opcode opcode = rdp_opcode_of(*words);
    const glow64_rdp_command command = rdp_read_command(&rdp->state, words);
    if (!rdp->observes_late) rdp_observe(&rdp->desc.observer, &command);
    job_with_room(rdp);
    const char *hang = command.is_primitive  ? read_primitive(rdp, words)
                       : rdp_is_load(opcode) ? read_load(rdp, *words)
                                             : NULL;
    if (hang)
        return glow64_fail(error, "the RDP command %s (%016" PRIX64 ") would hang a console: %s",
                           glow64_rdp_command_name(*words), *words, hang);
    if (command.changes_register && rdp_changes_plan(opcode)) rdp->target_is_current = false;
    if (command.is_primitive)
        rdp->leaking_commands = rdp_shows_later_colors(&rdp->needs, *words) ? LEAK_CLOCKS : 0;
    else if (rdp->leaking_commands)
        rdp->leaking_commands = rdp_ends_leak(opcode) ? 0 : rdp->leaking_commands - 1;

    append(rdp->open, words, command.count);
    if (command.is_full_sync) {
        rdp->full_syncs++;
        glow64_rdp_close_job(rdp);
    }
    if (rdp->desc.queue.queued) rdp->desc.queue.queued(rdp->desc.queue.user, &command);
    return true;
}

bool glow64_rdp_queue(glow64_rdp *rdp, const uint64_t *words, size_t count, glow64_error *error) {
    while (count) {
        const size_t length = rdp_command_length(rdp_opcode_of(rdp->partial_count ? rdp->partial[0] : *words));
        const size_t missing = length - rdp->partial_count, taken = missing < count ? missing : count;
        const uint64_t *command = words;
        if (taken < length) {
            memcpy(rdp->partial + rdp->partial_count, words, taken * sizeof *words);
            rdp->partial_count = (rdp->partial_count + taken) % length;
            command = rdp->partial;
        }
        if (taken == missing && !read_command(rdp, command, error)) return false;
        words += taken;
        count -= taken;
    }
    // An observer of pixels sees them in step with whatever else the caller does.
    if (rdp_sees_drawing(&rdp->desc.observer) && !rdp->desc.queue.on_demand && !rdp->leaking_commands)
        glow64_rdp_finish(rdp);
    return true;
}
