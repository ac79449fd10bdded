#include "render/render.h"
#include "cli/test_file.h"
#include "golden/owners.h"
#include "render/clip.h"
#include "render/watch/changes.h"
#include "render/watch/preview.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *output;
    glow64_frames frame, frames, field;
    unsigned threads;
    bool tv, watch;
    glow64_source_options source;
} request;

static void report_wraps(const glow64_job *job) {
    if (!job->wrapped) return;
    const glow64_wraps *wraps = &job->worst_wraps;
    if (job->wrapped > 1) fprintf(stderr, "Pixels wrapped in %u frames. The worst is ", job->wrapped);
    fprintf(stderr, "frame %u: %u pixel%s wrapped, within %u,%u to %u,%u (glow64 inspect shows why)\n",
            job->worst_frame, wraps->pixels, glow64_plural(wraps->pixels), wraps->left, wraps->top, wraps->right,
            wraps->bottom);
}

static void report_hazards(const glow64_findings *findings) {
    for (const glow64_finding *next = findings->items; next < findings->items + findings->count; next++) {
        if (!next->fails) continue;
        char *message = glow64_finding_message(next);
        fprintf(stderr, "warning: %s\n", message);
        free(message);
    }
}

static bool writes_folder(const request *wanted) {
    return wanted->frames.count && wanted->output && !glow64_is_clip(wanted->output);
}

static bool check_output(const request *wanted, glow64_error *error) {
    const char *path = wanted->output;
    if (writes_folder(wanted))
        return cli_may_be_folder(path, error) ||
               glow64_fail(error, "%s. A clip is " GLOW64_CLIP_SUFFIXES, error->message);
    struct stat status;
    if (!stat(path, &status) && S_ISDIR(status.st_mode))
        return glow64_fail(error, "%s is a folder: name a PNG file, or use --frames", path);
    return glow64_is_clip(path) || cli_may_replace(path, ".png", error);
}

static bool render(const request *wanted, const glow64_source *source, glow64_error *error) {
    glow64_job job = {.source = source, .frames = wanted->frames, .tv = wanted->tv};
    glow64_range first = {0, 0};
    if (!job.frames.count) job.frames = wanted->field.count ? wanted->field : wanted->frame;
    if (!job.frames.count && !glow64_has_own_ending(&wanted->source)) job.frames = (glow64_frames){&first, 1};
    glow64_png_target target = {.name = source->name};
    *(writes_folder(wanted) ? &target.folder : &target.file) = wanted->output;
    if (target.folder && !glow64_may_write_frames(target.folder, source->name, source, error)) return false;
    if (target.file && !glow64_may_write_picture(target.file, source, error)) return false;
    if (!glow64_render(&job, &target, wanted->threads, "Rendering", error)) return false;
    if (!job.shown && wanted->output)
        fprintf(stderr, "%s showed no picture, so nothing was written to %s\n", source->words.items[0], wanted->output);
    report_wraps(&job);
    report_hazards(&job.findings);
    return true;
}

// A render that fails is only reported. `page` may be NULL.
static bool render_and_preview(const request *wanted, const glow64_source *source, const char *page,
                               glow64_error *error) {
    const double start = glow64_seconds();
    glow64_error problem;
    const bool rendered = render(wanted, source, &problem);
    if (!rendered) cli_fail("%s", problem.message);
    if (page && !glow64_write_preview(page, wanted->output, rendered ? NULL : problem.message, error)) return false;
    if (rendered) fprintf(stderr, "Wrote %s in %.1f s. ", wanted->output, glow64_seconds() - start);
    if (page) fprintf(stderr, "Open %s to see each new one. ", page);
    fputs("Watching for changes; Ctrl-C stops.\n", stderr);
    return true;
}

// Returns only if watching cannot start or go on.
static bool render_at_each_change(const request *wanted, const glow64_source *source, glow64_error *error) {
    if (source->kind == GLOW64_SOURCE_SCENE)
        return glow64_fail(error, "--watch needs files to watch, and %s is built in", source->name);
    if (!wanted->output) return glow64_fail(error, "--watch needs -o, to say where the picture goes");
    char *page = writes_folder(wanted) ? NULL : glow64_format("%s.html", wanted->output);
    for (bool going = true; going;) {
        glow64_inputs inputs = glow64_inputs_of(source);
        going =
            glow64_inputs_cover(&inputs, wanted->output)
                ? glow64_fail(error, "%s is among the files that are watched: write it somewhere else", wanted->output)
                : render_and_preview(wanted, source, page, error);
        if (going) glow64_inputs_await_change(&inputs);
        glow64_strings_free(&inputs.paths);
    }
    free(page);
    return false;
}

static bool check_request(request *wanted, glow64_error *error) {
    if (!wanted->output && !wanted->source.until)
        return glow64_fail(error, "render needs -o, to say where the picture goes");
    uint32_t singles = glow64_frames_total(&wanted->frame) + glow64_frames_total(&wanted->field);
    if (singles + (wanted->frames.count > 0) > 1)
        return glow64_fail(error, "choose one --frame or --field, or else several frames with --frames");
    wanted->source.fields |= wanted->field.count > 0;
    return !wanted->output || check_output(wanted, error);
}

exit_status command_render(int argc, char **argv) {
    request wanted = {0};
    const cli_option options[] = {
        {"output", 'o', "PATH", "the PNG file; with --frames, a folder, or a clip: " GLOW64_CLIP_SUFFIXES, cli_text,
         &wanted.output},
        {"frame", 0, "N", "which picture, counting from 0 (default: 0; with --until or --test, the last)", cli_frames,
         &wanted.frame},
        {"frames", 0, "A-B", "several pictures, as in 0-59 or 0,30-39", cli_frames, &wanted.frames},
        {"field", 0, "N", "what a ROM has on screen at this video field", cli_frames, &wanted.field},
        CLI_TV_OPTION(&wanted.tv),
        {"watch", 0, NULL, "draw again whenever a source or an asset is saved", cli_flag, &wanted.watch},
        CLI_SOURCE_OPTIONS(&wanted.source),
        CLI_THREADS_OPTION(&wanted.threads),
        {0},
    };
    const char *about = "Draws SOURCE to PNG, or to a clip. It is a scene's name, a libdragon program (one or more .c "
                        "files), a ROM or a capture.";
    cli_operands words = cli_parse_source(&(cli_syntax){"SOURCE... -o PATH [options]", about, options, 1, INT_MAX},
                                          argc, argv, &wanted.source);

    glow64_error error;
    glow64_source source = {0};
    bool rendered = check_request(&wanted, &error) &&
                    glow64_source_open(&source, words.words, (size_t)words.count, &wanted.source, &error) &&
                    (wanted.watch ? render_at_each_change : render)(&wanted, &source, &error);
    glow64_source_close(&source);
    glow64_source_options_free(&wanted.source);
    free(wanted.frame.ranges);
    free(wanted.frames.ranges);
    free(wanted.field.ranges);
    return rendered ? STATUS_OK : cli_fail("%s", error.message);
}
