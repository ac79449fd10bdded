#include "cli/options/compare_options.h"

#include <string.h>

bool cli_region(const char *text, void *to, glow64_error *error) {
    glow64_compare_rules *rules = to;
    const char *equals = strrchr(text, '=');
    uint32_t numbers[4];
    if (!cli_numbers(equals ? equals + 1 : text, ",,,", numbers) || !numbers[2] || !numbers[3])
        return glow64_fail(error, "expected a corner, a width and a height, as in 8,8,64,12 or clock=8,8,64,12");
    rules->ignored = glow64_grow(rules->ignored, rules->ignored_count, sizeof *rules->ignored);
    rules->ignored[rules->ignored_count++] = (glow64_region){numbers[0], numbers[1], numbers[2], numbers[3], text};
    return true;
}

bool cli_tolerance(const char *text, void *to, glow64_error *error) {
    return (cli_numbers(text, "", to) && *(uint32_t *)to < 255) ||
           glow64_fail(error, "expected a number from 0 to 254");
}
