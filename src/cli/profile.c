// glow64 profile: says what frames cost a console, and what the time goes to.
#include "cli/test_file.h"
#include "process/child.h"
#include "profile/report/report.h"

#include <stdlib.h>

typedef struct {
    glow64_profile profile;
    glow64_source source;
    const char *page;
    bool json;
} request;

static bool profile_source(void *user, glow64_error *error) {
    request *wanted = user;
    glow64_profile *profile = &wanted->profile;
    bool done = glow64_profile_record(profile, &wanted->source, error) &&
                (!wanted->page || glow64_profile_write_page(profile, wanted->page, error));
    if (done && wanted->json) glow64_profile_write_json(profile, GLOW64_JSON_PLAIN, stdout);
    if (done && !wanted->json) glow64_profile_print(profile, stdout);
    glow64_profile_free(profile);
    return done;
}

exit_status command_profile(int argc, char **argv) {
    request wanted = {0};
    glow64_source_options source_options = {0};
    glow64_frames *frames = &wanted.profile.wanted;
    const cli_option options[] = {
        {"frames", 0, "A-B", "the frames to time (default: 1-60; with --test or --until, all but the first)",
         cli_frames, frames},
        {"json", 0, NULL, "print JSON instead of tables", cli_flag, &wanted.json},
        {"output", 'o', "FILE.html", "also write a page with a chart of the frames and a timeline of each", cli_text,
         &wanted.page},
        CLI_SOURCE_OPTIONS(&source_options),
        CLI_THREADS_OPTION(&wanted.profile.threads),
        {0},
    };
    const char *about =
        "Says how long each frame takes a console's CPU, RSP and RDP, what frame rate that gives and what\n"
        "bounds it, and names the slowest functions, overlays and draws. It uses the console clock.";
    cli_operands words =
        cli_parse_source(&(cli_syntax){"SOURCE... [options]", about, options, 1, INT_MAX}, argc, argv, &source_options);
    if (!frames->count && !glow64_has_own_ending(&source_options)) glow64_frames_add(frames, GLOW64_USUAL_TIMED_FRAMES);
    wanted.profile.has_timelines = wanted.page != NULL;

    glow64_error error;
    bool done = (!wanted.page || cli_may_replace(wanted.page, ".html", &error)) &&
                glow64_source_open(&wanted.source, words.words, (size_t)words.count, &source_options, &error) &&
                glow64_run_in_child(profile_source, &wanted, &error);
    glow64_source_close(&wanted.source);
    glow64_source_options_free(&source_options);
    free(frames->ranges);
    return done ? STATUS_OK : cli_fail("%s", error.message);
}
