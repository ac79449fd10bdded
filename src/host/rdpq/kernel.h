// Microcode on the host, in place of an rspq overlay's command. A kernel is queued like any other work, also into a
// block, and starts when the RDP has finished what came before it. On a console that takes an rdpq_fence, so call one
// on both sides.
#pragma once

#include <surface.h>

// Both arrays are native words, and are never changed or freed. The code is position-independent.
typedef struct {
    const uint32_t *code, *constants;
    size_t code_words, constant_words;
} glow64_microcode;

// A kernel starts with its arguments in a0 to a3, and in s0 the address of 3,456 bytes of DMEM, a multiple of 16, which
// start with the constants. It ends in `jr ra`.
typedef struct {
    const glow64_microcode *microcode;
    uint32_t entry; // in bytes
    // All the memory that it touches: it may read both, and write `target`. Their RDRAM addresses, which have the
    // alignment of their pointers up to 64, are added to the first and the second argument.
    const surface_t *source, *target;
    uint32_t args[4];
} glow64_kernel_call;

// Runs a kernel that touches no RDRAM, but turns `input`, which is put `offset` bytes after s0, into RDP commands. It
// leaves their start in s4 and their end in s3, as for libdragon's RDPQ_Send, and they are queued.
void glow64_host_draw_by_kernel(const glow64_kernel_call *call, uint32_t offset, const uint64_t *input, size_t count);

// Queues whole RDP commands, as an overlay would.
void glow64_host_send(const uint64_t *words, size_t count);

// Copies the call and its two surface_t.
void glow64_host_queue_kernel(const glow64_kernel_call *call);

// How long the RSP has worked since the last call.
uint64_t glow64_kernel_take_cycles(void);

// Whether a block is being recorded.
bool glow64_host_in_block(void);
