// Without native code the models interpret, and give the same results. So only these tests would notice if a compiler's
// stencils could not be used.
#include "testing.h"

#include "base/bits.h"
#include "machine/cpu/native/native.h"

#include <glow64/rsp.h>

extern const char glow64_rsp_stencils_avx2[], glow64_rsp_stencils_avx512[];

enum { AREA_SIZE = 1 << 20 };

static void need_native_code(void) {
#ifdef GLOW64_HAS_NATIVE
    if (__builtin_cpu_supports("avx2")) return;
#endif
    skip();
}

TEST(every_set_of_stencils_can_be_read) {
    need_native_code();
    const char *objects[] = {
        IF_NATIVE(glow64_cpu_stencils),
        IF_NATIVE(glow64_rsp_stencils_avx2),
#ifdef GLOW64_HAS_AVX512
        IF_NATIVE(glow64_rsp_stencils_avx512),
#endif
    };
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        native_code *code = glow64_native_create(objects[i], AREA_SIZE);
        assert_non_null(code);
        glow64_native_destroy(code);
    }
}

static uint32_t sum_on_an_rsp(void) {
    enum { ADD_7_TO_1 = 0x24210007, BREAK = 0x0D };
    uint8_t program[12];
    store_be32(program, ADD_7_TO_1);
    store_be32(program + 4, ADD_7_TO_1);
    store_be32(program + 8, BREAK);
    glow64_rsp *rsp = glow64_rsp_create(&(glow64_rsp_desc){.rdram = &(glow64_rdram){0}});
    glow64_rsp_write_memory(rsp, GLOW64_RSP_IMEM, program, sizeof program);
    uint64_t cycles = 0;
    assert_true(glow64_rsp_run_to_break(rsp, 0, 100, &cycles, NULL));
    uint32_t sum = glow64_rsp_scalar(rsp, 1);
    glow64_rsp_destroy(rsp);
    return sum;
}

TEST(an_rsp_runs_when_there_is_no_memory_for_native_code) {
    need_native_code();
    enum { PLENTY = 1024 };
    native_code *taken[PLENTY];
    size_t count = 0;
    while (count < PLENTY && (taken[count] = glow64_native_create(IF_NATIVE(glow64_cpu_stencils), 4 << 20))) count++;
    assert_in_range(count, 1, PLENTY - 1);
    assert_int_equal(sum_on_an_rsp(), 14);
    while (count) glow64_native_destroy(taken[--count]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_set_of_stencils_can_be_read),
        cmocka_unit_test(an_rsp_runs_when_there_is_no_memory_for_native_code),
    };
    return cmocka_run_group_tests_name("native code", tests, NULL, NULL);
}
