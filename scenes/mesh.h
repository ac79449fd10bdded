// Triangles that go to the RDP by rdpq_exec. Through rdpq_triangle, each would cost a console's CPU 45 microseconds and
// its RSP 7, and the CPU could get only two dozen of them ahead of the RSP.
#pragma once

#include "../src/draw/triangle.h"

// A frame's triangles may still be waiting while the CPU makes those of the next three: there are as many as display
// buffers.
enum { MESH_FRAMES = 4 };

// Starts as zero.
typedef struct {
    uint64_t *buffers[MESH_FRAMES];
    int frame;
    uint64_t *unsent, *next, *end;
} glow64_mesh;

// Triangles that are the same in every frame.
typedef struct {
    uint64_t *words; // NULL until they are kept
    int count;
} glow64_kept_mesh;

void glow64_mesh_start_frame(glow64_mesh *mesh);
// A triangle of every three vertices in a row.
void glow64_mesh_add_strip(glow64_mesh *mesh, const rdpq_trifmt_t *format, const glow64_vertex *vertices, int count);

// Either takes the triangles that were added since the last of them. The first draws them, in the current modes.
void glow64_mesh_draw(glow64_mesh *mesh);
glow64_kept_mesh glow64_mesh_keep(glow64_mesh *mesh);

void glow64_kept_mesh_draw(const glow64_kept_mesh *kept);
// Waits for the RDP first.
void glow64_kept_mesh_free(glow64_kept_mesh *kept);

// A position in pixels, rounded down to a vertex's quarters.
static inline int32_t glow64_quarters(float pixels) {
    enum { BIAS = 4096 }; // so that the conversion, which goes toward zero, goes down
    return (int32_t)(pixels * 4 + BIAS) - BIAS;
}
