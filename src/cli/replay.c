#include "cli/options/options.h"
#include "io/file.h"
#include "render/render.h"

#include <glow64/capture.h>

#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    enum { SUM_NOTHING, SUM_MEMORY, SUM_TV } kind;
    uint32_t address, size;
} checksum;

typedef struct {
    checksum crc;
    bool tv;
    glow64_image field;
    glow64_frame_queue *pictures; // or NULL
    uint32_t frames, blank_frames;
    bool outside_memory;
} replay;

static bool read_checksum(const char *text, void *to, glow64_error *error) {
    uint32_t numbers[2];
    if (strcmp(text, "tv") == 0) {
        *(checksum *)to = (checksum){.kind = SUM_TV};
        return true;
    }
    if (!cli_numbers(text, ":", numbers)) return glow64_fail(error, "expected tv, or ADDR:LEN as in 0x100000:0x25800");
    *(checksum *)to = (checksum){.kind = SUM_MEMORY, .address = numbers[0], .size = numbers[1]};
    return true;
}

static void print_field_checksum(glow64_image *field, const glow64_frame *frame) {
    glow64_image_resize(field, GLOW64_TV_WIDTH, glow64_vi_height(frame->video) / 2);
    glow64_vi_draw_field(&(glow64_vi_desc){.rdram = frame->rdram, .registers = frame->video, .seed = frame->index},
                         field->rgb);
    printf("frame %u tv %08x\n", frame->index, libdeflate_crc32(0, field->rgb, glow64_image_size(field)));
}

static bool show(void *user, const glow64_frame *frame) {
    replay *self = user;
    const checksum *crc = &self->crc;
    const glow64_rdram *rdram = frame->rdram;
    if (crc->kind == SUM_TV) print_field_checksum(&self->field, frame);
    if (crc->kind == SUM_MEMORY) {
        self->outside_memory = (uint64_t)crc->address + crc->size > rdram->size;
        if (self->outside_memory) return false;
        printf("frame %u rdram %08x hidden %08x\n", frame->index,
               libdeflate_crc32(0, rdram->bytes + crc->address, crc->size),
               libdeflate_crc32(0, rdram->hidden + crc->address / 2, crc->size / 2));
    }
    self->frames++;
    if (!self->pictures) return true;
    self->blank_frames += !frame->framebuffer.width;
    return !frame->framebuffer.width || glow64_frame_queue_push(self->pictures, frame);
}

static bool play(replay *self, glow64_capture_desc *desc, const char *path, glow64_png_target *target,
                 glow64_error *error) {
    FILE *file = strcmp(path, "-") ? fopen(path, "rbe") : stdin;
    if (!file) return glow64_fail(error, "cannot read %s: %s", path, strerror(errno));
    bool played =
        !target->folder || (cli_may_be_folder(target->folder, error) && glow64_make_folder(target->folder, error));
    if (played && target->folder)
        self->pictures = glow64_frame_queue_create(desc->playback.threads != 1,
                                                   self->tv ? GLOW64_VIEW_TV_OF_MEMORY : GLOW64_VIEW_FRAMEBUFFER,
                                                   glow64_write_frame, target);
    played = played && (glow64_capture_play(desc, file, error) || glow64_fail(error, "%s: %s", path, error->message));
    fclose(file);
    if (self->pictures && !glow64_frame_queue_finish(self->pictures, played ? error : NULL)) return false;
    if (!played) return false;
    if (self->outside_memory) return glow64_fail(error, "--crc reaches past the end of the RDRAM of %s", path);
    if (self->pictures && self->blank_frames == self->frames)
        return glow64_fail(error, "no frame of %s has video on, so there is no picture", path);
    if (self->blank_frames)
        fprintf(stderr, "%u of %u frames have video off, and so no picture\n", self->blank_frames, self->frames);
    return true;
}

exit_status command_replay(int argc, char **argv) {
    replay self = {0};
    glow64_capture_desc desc = {.playback = {.user = &self, .show = show}};
    glow64_png_target target = {0};
    const cli_option options[] = {
        {"output", 'o', "DIR", "write each frame there as a PNG", cli_text, &target.folder},
        {"crc", 0, "ADDR:LEN|tv", "after each frame, print the CRC-32 of this memory, or of the television's field",
         read_checksum, &self.crc},
        CLI_TV_OPTION(&self.tv),
        {"repeat", 0, "N", "play the file this many times", cli_count, &desc.repeats},
        CLI_THREADS_OPTION(&desc.playback.threads),
        {0},
    };
    const char *about = "Plays an RDPDUMP2 capture of any size. FILE may be - for standard input.";
    const char *path = cli_parse(&(cli_syntax){"FILE [options]", about, options, 1, 1}, argc, argv).words[0];
    char *name = glow64_stem(strcmp(path, "-") ? path : "frame");
    target.name = name;
    glow64_error error;
    bool played = play(&self, &desc, path, &target, &error);
    glow64_image_free(&self.field);
    free(name);
    return played ? STATUS_OK : cli_fail("%s", error.message);
}
