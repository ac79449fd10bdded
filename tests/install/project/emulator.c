// The least that an emulator does, in the C that is also C++: microcode hands a display list to the RDP.
#include <glow64/rdp.h>
#include <glow64/rsp.h>

#include <stdio.h>
#include <string.h>

enum { LIST = 0x1000, SCREEN = 0x100000, WIDTH = 320 };

static const uint64_t display_list[] = {
    0x3F10013F00100000, // Set Color Image: 16 bits, 320 wide, at SCREEN
    0x2D000000005003C0, // Set Scissor: 320 by 240
    0x2F30000000000000, // Set Other Modes: fill
    0x37000000F801F801, // Set Fill Color: red
    0x3605005000028028, // Fill Rectangle: 10,10 to 20,20
    0x2900000000000000, // Sync Full
};

static const uint8_t microcode[] = {
    0x34, 0x01, 0x10, 0x00, // ori at, zero, LIST
    0x40, 0x81, 0x40, 0x00, // mtc0 at, DP_START
    0x24, 0x21, 0x00, 0x30, // addiu at, at, sizeof display_list
    0x40, 0x81, 0x48, 0x00, // mtc0 at, DP_END
    0x00, 0x00, 0x00, 0x0D, // break
};

static bool feed_rdp(void *user, const uint64_t *words, size_t count) {
    glow64_rdp *rdp = (glow64_rdp *)user;
    uint64_t syncs = glow64_rdp_full_syncs(rdp);
    glow64_error error;
    if (!glow64_rdp_run(rdp, words, count, &error)) puts(error.message);
    return glow64_rdp_full_syncs(rdp) != syncs; // if so, raise the DP interrupt
}

int main(void) {
    glow64_rdram *rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB);
    if (!rdram) return 2;

    glow64_rdp_desc rdp_desc;
    memset(&rdp_desc, 0, sizeof rdp_desc);
    rdp_desc.rdram = rdram;
    glow64_rdp *rdp = glow64_rdp_create(&rdp_desc);

    glow64_rsp_desc rsp_desc;
    memset(&rsp_desc, 0, sizeof rsp_desc);
    rsp_desc.rdram = rdram;
    rsp_desc.dma_rate = GLOW64_DMA_RATE_CONSOLE;
    rsp_desc.user = rdp;
    rsp_desc.feed_rdp = feed_rdp;
    glow64_rsp *rsp = glow64_rsp_create(&rsp_desc);
    if (!rdp || !rsp) return 2;

    // What the game's CPU would do.
    for (uint32_t i = 0; i < sizeof display_list; i++) {
        uint8_t byte = (uint8_t)(display_list[i / 8] >> (56 - i % 8 * 8));
        glow64_rdram_write(rdram, LIST + i, &byte, 1);
    }
    glow64_rsp_write_memory(rsp, GLOW64_RSP_IMEM, microcode, sizeof microcode);
    glow64_rsp_set_pc(rsp, 0);
    glow64_rsp_write_register(rsp, GLOW64_SP_STATUS, 1); // clears the halt
    while (!glow64_rsp_halted(rsp)) glow64_rsp_run(rsp, 1000);

    unsigned red = 0;
    for (size_t i = 0; i < WIDTH * 240; i++) red += rdram->bytes[SCREEN + 2 * i] == 0xF8;
    printf("%u red pixels\n", red);

    glow64_rsp_destroy(rsp);
    glow64_rdp_destroy(rdp);
    glow64_rdram_destroy(rdram);
    return red == 11 * 11 ? 0 : 1;
}
