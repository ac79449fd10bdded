// Keeps libdragon's queue full, so that the CPU clears each buffer the moment that the RSP says it is done with it.
// The RSP has then still to fetch the buffer's last command, and a runner that lets the CPU run far ahead loses that.
#include <libdragon.h>
#include <stdlib.h>

int main(void) {
    debug_init_isviewer();
    rdpq_init();
    for (int i = 0; i < 400000; i++) {
        // Long commands vary where the RSP's fetches end. This one is an empty triangle.
        enum { WORDS = 24 };
        rspq_write_t writer = rspq_write_begin(RDPQ_OVL_ID, RDPQ_CMD_TRI_TEX, WORDS);
        rspq_write_arg(&writer, 0);
        rspq_write_end(&writer);
        for (int noops = rand() % 32; noops > 0; noops--) rspq_noop();
    }
    rspq_wait();
    debugf("finished\n");
    return 0;
}
