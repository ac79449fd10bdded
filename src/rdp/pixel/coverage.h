// What becomes of the coverage in memory.
//
// While the new count and the old one fit into one pixel, the two primitives are taken to meet in it, and antialiasing
// mixes them: this is an edge. An overflow means that the new one lies on top.
#pragma once

#include "rdp/pipeline.h"

// `memory` is 0 to 7, one less than its samples.
INLINE i16v coverage_overflows(i16v coverage, i16v memory) { return (coverage + memory) << 12 >> 15; }

INLINE i16v coverage_to_store(rdp_coverage_mode mode, i16v coverage, i16v memory, i16v blends) {
    switch (mode) {
    case COVERAGE_CLAMP: {
        const i16v old = memory | ~blends; // or else less one
        return ((coverage + old) | coverage_overflows(coverage, old)) & 7;
    }
    case COVERAGE_WRAP: return (coverage + memory) & 7;
    case COVERAGE_FULL: return splat(7);
    default: return memory;
    }
}
