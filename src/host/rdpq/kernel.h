// Microcode on the host, in place of an rspq overlay's command. A kernel is queued like any other work, also into a
// block, and starts when the RDP has finished what came before it. On a console that takes an rdpq_fence, so call one
// on both sides.
#pragma once

#include <surface.h>

// A kernel starts with its arguments in a0 to a3, and in s0 the address of 3,456 free bytes of DMEM, a multiple of 16.
typedef struct {
    const uint32_t *words; // native; position-independent, ending in `jr ra`, and never changed or freed
    size_t count;
    uint32_t entry; // in bytes
    // All the memory that it touches: it may read both, and write `target`. Their RDRAM addresses, which have the
    // alignment of their pointers up to 64, are added to the first and the second argument.
    const surface_t *source, *target;
    uint32_t args[4];
} glow64_kernel_call;

// Copies the call and its two surface_t.
void glow64_host_queue_kernel(const glow64_kernel_call *call);

// How long the RSP has worked since the last call.
uint64_t glow64_kernel_take_cycles(void);

// Whether a block is being recorded.
bool glow64_host_in_block(void);
