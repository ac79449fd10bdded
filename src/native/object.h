// Takes stencils out of the x86-64 ELF object file that the build has made of them.
#pragma once

#include "native/holes.h"

#include <stdbool.h>
#include <stdint.h>

// Four bytes that take a hole's value.
typedef struct {
    uint16_t offset;
    uint8_t hole;
    bool is_relative; // to their own address
    int32_t addend;
} native_patch;

typedef struct {
    const char *code;
    uint16_t size, first_patch, patch_count;
} native_piece;

// The hot piece lacks its last jump, if that goes to NEXT. The cold one has the rare paths, and is often empty.
typedef struct {
    native_piece hot, cold;
} native_stencil;

enum { MOST_STENCILS = 2304, MOST_PATCHES = 4096, MOST_CONSTANTS = 1 << 15, LARGEST_PIECE = 1024 };

typedef struct {
    native_stencil stencils[MOST_STENCILS];
    native_patch patches[MOST_PATCHES];
    unsigned patch_count;
} stencil_set;

// Fills a zeroed set, and puts the stencils' constants at `constants`. Returns false if the compiler has made something
// that cannot be copied: a call, say.
bool glow64_native_read_object(const char *object, stencil_set *set, char constants[MOST_CONSTANTS]);
