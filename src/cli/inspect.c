// glow64 inspect: explains a frame, or one pixel of it.
#include "cli/test_file.h"
#include "inspect/page/page.h"
#include "inspect/record/recorder.h"
#include "inspect/report.h"
#include "process/child.h"

#include <errno.h>

typedef struct {
    bool given;
    position at;
} pixel_option;

typedef struct {
    glow64_source source;
    uint32_t frame, surface;
    pixel_option pixel;
    const char *page;
    frame_survey *survey; // shared with the children
} inspection;

static bool read_pixel(const char *text, void *to, glow64_error *error) {
    uint32_t numbers[2];
    if (!cli_numbers(text, ",", numbers) || numbers[0] > UINT16_MAX || numbers[1] > UINT16_MAX)
        return glow64_fail(error, "expected X,Y, as in 160,120");
    *(pixel_option *)to = (pixel_option){true, {numbers[0], numbers[1]}};
    return true;
}

static bool find_frame(void *user, glow64_error *error) {
    inspection *job = user;
    job->survey->index = job->frame;
    glow64_playback playback = survey_playback(job->survey);
    bool played = glow64_source_play(&job->source, job->frame, &playback, error);
    survey_end(job->survey);
    uint32_t shown = job->survey->frames_seen;
    if (!played) return false;
    if (shown == 0) return glow64_fail(error, "%s shows no picture", job->source.name);
    if (job->frame == GLOW64_LATEST_FRAME) job->survey->index = shown - 1;
    return shown > job->survey->index ||
           glow64_fail(error, "%s has no frame %u: its last is %u", job->source.name, job->frame, shown - 1);
}

static bool check_choice(const inspection *job, const frame_record *record, glow64_error *error) {
    if (job->surface >= (uint32_t)record->surface_count)
        return glow64_fail(error, "frame %u has no surface %u: its last is %d", record->index, job->surface,
                           record->surface_count - 1);
    const glow64_framebuffer *layout = &record->surfaces[job->surface].layout;
    if (!job->pixel.given || (job->pixel.at.x < layout->width && job->pixel.at.y < layout->height)) return true;
    if (layout->width == 0)
        return glow64_fail(error, "frame %u has no video set up: choose an image with --surface", record->index);
    return glow64_fail(error, "pixel %u,%u is outside the %ux%u picture", job->pixel.at.x, job->pixel.at.y,
                       layout->width, layout->height);
}

static bool explain(const inspection *job, const frame_record *record, pixel_choice focus, glow64_error *error) {
    printf("%s, frame %u\n", job->source.name, record->index);
    if (job->pixel.given)
        print_history(stdout, record, focus);
    else
        print_summary(stdout, record);
    print_warnings(stdout, record);
    if (fflush(stdout) != 0) return glow64_fail(error, "cannot write the report: %s", strerror(errno));
    return !job->page || write_page(job->page, job->source.name, record, job->pixel.given ? &focus : NULL, error);
}

static bool trace_frame(void *user, glow64_error *error) {
    inspection *job = user;
    position centre = {job->survey->screen.width / 2, job->survey->screen.height / 2};
    pixel_choice focus = {job->surface, job->pixel.given ? job->pixel.at : centre};
    record_purpose purpose = {.keep = job->page          ? KEEP_FOR_PAGE
                                      : job->pixel.given ? KEEP_ONE_HISTORY
                                                         : KEEP_TOTALS,
                              .focus = focus,
                              .history_bytes = job->page ? PAGE_HISTORY_BYTES : REPORT_HISTORY_BYTES};
    recorder *tape = recorder_create(&job->source, job->survey, purpose);
    glow64_playback playback = recorder_playback(tape);
    frame_record *record =
        glow64_source_play(&job->source, job->survey->index, &playback, error) ? recorder_result(tape, error) : NULL;
    bool done = record && check_choice(job, record, error) && explain(job, record, focus, error);
    recorder_destroy(tape);
    return done;
}

exit_status command_inspect(int argc, char **argv) {
    glow64_source_options source_options = {0};
    inspection job = {.frame = GLOW64_LATEST_FRAME};
    uint32_t field = GLOW64_LATEST_FRAME;
    const cli_option options[] = {
        {"frame", 0, "N", "the picture to explain, counted from 0 (default: 0)", cli_u32, &job.frame},
        {"field", 0, "N", "explain what a ROM shows at this video field instead", cli_u32, &field},
        {"pixel", 0, "X,Y", "print everything that was done to this pixel", read_pixel, &job.pixel},
        {"surface", 0, "N", "the image that --pixel is in (default: 0, the screen)", cli_u32, &job.surface},
        {"output", 'o', "FILE.html", "also write a page with the maps, the commands and every pixel's history",
         cli_text, &job.page},
        CLI_SOURCE_OPTIONS(&source_options),
        {0},
    };
    const cli_syntax syntax = {"SOURCE [options]",
                               "Explains a frame: its estimated time on a console, its wraps and overdraw, its slowest "
                               "draws, and what would go wrong on a console.",
                               options, 1, INT_MAX};
    cli_operands words = cli_parse_source(&syntax, argc, argv, &source_options);

    glow64_error error;
    bool has_field = field != GLOW64_LATEST_FRAME;
    source_options.fields |= has_field;
    bool done =
        !has_field || job.frame == GLOW64_LATEST_FRAME || glow64_fail(&error, "give --frame or --field, not both");
    if (has_field) job.frame = field;
    if (job.frame == GLOW64_LATEST_FRAME && !glow64_has_own_ending(&source_options)) job.frame = 0;

    done = done && (!job.page || cli_may_replace(job.page, ".html", &error));
    done = done && glow64_source_open(&job.source, words.words, words.count, &source_options, &error);
    if (done) {
        job.survey = glow64_shared_memory(sizeof *job.survey);
        done = glow64_run_in_child(find_frame, &job, &error);
        source_options.until = NULL; // the frame has a number now
        done = done && glow64_run_in_child(trace_frame, &job, &error);
        glow64_shared_free(job.survey, sizeof *job.survey);
        glow64_source_close(&job.source);
    }
    glow64_source_options_free(&source_options);
    return done ? STATUS_OK : cli_fail("%s", error.message);
}
