// Plays a slice of the seeded cases. Their checksums in fixtures/rdp are angrylion-rdp-plus's, and every instruction
// set, thread count and observer must leave the same memory.
#include "rig.h"

#include "cases/generator.h"
#include "rdp/unit.h"

#include <glow64/capture.h>

#include <libdeflate.h>
#include <stdlib.h>

enum { SEED = 1, LOW_MEMORY = 0x48000, HIGH_MEMORY = 0x400, MOST_WORDS = 4096, VARIANTS = 7 };

typedef struct {
    case_family family;
    FILE *expected;
    const glow64_rdram *played;
    glow64_rdram *memories[VARIANTS];
    glow64_rdp *variants[VARIANTS];
    uint64_t words[MOST_WORDS];
    size_t word_count;
    uint32_t frames, wrong;
} check;

static void copy_memory(glow64_rdram *to, const glow64_rdram *from, uint32_t address, uint32_t size) {
    memcpy(to->bytes + address, from->bytes + address, size);
    memcpy(to->hidden + address / 2, from->hidden + address / 2, size / 2);
}

static void start(void *user, const glow64_rdram *rdram) { ((check *)user)->played = rdram; }

static void collect(void *user, const uint64_t *words, size_t count) {
    check *self = user;
    for (int i = 0; i < VARIANTS && !self->word_count; i++) {
        if (!self->frames) copy_memory(self->memories[i], self->played, 0, LOW_MEMORY);
        copy_memory(self->memories[i], self->played, CASE_MEMORY, CASE_MEMORY_SIZE);
        copy_memory(self->memories[i], self->played, self->played->size - HIGH_MEMORY, HIGH_MEMORY);
    }
    assert_true(self->word_count + count <= MOST_WORDS);
    memcpy(self->words + self->word_count, words, count * sizeof *words);
    self->word_count += count;
}

static bool compare(void *user, const glow64_frame *frame) {
    check *self = user;
    const uint8_t *bytes = frame->rdram->bytes + CASE_MEMORY, *hidden = frame->rdram->hidden + CASE_MEMORY / 2;
    char line[64], expected[64] = "";
    int length =
        snprintf(line, sizeof line, "frame %u rdram %08x", frame->index, libdeflate_crc32(0, bytes, CASE_MEMORY_SIZE));
    snprintf(line + length, sizeof line - length, self->family == CASES_OF_WORDS ? " hidden %08x\n" : "\n",
             libdeflate_crc32(0, hidden, CASE_MEMORY_SIZE / 2));
    if (!fgets(expected, sizeof expected, self->expected) || strcmp(line, expected) != 0) {
        if (!self->wrong++) print_error("got      %sexpected %s", line, expected);
    }
    for (int i = 0; i < VARIANTS; i++) {
        const glow64_rdram *other = self->memories[i];
        assert_true(glow64_rdp_run(self->variants[i], self->words, self->word_count, NULL));
        if (!memcmp(other->bytes + CASE_MEMORY, bytes, CASE_MEMORY_SIZE) &&
            !memcmp(other->hidden + CASE_MEMORY / 2, hidden, CASE_MEMORY_SIZE / 2))
            continue;
        if (!self->wrong++) print_error("variant %d differs in case %u\n", i, frame->index);
    }
    self->word_count = 0;
    self->frames++;
    return true;
}

static void ignore_pixel(void *user, const glow64_rdp_pixel *seen) { (void)user, (void)seen; }

static void check_family(case_family family, const char *checksums, uint32_t count) {
    const rdp_stages *best = glow64_rdp_best_stages(), *baseline = &glow64_stages_baseline;
    const rdp_stages *second_best = glow64_rdp_stages(1) ? glow64_rdp_stages(1) : baseline;
    const struct {
        const rdp_stages *stages;
        glow64_rdp_desc desc;
    } variants[VARIANTS] = {{baseline, {.threads = 1}},
                            {baseline, {.threads = 3}},
                            {best, {.threads = 2, .track_wraps = true}},
                            {second_best, {.threads = 1}},
                            {second_best, {.threads = 2, .track_wraps = true}},
                            {best, {.threads = 5}},
                            {best, {.observer.pixel = ignore_pixel}}};
    check self = {.family = family, .expected = fopen(checksums, "r")};
    for (int i = 0; i < VARIANTS; i++) {
        glow64_rdp_desc desc = variants[i].desc;
        desc.rdram = self.memories[i] = glow64_rdram_create(GLOW64_RDRAM_4MIB);
        self.variants[i] = glow64_rdp_create_with(&desc, variants[i].stages, 1); // threads share even the least work
    }
    FILE *capture = tmpfile();
    assert_true(capture && self.expected);
    write_cases(capture, family, SEED, count);
    rewind(capture);
    const glow64_playback playback = {
        .threads = 1, .rdp = {.user = &self, .command = collect}, .user = &self, .start = start, .show = compare};
    glow64_error error;
    if (!glow64_capture_play(&(glow64_capture_desc){.playback = playback}, capture, &error))
        fail_msg("%s", error.message);
    fclose(capture);
    fclose(self.expected);
    for (int i = 0; i < VARIANTS; i++) {
        glow64_rdp_destroy(self.variants[i]);
        glow64_rdram_destroy(self.memories[i]);
    }
    assert_int_equal(self.frames, count);
    assert_int_equal(self.wrong, 0);
}

TEST(cases_of_words_agree) { check_family(CASES_OF_WORDS, GLOW64_SOURCE_DIR "/fixtures/rdp/words.crc", 2000); }
TEST(cases_of_bytes_agree) { check_family(CASES_OF_BYTES, GLOW64_SOURCE_DIR "/fixtures/rdp/bytes.crc", 1200); }

int run_exactness_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cases_of_words_agree), cmocka_unit_test(cases_of_bytes_agree)};
    return cmocka_run_group_tests_name("rdp exactness", tests, NULL, NULL);
}
