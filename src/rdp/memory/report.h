// Tells an observer every value of every pixel.
#pragma once

#include "rdp/pixel/blender.h"
#include "rdp/pixel/depth.h"

// What became of one vector between reading the images and writing them.
typedef struct {
    memory_pixels memory;
    depth_verdict depth;
    blend_inputs inputs[2];
    blend_result blends[2];
    i16v written, wrapped, new_coverage, output[3];
} vector_trace;

// The vector starts at `lane`, and its first `count` lanes are pixels of the span.
void report_pixels(pipeline *p, const span *s, int32_t lane, int32_t count, const vector_trace *trace)
    STAGE(report_pixels);
