#include "rig.h"

#include "rdp/unit.h"

#include <glow64/rdp_queue.h>

enum {
    BUFFERS = 5,
    BUFFER_SIZE = 2 * WIDTH * HEIGHT,
    ADDITIVE = FORCE_BLEND | IMAGE_READ | BLEND(INPUT, INPUT_ALPHA, MEMORY, WHOLE)
};

static void queue_word(uint64_t word) { assert_true(glow64_rdp_queue(rig.rdp, &word, 1, NULL)); }
static uint64_t whole_image(void) { return COMMAND(RDP_FILL_RECTANGLE) | corners(WIDTH, HEIGHT, 0, 0); }

// A random program, which the rig's RDP draws at once and another RDP queues.
typedef struct {
    glow64_rdram *rdram;
    glow64_rdp *rdp;
    uint64_t random;
    uint32_t frame;
} twin;

static uint32_t pick(twin *self, uint32_t count) {
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(self->random >> 32) % count;
}

static void queue_for_twin(void *user, const uint64_t *words, size_t count) {
    assert_true(glow64_rdp_queue(((twin *)user)->rdp, words, count, NULL));
}

static uint32_t any_buffer(twin *self) { return IMAGE + pick(self, BUFFERS) * (BUFFER_SIZE + 8); }

static void draw_something(twin *self) {
    static const uint64_t modes[] = {0,
                                     COPY,
                                     ADDITIVE,
                                     ADDITIVE | TWO_CYCLES,
                                     ADDITIVE & ~IMAGE_READ,
                                     (ADDITIVE & ~IMAGE_READ) | TWO_CYCLES,
                                     TWO_CYCLES,
                                     IMAGE_READ | TWO_CYCLES,
                                     DEPTH_TEST | DEPTH_WRITE | PRIM_DEPTH,
                                     ADDITIVE | DEPTH_TEST | PRIM_DEPTH};
    set_modes(modes[pick(self, COUNT_OF(modes))]);
    set_combiner(pick(self, 8) ? TEXEL0 : COMBINED, ZERO, PRIM, PRIM, PRIM);
    set_color(RDP_SET_PRIM_COLOR, pick(self, UINT32_MAX));
    set_color(RDP_SET_PRIM_DEPTH, pick(self, UINT32_MAX));
    const unsigned left = pick(self, 2) * pick(self, WIDTH), top = pick(self, 2) * pick(self, HEIGHT);
    const unsigned right = left + pick(self, 2 * WIDTH), bottom = top + pick(self, 2 * HEIGHT);
    RUN(COMMAND(RDP_TEXTURE_RECTANGLE) | corners(right, bottom, left, top), 0x04000400, COMMAND(RDP_SYNC_PIPE));
}

// Opaque pieces from side to side, now and then with a gap.
static void draw_background(twin *self) {
    const bool copies = pick(self, 2);
    set_modes(copies ? COPY : 0);
    set_combiner(ZERO, ZERO, ZERO, PRIM, PRIM);
    RUN(COMMAND(RDP_SET_SCISSOR) | corners(0, 0, WIDTH - copies, HEIGHT));
    for (unsigned piece = 0; piece < 4; piece++) {
        const unsigned x = piece % 2 * WIDTH / 2, y = piece / 2 * HEIGHT / 2, gap = !pick(self, 16);
        RUN(COMMAND(RDP_TEXTURE_RECTANGLE) | corners(x + WIDTH / 2.0 - copies - gap, y + HEIGHT / 2.0 - copies, x, y),
            0x10000400);
    }
    RUN(COMMAND(RDP_SET_SCISSOR) | corners(0, 0, WIDTH, HEIGHT));
}

static void touch_memory(twin *self) {
    uint8_t bytes[BUFFER_SIZE];
    const uint32_t offset = pick(self, 2) * pick(self, BUFFER_SIZE), address = any_buffer(self) + offset;
    const uint32_t size = offset ? pick(self, BUFFER_SIZE - offset) : BUFFER_SIZE, way = pick(self, 4);
    const uint32_t period = pick(self, 2) ? 8 : 24; // the queue keeps a word that repeats only once
    for (uint32_t i = 0; i < size; i++) bytes[i] = i < period ? pick(self, 256) : bytes[i - period];
    if (way == 0) {
        glow64_rdp_wait(self->rdp, address, size, GLOW64_READS);
        assert_false(glow64_rdp_uses(self->rdp, address, size, GLOW64_READS));
        assert_memory_equal(self->rdram->bytes + address, rig.rdram->bytes + address, size);
        return;
    }
    glow64_rdram_write(rig.rdram, address, bytes, size);
    if (way == 1) {
        glow64_rdp_wait(self->rdp, address, size, GLOW64_WRITES);
        glow64_rdram_write(self->rdram, address, bytes, size);
    } else {
        const uint32_t first = way == 2 ? size : size / 2; // as the rows of a DMA come
        glow64_rdp_queue_write(self->rdp, address, bytes, first);
        glow64_rdp_queue_write(self->rdp, address + first, bytes + first, size - first);
    }
}

static void take_a_step(twin *self) {
    const uint32_t choice = pick(self, 40);
    if (choice < 8) {
        set_image(RGBA16, any_buffer(self));
        if (choice > 3)
            clear_to(pick(self, UINT32_MAX));
        else if (choice)
            draw_background(self);
    } else if (choice < 10) {
        RUN(COMMAND(RDP_SET_DEPTH_IMAGE) | any_buffer(self));
    } else if (choice == 10) {
        RUN(COMMAND(RDP_SET_TEXTURE_IMAGE) | FIELD(RGBA16, 51) | FIELD(WIDTH - 1, 32) | any_buffer(self),
            COMMAND(RDP_SET_TILE) | FIELD(RGBA16, 51) | FIELD(WIDTH / 4, 41),
            COMMAND(RDP_LOAD_TILE) | corners(0, 0, WIDTH - 1, HEIGHT - 1));
    } else if (choice == 11) {
        glow64_rdp_set_unwatched(self->rdp, pick(self, 4));
    } else if (choice < 14) {
        touch_memory(self);
    } else if (choice == 14) {
        glow64_rdp_set_frame(self->rdp, self->frame += pick(self, 8));
    } else {
        draw_something(self);
    }
}

static void check_program(unsigned threads, unsigned steps) {
    twin self = {.rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB), .random = threads};
    glow64_rdram_write(self.rdram, 0, rig.rdram->bytes, TEXTURE);
    memcpy(self.rdram->hidden, rig.rdram->hidden, TEXTURE / 2);
    self.rdp = glow64_rdp_create_with(&(glow64_rdp_desc){.rdram = self.rdram, .threads = threads},
                                      glow64_rdp_best_stages(), 1);
    replace_rdp((glow64_rdp_desc){.threads = 1, .observer = {.user = &self, .command = queue_for_twin}});
    set_image(RGBA16, IMAGE);
    for (unsigned step = 0; step < steps; step++) take_a_step(&self);
    glow64_rdp_finish(self.rdp);
    assert_memory_equal(self.rdram->bytes, rig.rdram->bytes, TEXTURE);
    assert_memory_equal(self.rdram->hidden, rig.rdram->hidden, TEXTURE / 2);
    glow64_rdp_destroy(self.rdp);
    glow64_rdram_destroy(self.rdram);
}

TEST(a_program_cannot_tell_the_queue_from_drawing_at_once) {
    for (unsigned threads = 1; threads <= 3; threads++) check_program(threads, 20000);
}

// A frame whose every pixel wraps.
static void queue_frame(void) {
    queue_word(COMMAND(RDP_SET_OTHER_MODES) | FILL);
    queue_word(COMMAND(RDP_SET_SCISSOR) | corners(0, 0, WIDTH - 1, HEIGHT));
    queue_word(COMMAND(RDP_SET_FILL_COLOR) | 0x80808080);
    queue_word(COMMAND(RDP_FILL_RECTANGLE) | corners(9, HEIGHT, 0, 0));
    queue_word(COMMAND(RDP_FILL_RECTANGLE) | corners(WIDTH, HEIGHT, 10, 0));
    queue_word(COMMAND(RDP_SET_SCISSOR) | corners(0, 0, WIDTH, HEIGHT));
    queue_word(COMMAND(RDP_SET_OTHER_MODES) | ADDITIVE | FIELD(15, 36));
    queue_word(whole_image());
}

TEST(only_unwatched_frames_that_are_overwritten_are_skipped) {
    enum { FRAMES = 5000 }; // more than the queue holds
    uint64_t passes[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        glow64_rdp_set_unwatched(rig.rdp, frame != FRAMES - 3);
        queue_frame();
        passes[frame] = glow64_rdp_end_pass(rig.rdp);
    }
    assert_int_equal(glow64_rdp_wraps_of(rig.rdp, passes[FRAMES - 4]).pixels, 0);
    assert_int_equal(glow64_rdp_wraps_of(rig.rdp, passes[FRAMES - 3]).pixels, WIDTH * HEIGHT);
    assert_int_equal(glow64_rdp_wraps_of(rig.rdp, passes[FRAMES - 2]).pixels, 0);
    assert_int_equal(glow64_rdp_wraps_of(rig.rdp, passes[FRAMES - 1]).pixels, WIDTH * HEIGHT);
}

static void count_command(void *user, const glow64_rdp_command *command) { *(unsigned *)user += command->is_primitive; }

TEST(on_demand_nothing_happens_before_its_wait) {
    unsigned primitives = 0;
    replace_rdp((glow64_rdp_desc){.observer = {.user = &primitives, .follow = count_command}, .queue.on_demand = true});
    queue_word(whole_image());
    const uint64_t mark = glow64_rdp_mark(rig.rdp);
    queue_word(COMMAND(RDP_SET_PRIM_COLOR));
    while (!glow64_rdp_is_full(rig.rdp)) queue_word(whole_image());
    assert_true(primitives == 0 && red(0, 0) == 0);
    glow64_rdp_wait_for_mark(rig.rdp, mark);
    assert_true(primitives == 1 && red(0, 0) == 255);
}

typedef struct {
    glow64_rdp_footprint footprint;
    double cycles;
} description;

static void describe(void *user, const glow64_rdp_command *command) {
    *(description *)user = (description){glow64_rdp_footprint_of(command), glow64_rdp_cycles_of(command)};
}

TEST(a_queued_command_tells_its_memory_and_its_time) {
    description last;
    replace_rdp((glow64_rdp_desc){.queue = {.user = &last, .queued = describe}});
    set_modes(DEPTH_WRITE);
    queue_word(COMMAND(RDP_FILL_RECTANGLE) | corners(12, 5, 2, 1));
    const glow64_rdp_area color = {.address = IMAGE + 4 * (WIDTH + 2), .row_size = 40, .stride = 4 * WIDTH, .rows = 4};
    assert_memory_equal(&last.footprint.color, &color, sizeof color);
    assert_true(last.footprint.writes_depth && last.footprint.depth.address == DEPTH + 2 * (WIDTH + 2));
    assert_true(glow64_rdp_uses(rig.rdp, DEPTH, 2, GLOW64_READS) &&
                !glow64_rdp_uses(rig.rdp, TEXTURE, 2, GLOW64_WRITES));
    const double four_rows = last.cycles;
    queue_word(COMMAND(RDP_FILL_RECTANGLE) | corners(12, 100, 2, 0));
    assert_true(four_rows > 44 && last.cycles > 1.9 * four_rows && last.cycles < 2 * four_rows);
}

TEST(an_rdp_needs_memory) { assert_null(glow64_rdp_create(&(glow64_rdp_desc){0})); }

int run_queue_tests(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_program_cannot_tell_the_queue_from_drawing_at_once),
        RIG_TEST(only_unwatched_frames_that_are_overwritten_are_skipped),
        RIG_TEST(on_demand_nothing_happens_before_its_wait),
        RIG_TEST(a_queued_command_tells_its_memory_and_its_time),
        cmocka_unit_test(an_rdp_needs_memory),
    };
    return cmocka_run_group_tests_name("rdp queue", tests, NULL, NULL);
}
