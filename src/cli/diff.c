#include "cli/compare_options.h"
#include "golden/pictures.h"
#include "image/png.h"

#include <stdlib.h>
#include <sys/stat.h>

static bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool check_output(const char *output, char *const *inputs, glow64_error *error) {
    if (same_file(output, inputs[0]) || same_file(output, inputs[1]))
        return glow64_fail(error, "%s is one of the pictures to compare, so it is left as it is", output);
    return cli_may_replace(output, ".png", error);
}

static void print_result(const glow64_difference *difference, const glow64_compare_rules *rules, char *const *inputs,
                         const char *picture) {
    glow64_strings lines = {0};
    glow64_strings_take(&lines, glow64_describe_difference(difference));
    glow64_describe_rules(rules, &lines);
    puts(lines.items[0]);
    if (glow64_differs(difference)) {
        glow64_print_picture_path(stdout, GLOW64_EXPECTED, inputs[0]);
        glow64_print_picture_path(stdout, GLOW64_ACTUAL, inputs[1]);
        if (picture) glow64_print_picture_path(stdout, GLOW64_DIFFERENCE, picture);
    }
    for (size_t i = 1; i < lines.count; i++) printf("note: %s\n", lines.items[i]);
    glow64_strings_free(&lines);
}

exit_status command_diff(int argc, char **argv) {
    const char *output = NULL;
    glow64_compare_rules rules = {0};
    const cli_option options[] = {
        {"output", 'o', "FILE.png", "write a picture of the difference", cli_text, &output},
        CLI_COMPARE_OPTIONS(&rules),
        {0},
    };
    const char *about = "Compares the pixels of two PNGs. The status is 1 if they differ.";
    char **inputs =
        cli_parse(&(cli_syntax){"EXPECTED.png ACTUAL.png [options]", about, options, 2, 2}, argc, argv).words;

    glow64_error error;
    glow64_image expected = {0}, actual = {0}, picture = {0};
    glow64_difference difference = {0};
    bool done = (!output || check_output(output, inputs, &error)) && glow64_png_read(inputs[0], &expected, &error) &&
                glow64_png_read(inputs[1], &actual, &error);
    if (done) difference = glow64_compare(&expected, &actual, &rules, output ? &picture : NULL);
    done = done && glow64_compared_any(&difference, &error) &&
           (!picture.rgb || glow64_png_write(output, &picture, &error));
    if (done) print_result(&difference, &rules, inputs, picture.rgb ? output : NULL);
    glow64_image_free(&expected);
    glow64_image_free(&actual);
    glow64_image_free(&picture);
    free(rules.ignored);
    if (!done) return cli_fail("%s", error.message);
    return glow64_differs(&difference) ? STATUS_DIFFERENT : STATUS_OK;
}
