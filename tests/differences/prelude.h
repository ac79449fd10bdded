// What every case starts with.
#include <libdragon.h>

#include <limits.h>
#include <math.h>
#include <string.h>

#define ALIGNED __attribute__((aligned(16)))
#define SHOW(value) debugf("%llx ", (unsigned long long)(uint32_t)(value))

// Keeps the compiler from working a case out.
static __attribute__((unused)) volatile int zero, one = 1;

static inline FILE *data_file(void) { return fopen("rom:/data.bin", "rb"); }

// Draws a texture, and shows its first two pixels in 32 bits.
static inline void show_texture(const surface_t *texture) {
    surface_t target = surface_alloc(FMT_RGBA32, 16, 16);
    rdpq_attach_clear(&target, NULL);
    rdpq_set_mode_standard();
    if (surface_get_format(texture) == FMT_CI8) rdpq_mode_tlut(TLUT_RGBA16);
    rdpq_tex_blit(texture, 0, 0, NULL);
    rdpq_detach_wait();
    for (int i = 0; i < 2; i++) SHOW(((uint32_t *)target.buffer)[i] >> 8);
}

static void run(void);

int main(void) {
    dfs_init(DFS_DEFAULT_LOCATION);
    rdpq_init();
    debugf("= ");
    run();
    debugf(";\n");
    return 0;
}
