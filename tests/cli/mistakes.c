// From frame FROM on, makes the mistake that -D names. Each line that a test expects ends with a comment.
#include <libdragon.h>

#ifndef FROM
#define FROM 0
#endif

static void make_mistake(const surface_t *texture) {
#if defined(HANG)
    rdpq_set_scissor(40, 0, 280, 240);
    rdpq_set_mode_copy(false);
    rdpq_tex_blit(texture, 36, 16, NULL); // hang
#elif defined(UNTEXTURED)
    rdpq_set_mode_standard();
    rdpq_tex_upload(TILE0, texture, NULL);
    rdpq_fill_rectangle(0, 0, 8, 8); // untextured
#elif defined(UNUSED)
    rdpq_set_mode_standard();
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_tex_blit(texture, 0, 0, NULL); // unused
#endif
}

int main(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 2, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    surface_t texture = surface_alloc(FMT_RGBA16, 8, 8);
    memset(texture.buffer, 0xFF, texture.stride * texture.height);
    for (int frame = 0;; frame++) {
        rdpq_attach_clear(display_get(), NULL);
        if (frame >= FROM) make_mistake(&texture);
        rdpq_detach_show();
    }
}
