#include "testing.h"

#include <glow64/error.h>
#include <glow64/rdram.h>

#include <string.h>

TEST(a_write_sets_hidden_bits_to_the_lowest_bit) {
    glow64_rdram *rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB);
    rdram->hidden[7] = rdram->hidden[9] = rdram->hidden[10] = 2;
    glow64_rdram_write(rdram, 16, (uint8_t[]){0x12, 0x35, 0x57, 0x78}, 4);
    assert_memory_equal(rdram->hidden + 7, ((uint8_t[]){2, 3, 0, 2}), 4);
    glow64_rdram_destroy(rdram);
}

TEST(a_write_of_any_size_and_alignment_changes_only_its_own_words) {
    enum { START = 64, ROOM = 128 };
    glow64_rdram *rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB);
    uint8_t bytes[50];
    for (unsigned i = 0; i < sizeof bytes; i++) bytes[i] = i * i / 3 + 2;
    for (unsigned address = START; address < START + 4; address++) {
        for (unsigned size = 1; size <= sizeof bytes; size++) {
            memset(rdram->bytes, 0, ROOM);
            memset(rdram->hidden, 2, ROOM / 2);
            glow64_rdram_write(rdram, address, bytes, size);
            for (unsigned at = 0; at < ROOM; at++) {
                assert_int_equal(rdram->bytes[at], at - address < size ? bytes[at - address] : 0);
                const bool touched = at / 2 >= address / 2 && at / 2 <= (address + size - 1) / 2;
                assert_int_equal(rdram->hidden[at / 2], touched ? rdram->bytes[at | 1] % 2 * 3 : 2);
            }
        }
    }
    glow64_rdram_destroy(rdram);
}

TEST(memory_ends_without_mirroring) {
    glow64_rdram *rdram = glow64_rdram_create(GLOW64_RDRAM_4MIB);
    uint8_t back[4];
    glow64_rdram_write(rdram, rdram->size - 2, (uint8_t[]){1, 2, 3, 4}, 4);
    glow64_rdram_read(rdram, rdram->size - 2, back, 4);
    assert_memory_equal(back, ((uint8_t[]){1, 2, 0, 0}), 4);
    assert_int_equal(rdram->bytes[0], 0);
    glow64_rdram_destroy(rdram);
}

TEST(an_error_can_quote_itself) {
    glow64_error error;
    glow64_fail(&error, "cause");
    assert_false(glow64_fail(&error, "context: %s", error.message));
    assert_string_equal(error.message, "context: cause");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_sets_hidden_bits_to_the_lowest_bit),
        cmocka_unit_test(a_write_of_any_size_and_alignment_changes_only_its_own_words),
        cmocka_unit_test(memory_ends_without_mirroring),
        cmocka_unit_test(an_error_can_quote_itself),
    };
    return cmocka_run_group_tests_name("base", tests, NULL, NULL);
}
