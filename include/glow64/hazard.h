// A hazard is something that works in an emulator and goes wrong on a console. The machine, the host and the validator
// each report theirs to the playback's `hazard` callback (playback.h).
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// docs/finding-faults.md describes each kind.
typedef enum {
    // Found while the program runs.
    GLOW64_HAZARD_DIRTY_CACHE,   // the RSP, the RDP or a DMA reads memory whose data is still in the CPU's cache
    GLOW64_HAZARD_STALE_CACHE,   // the CPU reads a cached line whose memory has changed since
    GLOW64_HAZARD_RACE,          // the CPU or the RSP touches memory that queued drawing uses, without a wait
    GLOW64_HAZARD_DMA_ALIGNMENT, // a transfer's address loses its low bits
    GLOW64_HAZARD_VIDEO,         // video settings that give garbage
    // Found in the RDP's commands.
    GLOW64_HAZARD_RDP_HANG,
    GLOW64_HAZARD_MISSING_SYNC,
    GLOW64_HAZARD_RENDER_TARGET,
    GLOW64_HAZARD_RENDER_MODE,
    GLOW64_HAZARD_COMBINER,
    GLOW64_HAZARD_PRIMITIVE,
    GLOW64_HAZARD_TEXTURE,
    GLOW64_HAZARD_NOISE,
    GLOW64_HAZARD_KINDS,
} glow64_hazard_kind;

typedef enum {
    GLOW64_SEVERITY_NOTE,    // suspicious, but a console draws the same picture
    GLOW64_SEVERITY_FAILURE, // can change a picture or hang a console: it fails `test`, and `render` mentions it
    GLOW64_SEVERITY_ERROR,   // is known to hang a console: it ends every command
} glow64_severity;

enum { GLOW64_MAX_CALLERS = 16 };

// Innermost first. A ROM's are addresses of instructions: the current one, then each call. A host program's are
// return addresses in this process.
typedef struct {
    uintptr_t addresses[GLOW64_MAX_CALLERS];
    uint8_t count;
    bool in_rom;
} glow64_call_stack;

typedef struct {
    glow64_hazard_kind kind;
    glow64_severity severity;
    // What is wrong and what to do, in lower case with no full stop. Hazards with the same text and source line are
    // said once, so it holds no address or other figure that changes. It need only last for the call.
    const char *text;
    uint32_t address, size;  // the RDRAM concerned, if `size` is not 0
    glow64_call_stack stack; // where the program did it, if that is known
} glow64_hazard;

// The name that --allow takes, as in "dirty-cache".
const char *glow64_hazard_name(glow64_hazard_kind kind);

// A set of kinds, with the bit 1 << kind for each.
typedef uint32_t glow64_hazard_kinds;

#ifdef __cplusplus
}
#endif
