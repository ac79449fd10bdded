// The RDP as its caller sees it: a queue in front of the threads that draw.
//
//   words ─► reader.c ─► the open job ─► closed jobs ─► released jobs ─► done
//            state, claims, hangs        held back if    threads/crew.c
//                                        unwatched
//
// All that is decided here depends only on the caller's calls, never on how far the other threads have come.
#pragma once

#include "rdp/commands/needs.h"
#include "rdp/queue/claims.h"
#include "rdp/threads/crew.h"

// Words lie in chunks, enough for the several frames that pass before a framebuffer is cleared again. The first free
// one is always taken, because the system and the caches have that one ready.
enum { CHUNK_WORDS = 4 * JOB_MOST_WORDS, CHUNKS = 40, PREFETCH_WORDS = 128 };

struct glow64_rdp {
    glow64_rdp_desc desc;
    rdp_crew *crew;

    rdp_state state;           // after the last command queued
    bool target_is_current;    // the open job's target is that of `state`
    rdp_needs needs;           // of `state`, while the target is current
    unsigned leaking_commands; // how many more can still change the last rectangle
    const char *hang;          // why drawing in `state` would hang
    uint64_t partial[RDP_LONGEST_COMMAND];
    size_t partial_count;
    uint64_t full_syncs, passes;
    rdp_mark pass_ends[GLOW64_KEPT_PASSES];
    uint32_t frame;
    bool is_told_unwatched, unwatched;
    uint32_t wanted_in_frame, eager_until; // see note_wanted

    rdp_job *open; // job number `closed`, or NULL
    int32_t open_rows;
    rdp_strip open_strip;
    rdp_mark closed, released;
    uint64_t position;           // of the next job
    uint32_t chunk, chunk_used;  // where its words go
    rdp_mark chunk_ends[CHUNKS]; // when each is free again

    bool observes_late; // commands are shown to the observer when they are drawn, not when they are queued
    rdp_state observed_state;

    rdp_claims claims;
    rdp_job_ring ring;
    uint64_t words[CHUNKS * CHUNK_WORDS + PREFETCH_WORDS + RDP_LONGEST_COMMAND];
};

// Closes the open job, if there is one, and opens another, with room for JOB_MOST_WORDS.
rdp_job *glow64_rdp_open_job(glow64_rdp *rdp, rdp_job_kind kind);
void glow64_rdp_close_job(glow64_rdp *rdp);

// Claims memory for the open job. The extent must lie inside RDRAM.
// `changed` is the part of `extent` that the job may change, and is empty if it only reads.
void glow64_rdp_claim_for_job(glow64_rdp *rdp, rdp_extent extent, rdp_extent changed);

static inline void rdp_observe(const glow64_rdp_observer *observer, const glow64_rdp_command *command) {
    if (observer->command) observer->command(observer->user, command->words, command->count);
    if (observer->follow) observer->follow(observer->user, command);
}
