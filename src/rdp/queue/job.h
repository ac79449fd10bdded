// The queue cuts its commands into jobs. A job is what threads are handed, wait for and share, and what is skipped.
#pragma once

#include "rdp/commands/footprint.h"
#include "rdp/commands/needs.h"
#include "rdp/commands/primitive.h"

// Jobs are numbered from 0. A mark counts the jobs before it, so job n is done when mark n + 1 is reached.
typedef uint64_t rdp_mark;

enum { JOB_CAPACITY = 1 << 13, JOB_MOST_WORDS = 1 << 13 };

// What the primitives of a job have in common.
typedef struct {
    rdp_image image;
    uint32_t depth_address;
    rdp_scissor scissor;
    rdp_cycle_type cycle_type;
    bool reads_color, reads_depth, writes_depth;
    bool takes_carry; // a pixel sees what the one before it left in the pipeline
    bool divisible;   // threads may each take a band of rows
} rdp_target;

// A JOB_FILL is a JOB_WRITE of one word over and over, which is how a DMA clears an image.
typedef enum { JOB_COMMANDS, JOB_WRITE, JOB_FILL, JOB_END_PASS } rdp_job_kind;

typedef struct {
    rdp_job_kind kind;
    uint64_t *words;   // commands, or the bytes to write
    uint64_t position; // how many words all earlier jobs have
    uint32_t count, frame;
    uint64_t pass;

    bool has_primitives;
    rdp_target target;
    rdp_extent color, depth; // what it may write and read; `color` is also where a write or a fill goes
    rdp_extent overwritten;  // the part of `color` that it surely writes
    rdp_extent reloaded;     // what it loads of the memory that earlier jobs write
    rdp_mark after;          // no thread may start it before every thread has come this far
    bool unwatched, skipped;
} rdp_job;

typedef struct {
    rdp_job jobs[JOB_CAPACITY];
} rdp_job_ring;

static inline rdp_job *rdp_job_at(rdp_job_ring *ring, rdp_mark number) { return &ring->jobs[number % JOB_CAPACITY]; }

rdp_target glow64_rdp_target_of(const rdp_state *state, const rdp_needs *needs, const glow64_rdram *rdram);
bool glow64_rdp_same_target(const rdp_target *a, const rdp_target *b);

// Rows that opaque rectangles have covered from the image's left edge up to `end_column`, as the pieces of a
// background do. All zero is none.
typedef struct {
    rdp_row_range rows;
    int32_t end_column;
} rdp_strip;

// Adds a rectangle to the job's strip, if it continues it. A strip that reaches the right edge is `overwritten`.
void glow64_rdp_note_overwriting(rdp_job *job, rdp_strip *strip, const rdp_state *state, uint64_t word);

// The last row in which the job's last visible primitive has pixels, or -1.
int32_t glow64_rdp_last_row(const rdp_job *job);

// Sets `skipped` in the unwatched jobs from `first` up to `end` whose results nothing can read.
void glow64_rdp_find_dead_jobs(rdp_job_ring *ring, rdp_mark first, rdp_mark end);
