// Turns what the RSP moved between two draws into steps, and finds the 32-bit pixel that each one was made from.
//
// It knows no microcode, so it works on any ROM. It sees which pixels went in and which came out, and pairs them:
//  - in order, if as many 16-bit pixels came out as 32-bit ones went in, and their old values were not read;
//  - otherwise by position, laying the rectangle that was read over the one that was written, at a scale of 1, 2 or 4.
#pragma once

#include "inspect/record/record.h"

typedef struct {
    uint32_t address, size;
    int surface;
    bool to_rdram;
    uint32_t stack; // as in an action
    uint8_t *bytes;
} transfer;

// Zero is an empty pass.
typedef struct {
    transfer *transfers;
    size_t count, bytes;
} rsp_pass;

// Call it after the bytes have moved. It ignores what lies outside the record's surfaces.
void rsp_pass_add(rsp_pass *pass, frame_record *record, const glow64_rdram *rdram, transfer moved);

// Adds the pass's actions and steps to the record, and leaves it empty.
void rsp_pass_end(rsp_pass *pass, frame_record *record);
