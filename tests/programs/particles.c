// A fountain of spinning sparks, with float physics, summed in a glow layer.
#include <addblend.h>
#include <libdragon.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    float x, y, vx, vy, age;
} spark_t;

enum { SPARKS = 120, SIZE = 16 };

static spark_t sparks[SPARKS];

static float between(float low, float high) { return low + (high - low) * ((float)rand() / (float)RAND_MAX); }

static void launch(spark_t *spark) {
    float angle = between(-0.6F, 0.6F);
    float speed = between(3, 6.5F);
    *spark = (spark_t){160, 215, speed * sinf(angle), -speed * cosf(angle), 0};
}

static void advance(spark_t *spark) {
    spark->x += spark->vx;
    spark->y += spark->vy;
    spark->vy += 0.11F;
    spark->age += 1 / 90.0F;
    if (spark->age >= 1) launch(spark);
}

static surface_t make_streak(void) {
    surface_t streak = surface_alloc(FMT_I8, SIZE, SIZE);
    for (int y = 0; y < SIZE; y++) {
        uint8_t *row = (uint8_t *)streak.buffer + y * streak.stride;
        for (int x = 0; x < SIZE; x++) row[x] = 255 * powf(fmaxf(0, 1 - hypotf(x - 7.5F, 2 * (y - 7.5F)) / 8), 0.6F);
    }
    return streak;
}

int main(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 3, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    addblend_init();
    addblend_layer_t *glow = addblend_layer_new(320, 240, ADDBLEND_FULL);
    surface_t streak = make_streak();
    for (int i = 0; i < SPARKS; i++) {
        launch(&sparks[i]);
        for (int head_start = rand() % 90; head_start > 0; head_start--) advance(&sparks[i]);
    }

    while (true) {
        surface_t *screen = display_get();
        rdpq_attach(screen, NULL);
        rdpq_clear(RGBA32(8, 16, 40, 255));
        addblend_begin(glow, ADDBLEND_ADD, screen, NULL);
        for (spark_t *spark = sparks; spark < sparks + SPARKS; spark++) {
            advance(spark);
            float scale = 2.5F - spark->age;
            rdpq_blitparms_t parms = {.cx = SIZE / 2,
                                      .cy = SIZE / 2,
                                      .scale_x = scale,
                                      .scale_y = scale,
                                      .theta = atan2f(-spark->vy, spark->vx)};
            addblend_sprite(&streak, spark->x, spark->y, &parms,
                            RGBA32(255, (int)(220 * expf(-1.5F * spark->age)), 60, (int)(255 * (1 - spark->age))));
        }
        addblend_end();
        rdpq_detach_show();
    }
}
