// The RDP's command queue. Other threads draw while the caller runs ahead, and the caller waits only for memory that
// queued commands use. A program cannot tell this from an RDP that draws each command at once.
//
//   glow64_rdp_queue(rdp, words, count, &error);        // as the RSP sends them
//   glow64_rdp_wait(rdp, address, size, GLOW64_READS);  // before the CPU, a DMA or the screen touches RDRAM
//
// glow64_rdp_run is glow64_rdp_queue followed by glow64_rdp_finish.
#pragma once

#include <glow64/rdp.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { GLOW64_READS, GLOW64_WRITES } glow64_access;

// The words may end inside a command, which the next call continues. Fails at a command that would hang a console,
// and drops the rest of the words.
bool glow64_rdp_queue(glow64_rdp *rdp, const uint64_t *words, size_t count, glow64_error *error);

// Whether the caller would have to wait before this access. If not, that stays so until the next `claims`.
bool glow64_rdp_uses(const glow64_rdp *rdp, uint32_t address, uint32_t size, glow64_access access);
// Returns when the caller may make this access. Meanwhile its thread draws too.
void glow64_rdp_wait(glow64_rdp *rdp, uint32_t address, uint32_t size, glow64_access access);
void glow64_rdp_finish(glow64_rdp *rdp);

// Does what glow64_rdram_write does, in its turn after the queued commands, and without waiting for them.
void glow64_rdp_queue_write(glow64_rdp *rdp, uint32_t address, const void *from, uint32_t size);

// A place in the queue, and a wait for everything before it.
uint64_t glow64_rdp_mark(glow64_rdp *rdp);
void glow64_rdp_wait_for_mark(glow64_rdp *rdp, uint64_t mark);

// With `on_demand`, call glow64_rdp_finish when this is true. A queue that overflows draws without being asked.
bool glow64_rdp_is_full(const glow64_rdp *rdp);

// Says whether the commands that follow draw a picture that nobody is expected to look at. They are then held back,
// and a draw is skipped if all that it writes is overwritten before anything reads it. Every wait still finds the
// same memory; only the wraps of skipped draws go uncounted. Nothing is held back for many frames, as counted by
// glow64_rdp_set_frame, or while the caller keeps waiting for the latest ones.
void glow64_rdp_set_unwatched(glow64_rdp *rdp, bool unwatched);

// glow64_rdp_take_wraps in two steps, of which only the second waits. The latest GLOW64_KEPT_PASSES can be asked for.
enum { GLOW64_KEPT_PASSES = 64 };
uint64_t glow64_rdp_end_pass(glow64_rdp *rdp);
glow64_wraps glow64_rdp_wraps_of(glow64_rdp *rdp, uint64_t pass);

// `rows` pieces of RDRAM, each of `row_size` bytes and `stride` bytes after the one before.
typedef struct {
    uint32_t address, row_size, stride, rows;
} glow64_rdp_area;

// The memory that a command works on. A triangle is taken to be as wide as the scissor. Unused areas have no rows.
typedef struct {
    glow64_rdp_area texels, color, depth;
    bool reads_color, reads_depth, writes_depth;
} glow64_rdp_footprint;

glow64_rdp_footprint glow64_rdp_footprint_of(const glow64_rdp_command *command);

// An estimate of the RCP cycles that a console takes, without drawing: every pixel is taken to pass its tests.
double glow64_rdp_cycles_of(const glow64_rdp_command *command);

#ifdef __cplusplus
}
#endif
