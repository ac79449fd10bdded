// glow64 verify: compares the log of the gallery ROM's self-check with what the host draws.
#include "cli/options/options.h"
#include "golden/pictures.h"
#include "image/compare.h"
#include "io/file.h"
#include "io/text.h"
#include "verify/log.h"
#include "verify/reference.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static exit_status show_difference(const glow64_logged_frame *frame, const glow64_image *host, const char *folder) {
    glow64_image console = {0};
    glow64_image_from_pixels(&console, frame->bytes, &frame->framebuffer);
    glow64_difference difference = glow64_compare(host, &console, NULL, NULL);
    char *description = glow64_describe_difference(&difference);
    char *stem = glow64_format("%s/%s-%" PRIu32, folder, frame->scene, frame->number);
    printf("%s\n", description);

    glow64_error error;
    bool written =
        glow64_make_folder(folder, &error) && glow64_write_failure_pictures(stem, host, &console, NULL, &error);
    for (int role = 0; written && role < GLOW64_PICTURE_ROLES; role++) {
        char *path = glow64_failure_picture_path(stem, role);
        glow64_print_picture_path(stdout, role, path);
        free(path);
    }
    free(stem);
    free(description);
    glow64_image_free(&console);
    return written ? STATUS_DIFFERENT : cli_fail("%s", error.message);
}

static exit_status verify_frame(const glow64_logged_frame *frame, const char *folder) {
    glow64_scene scene;
    if (!glow64_scene_find(frame->scene, &scene))
        return cli_fail("the log has a scene \"%s\", which this glow64 lacks: use the one that built the ROM",
                        frame->scene);
    glow64_reference host;
    glow64_error error;
    if (!glow64_reference_draw(&host, &scene, frame->number, &error)) return cli_fail("%s", error.message);

    bool is_older =
        frame->expected != host.checksum && glow64_reference_was_released(frame->scene, frame->number, frame->expected);
    uint32_t right = is_older ? frame->expected : host.checksum;
    bool same_pixels = frame->drawn == right, rom_agrees = frame->expected == right;
    exit_status status = same_pixels && rom_agrees ? STATUS_OK : STATUS_DIFFERENT;
    printf("%s  %s frame %" PRIu32 ": ", status == STATUS_OK ? "pass" : "FAIL", frame->scene, frame->number);
    if (status == STATUS_OK)
        printf("drawn in %.2f ms, converted in %.2f ms%s\n", frame->draw_us / 1e3, frame->convert_us / 1e3,
               is_older ? ", as 0.1.0 draws it" : "");
    else if (same_pixels)
        printf("the pixels are the host's, but the self-check failed\n");
    else if (glow64_log_has_picture(frame))
        status = show_difference(frame, &host.image, folder);
    else
        printf("the pixels differ, and the log has %s of them\n", frame->bytes ? "a damaged copy" : "no copy");
    if (is_older && !same_pixels)
        printf("  the ROM is 0.1.0's, whose picture of this scene is not quite today's: for the exact difference, use "
               "that "
               "release\n");
    if (!rom_agrees)
        printf("  the ROM expects checksum %08" PRIx32 " and this glow64 draws %08" PRIx32
               ": build both from the same sources\n",
               frame->expected, host.checksum);
    glow64_image_free(&host.image);
    return status;
}

exit_status command_verify(int argc, char **argv) {
    const char *folder = "verify-failures";
    const cli_option options[] = {
        {"output", 'o', "DIR", "where the pictures of frames that differ go (default: verify-failures)", cli_text,
         &folder},
        {0},
    };
    const cli_syntax syntax = {
        "LOG [options]", "Compares the log of the gallery ROM's self-check with what the host draws.", options, 1, 1};
    const char *path = cli_parse(&syntax, argc, argv).words[0];

    glow64_error error;
    glow64_bytes text;
    if (!glow64_read_file(path, GLOW64_LOG_MAX_SIZE, "a log", &text, &error)) return cli_fail("%s", error.message);
    glow64_log *log = glow64_log_read(text.data, text.size, &error);
    free(text.data);
    if (!log) return cli_fail("%s: %s", path, error.message);

    if (log->runs > 1) printf("the log has %u runs of the self-check; this is the last\n", log->runs);
    exit_status worst = STATUS_OK;
    unsigned matches = 0;
    for (unsigned i = 0; i < log->count; i++) {
        exit_status status = verify_frame(&log->frames[i], folder);
        matches += status == STATUS_OK;
        if (status > worst) worst = status;
        fflush(stdout); // keeps the order of these lines and any errors
    }
    if (glow64_log_is_complete(log, &error))
        printf("%u of %u frames match the host\n", matches, log->count);
    else
        worst = cli_fail("%s: %s", path, error.message);
    glow64_log_destroy(log);
    return worst;
}
