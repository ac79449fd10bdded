// The inspector, on any commands and any transfers of the RSP.
#include "../inspect/rig.h"

#include "image/page.h"
#include "inspect/page/page.h"
#include "inspect/report.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Opcodes that the RDP does not use stand for the other events.
enum { DMA_READ = 1, DMA_WRITE, SHOW, SMALL_SCISSOR = 0x0FF0FF };

typedef struct {
    const uint8_t *data;
    size_t size;
} input;

static void play_input(rig *on) {
    const input *in = on->user;
    glow64_framebuffer screen = {0, 64, 32, 32, 2};
    for (size_t at = 0; at + 8 <= in->size; at += 8) {
        uint64_t word = load_be64(in->data + at);
        unsigned opcode = rdp_opcode_of(word), address = bit_field(word, 0, 24), length = bit_field(word, 24, 10);
        if (opcode == RDP_SET_SCISSOR) word &= ~UINT64_C(0xFFFFFF) | SMALL_SCISSOR; // for speed
        if (opcode == DMA_READ || opcode == DMA_WRITE)
            rig_dma(on, address, min32(length, in->size), opcode == DMA_WRITE ? in->data : NULL);
        else if (opcode == SHOW)
            screen = (glow64_framebuffer){address, length, bit_field(word, 34, 8), bit_field(word, 42, 6),
                                          2 << bit_field(word, 48, 1)};
        else
            rig_run(on, &word, 1);
    }
    rig_show(on, screen);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    recorder *tape = rig_record(play_input, &(input){data, size}, 0, for_page((position){0, 0}));
    frame_record *record = recorder_result(tape, NULL);
    if (record) {
        glow64_page text;
        glow64_page_open(&text);
        print_summary(text.out, record);
        print_warnings(text.out, record);
        for (int i = 0; i < record->surface_count; i++)
            if (record->surfaces[i].layout.width) print_history(text.out, record, (pixel_choice){i, {0, 0}});
        write_page_data(text.out, record);
        fclose(text.out);
        free(text.text);
    }
    recorder_destroy(tape);
    return 0;
}
