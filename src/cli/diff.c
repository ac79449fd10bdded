#include "cli/options/compare_options.h"
#include "golden/pictures.h"
#include "image/png.h"
#include "image/screenshot/screenshot.h"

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

typedef struct {
    char *const *inputs;
    const char *output;
    glow64_compare_rules rules;
    glow64_image expected, actual, difference;
    glow64_strings lines; // the verdict
    bool differ;
} comparison;

static bool compare_exactly(comparison *self, glow64_error *error) {
    if (!glow64_png_read(self->inputs[1], &self->actual, error)) return false;
    const glow64_difference found =
        glow64_compare(&self->expected, &self->actual, &self->rules, self->output ? &self->difference : NULL);
    self->differ = glow64_differs(&found);
    glow64_strings_take(&self->lines, glow64_describe_difference(&found));
    return glow64_compared_any(&found, error);
}

static bool compare_with_screenshot(comparison *self, glow64_error *error) {
    glow64_likeness found;
    if (!glow64_screenshot_read(self->inputs[1], &self->actual, error) ||
        !glow64_screenshot_compare(&self->expected, &self->actual, &self->rules, &found,
                                   self->output ? &self->difference : NULL, error))
        return false;
    const uint32_t limit = GLOW64_SCREENSHOT_TOLERANCE + self->rules.tolerance;
    const glow64_ruler x = found.place.x, y = found.place.y;
    self->differ = found.worst_error > limit;
    glow64_strings_take(
        &self->lines,
        glow64_format("the screenshot %s: the mean error is %.2f, and the worst %.1f at %u,%u, where the limit is %u",
                      self->differ ? "differs" : "matches", found.mean_error, found.worst_error, found.worst_x,
                      found.worst_y, limit));
    glow64_strings_take(&self->lines, glow64_format("  found       at offset %.1f,%.1f and scale %.3f by %.3f", x.start,
                                                    y.start, x.step, y.step));
    if (found.seen < 0.97)
        glow64_strings_take(&self->lines, glow64_format("  cropped     to %.0f%% of the picture", 100 * found.seen));
    if (found.levels != GLOW64_LEVELS_FULL)
        glow64_strings_add(&self->lines, found.levels == GLOW64_LEVELS_NARROWED ? "  levels      narrowed to 16-235"
                                                                                : "  levels      widened from 16-235");
    return true;
}

static void print_result(const comparison *self) {
    for (size_t i = 0; i < self->lines.count; i++) puts(self->lines.items[i]);
    if (self->differ) {
        glow64_print_picture_path(stdout, GLOW64_EXPECTED, self->inputs[0]);
        glow64_print_picture_path(stdout, GLOW64_ACTUAL, self->inputs[1]);
        if (self->difference.rgb) glow64_print_picture_path(stdout, GLOW64_DIFFERENCE, self->output);
    }
    glow64_strings notes = {0};
    glow64_describe_rules(&self->rules, &notes);
    for (size_t i = 0; i < notes.count; i++) printf("note: %s\n", notes.items[i]);
    glow64_strings_free(&notes);
}

exit_status command_diff(int argc, char **argv) {
    comparison self = {0};
    bool is_screenshot = false;
    const cli_option options[] = {
        {"output", 'o', "FILE.png", "write a picture of the difference", cli_text, &self.output},
        {"screenshot", 0, NULL, "ACTUAL is a PNG or JPEG from a capture card, of any size and with borders", cli_flag,
         &is_screenshot},
        CLI_COMPARE_OPTIONS(&self.rules),
        {0},
    };
    const char *about = "Compares the pixels of two PNGs. The status is 1 if they differ.";
    self.inputs = cli_parse(&(cli_syntax){"EXPECTED.png ACTUAL.png [options]", about, options, 2, 2}, argc, argv).words;

    glow64_error error;
    const bool done = (!self.output || check_output(self.output, self.inputs, &error)) &&
                      glow64_png_read(self.inputs[0], &self.expected, &error) &&
                      (is_screenshot ? compare_with_screenshot : compare_exactly)(&self, &error) &&
                      (!self.difference.rgb || glow64_png_write(self.output, &self.difference, &error));
    if (done) print_result(&self);
    glow64_strings_free(&self.lines);
    glow64_image_free(&self.expected);
    glow64_image_free(&self.actual);
    glow64_image_free(&self.difference);
    free(self.rules.ignored);
    if (!done) return cli_fail("%s", error.message);
    return self.differ ? STATUS_DIFFERENT : STATUS_OK;
}
