#include "queue.h"

// Exported by both of libdragon's branches, but declared only in a header that they do not install.
void __rdpq_autosync_use(uint32_t resources); // NOLINT(bugprone-reserved-identifier,readability-redundant-declaration)

void glow64_triangle_queue(uint32_t opcode, const uint32_t *words, int count) {
    // Mipmaps and two-texture combiners read other tiles than the one that the command names.
    bool textured = opcode & GLOW64_TRIANGLE_TEXTURE;
    __rdpq_autosync_use(AUTOSYNC_PIPE | (textured ? AUTOSYNC_TILES | AUTOSYNC_TMEMS : 0));
#ifdef N64
    // In a block, the console's RSP would write the triangle over the RDP commands that were recorded after it.
    extern rspq_block_t *rspq_block;
    extern void __rdpq_block_reserve(int commands);
    if (rspq_block) __rdpq_block_reserve(-1); // to a buffer of its own
#endif
    rspq_write_t writer = rspq_write_begin(RDPQ_OVL_ID, opcode, count);
    rspq_write_arg(&writer, words[0]);
    for (int i = 1; i < count; i++) rspq_write_arg(&writer, words[i]);
    rspq_write_end(&writer);
}
