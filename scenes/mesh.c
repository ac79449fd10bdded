#include "mesh.h"

enum { FRAME_WORDS = 12 * 1024, SYNC_WORDS = 3 };

void glow64_mesh_start_frame(glow64_mesh *mesh) {
    mesh->frame = (mesh->frame + 1) % MESH_FRAMES;
    uint64_t **buffer = &mesh->buffers[mesh->frame];
    if (!*buffer) *buffer = malloc_uncached(FRAME_WORDS * sizeof **buffer);
    assertf(*buffer, "no memory for a frame's triangles");
    mesh->unsent = mesh->next = *buffer;
    mesh->end = *buffer + FRAME_WORDS - SYNC_WORDS;
}

void glow64_mesh_add_strip(glow64_mesh *mesh, const rdpq_trifmt_t *format, const glow64_vertex *vertices, int count) {
    assertf(mesh->end - mesh->next >= count * GLOW64_MOST_TRIANGLE_WORDS / 2, "a frame has too many triangles");
    mesh->next = glow64_triangle_strip(format, vertices, count, mesh->next);
}

// rdpq does not see these draws, and would leave out the syncs before its next change of mode or texture.
static glow64_kept_mesh take(glow64_mesh *mesh) {
    static const uint8_t load_tile_and_pipe[SYNC_WORDS] = {0xE6, 0xE8, 0xE7};
    for (int i = 0; i < SYNC_WORDS; i++) *mesh->next++ = (uint64_t)load_tile_and_pipe[i] << 56;
    glow64_kept_mesh taken = {.words = mesh->unsent, .count = (int)(mesh->next - mesh->unsent)};
    mesh->unsent = mesh->next;
    return taken;
}

void glow64_mesh_draw(glow64_mesh *mesh) {
    if (mesh->unsent == mesh->next) return;
    glow64_kept_mesh taken = take(mesh);
    glow64_kept_mesh_draw(&taken);
}

glow64_kept_mesh glow64_mesh_keep(glow64_mesh *mesh) {
    glow64_kept_mesh taken = take(mesh), kept = taken;
    kept.words = malloc_uncached(kept.count * sizeof *kept.words);
    assertf(kept.words, "no memory for the scenery");
    for (int i = 0; i < kept.count; i++) kept.words[i] = taken.words[i];
    mesh->unsent = mesh->next = taken.words;
    return kept;
}

void glow64_kept_mesh_draw(const glow64_kept_mesh *kept) {
    rdpq_exec(kept->words, kept->count * (int)sizeof *kept->words);
    rspq_flush();
}

void glow64_kept_mesh_free(glow64_kept_mesh *kept) {
    if (!kept->words) return;
    rspq_wait();
    free_uncached(kept->words);
    kept->words = NULL;
}
