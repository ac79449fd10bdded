// cmocka, after the standard headers that it needs.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// cmocka 2 has given this a new name, which cmocka 1 lacks.
#ifdef assert_uint_in_range
#undef assert_in_range
#define assert_in_range(value, least, most)                                                                            \
    assert_uint_in_range((uintmax_t)(value), (uintmax_t)(least), (uintmax_t)(most))
#endif
