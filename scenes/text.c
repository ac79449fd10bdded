#include "text.h"

#include <string.h>

enum { COLUMNS = 15, ROWS = 3, SHEET_WIDTH = 96, SHEET_HEIGHT = ROWS * TEXT_HEIGHT };

static const char characters[COLUMNS * ROWS + 1] = "()+,-./0123456789:=ABCDEFGHIJKLMNOPQRSTUVWXYZ";

// clang-format off
static const char sheet[SHEET_HEIGHT][SHEET_WIDTH] = {
    "   #   #                                #  ###    #    ###  ####  #   # #####  ###  #####",
    "  #     #     #                         # #   #  ##   #   #     # #   # #     #         #",
    " #       #    #                        #  #  ##   #       #     # #   # ####  #        # ",
    " #       #  #####        ###          #   # # #   #     ##   ###  #####     # ####    #  ",
    " #       #    #     #                #    ##  #   #    #        #     #     # #   #   #  ",
    "  #     #     #     #               #     #   #   #   #         #     # #   # #   #   #  ",
    "   #   #           #            #   #      ###   ###  ##### ####      #  ###   ###    #  ",

    " ###   ###               ###  ####   #### ####  ##### #####  #### #   #  ###      # #   #",
    "#   # #   #   #         #   # #   # #     #   # #     #     #     #   #   #       # #   #",
    "#   # #   #       ##### #   # #   # #     #   # #     #     #     #   #   #       # #  # ",
    " ###   ####             ##### ####  #     #   # ####  ####  #  ## #####   #       # ###  ",
    "#   #     #       ##### #   # #   # #     #   # #     #     #   # #   #   #       # #  # ",
    "#   #     #   #         #   # #   # #     #   # #     #     #   # #   #   #   #   # #   #",
    " ###   ###              #   # ####   #### ####  ##### #      #### #   #  ###   ###  #   #",

    "#     #   # #   #  ###  ####   ###  ####   #### ##### #   # #   # #   # #   # #   # #####",
    "#     ## ## ##  # #   # #   # #   # #   # #       #   #   # #   # #   # #   # #   #     #",
    "#     # # # # # # #   # #   # #   # #   # #       #   #   # #   # #   #  # #   # #     # ",
    "#     # # # #  ## #   # ####  #   # ####   ###    #   #   # #   # # # #   #     #     #  ",
    "#     #   # #   # #   # #     # # # #   #     #   #   #   #  # #  # # #  # #    #    #   ",
    "#     #   # #   # #   # #     #  #  #   #     #   #   #   #  # #  ## ## #   #   #   #    ",
    "##### #   # #   #  ###  #      ## # #   # ####    #    ###    #   #   # #   #   #   #####",
};
// clang-format on

surface_t glow64_font_make(void) {
    surface_t font = surface_alloc(FMT_I8, SHEET_WIDTH, SHEET_HEIGHT);
    uint8_t *texel = font.buffer;
    for (int y = 0; y < SHEET_HEIGHT; y++)
        for (int x = 0; x < SHEET_WIDTH; x++) *texel++ = sheet[y][x] == '#' ? 255 : 0;
    return font;
}

void glow64_text(const surface_t *font, int x, int y, color_t color, const char *text) {
    rdpq_set_mode_standard();
    rdpq_mode_combiner(RDPQ_COMBINER_TEX_FLAT);
    rdpq_mode_alphacompare(1);
    rdpq_set_prim_color(color);
    rdpq_tex_upload(TILE0, font, NULL);
    for (; *text; text++, x += TEXT_ADVANCE) {
        const char *found = strchr(characters, *text >= 'a' && *text <= 'z' ? *text - 'a' + 'A' : *text);
        if (!found) continue;
        int column = (found - characters) % COLUMNS, row = (found - characters) / COLUMNS;
        rdpq_texture_rectangle(TILE0, x, y, x + TEXT_ADVANCE, y + TEXT_HEIGHT, column * TEXT_ADVANCE,
                               row * TEXT_HEIGHT);
    }
}
