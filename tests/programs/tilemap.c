// A scrolling tile map in copy mode, from a palette sheet, with a recorded block for the status bar.
#include <libdragon.h>
#include <stdlib.h>

#define TILE 16
#define MAP_SIZE 40
#define BAR_HEIGHT 24

typedef enum { GRASS, WATER, SAND, WALL, TREE, HERO } tile_t;

static unsigned char map[MAP_SIZE][MAP_SIZE];
static sprite_t *sheet;

static void make_map(void) {
    srand(64);
    for (int y = 0; y < MAP_SIZE; y++) {
        for (int x = 0; x < MAP_SIZE; x++) {
            int distance = (x - 14) * (x - 14) + 2 * (y - 9) * (y - 9) + rand() % 9;
            map[y][x] = distance < 24 ? WATER : distance < 45 ? SAND : rand() % 7 == 0 ? TREE : GRASS;
            if (x == 5 && y % 6) map[y][x] = WALL;
        }
    }
}

static void draw_tile(tile_t tile, int x, int y) {
    rdpq_texture_rectangle(TILE0, x, y, x + TILE, y + TILE, tile % 4 * TILE, (int)(tile / 4) * TILE);
}

static rspq_block_t *record_status_bar(void) {
    rspq_block_begin();
    rdpq_set_scissor(0, 0, 320, BAR_HEIGHT);
    rdpq_set_mode_fill(RGBA32(24, 24, 48, 255));
    rdpq_fill_rectangle(0, 0, 320, BAR_HEIGHT);
    rdpq_set_mode_copy(true);
    rdpq_sprite_upload(TILE0, sheet, NULL);
    for (int life = 0; life < 3; life++) draw_tile(HERO, 8 + 18 * life, 4);
    return rspq_block_end();
}

int main(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 3, GAMMA_NONE, FILTERS_RESAMPLE);
    dfs_init(DFS_DEFAULT_LOCATION);
    rdpq_init();
    sheet = sprite_load("rom:/tiles.sprite");
    make_map();
    rspq_block_t *status_bar = record_status_bar();

    for (int frame = 0;; frame++) {
        int left = frame * 3 % 300, top = frame % 380;
        rdpq_attach(display_get(), NULL);
        rspq_block_run(status_bar);

        rdpq_set_scissor(0, BAR_HEIGHT, 320, 240);
        for (int row = top / TILE; row <= (top + 240) / TILE; row++) {
            for (int column = left / TILE; column <= (left + 320) / TILE; column++) {
                int x = column * TILE - left, y = row * TILE - top;
                if (map[row][column] == TREE) draw_tile(GRASS, x, y);
                draw_tile(map[row][column], x, y);
            }
        }

        rdpq_set_mode_standard();
        rdpq_mode_alphacompare(1);
        rdpq_sprite_blit(
            sheet, 100, 150,
            &(rdpq_blitparms_t){.s0 = TILE, .t0 = TILE, .width = TILE, .height = TILE, .flip_x = frame & 8});
        rdpq_detach_show();
    }
}
