// The pipe carries IVF, the simplest container that has timestamps, with a PPM for each frame. ffmpeg writes to a file
// that has no name, so no interruption can leave half a clip anywhere.
#include "render/clip.h"

#include "base/video.h"
#include "build/steps.h"
#include "process/child.h"
#include "process/tool.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

// Times count 300ths of a second, so that both NTSC's and PAL's fields are whole.
enum { TICKS_PER_SECOND = 300, NTSC_FIELD = TICKS_PER_SECOND / 60, PAL_FIELD = TICKS_PER_SECOND / 50 };

// Video shares colour between 2x2 pixels, and players blur as they enlarge. So each pixel becomes a square of 4 or 2.
#define ENLARGED                                                                                                       \
    "-vf scale=w=iw*if(lte(ih\\,288)\\,4\\,2):h=ow*ih/iw:flags=neighbor:out_color_matrix=bt709,setsar=1 "              \
    "-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv "

typedef struct {
    const char *suffix, *options;
    uint32_t time_step; // in ticks; a frame that starts within the same step as the one before is left out
} clip_format;

static const clip_format formats[] = {
    // A GIF's delays are whole hundredths of a second, and browsers play a delay of one as ten. A palette for the
    // whole clip would need every frame in memory.
    {".gif",
     "-vf split[a][b];[a]palettegen=stats_mode=single:reserve_transparent=0[p];[b][p]paletteuse=new=1:dither=none "
     "-gifflags 0 -f gif",
     TICKS_PER_SECOND / 50},
    {".apng", "-vf setsar=1 -pix_fmt rgb24 -pred up -compression_level 3 -plays 0 -f apng", 1},
    {".mp4", ENLARGED "-c:v libx264 -preset veryfast -crf 16 -bf 0 -movflags +faststart -f mp4", 1},
    {".webm", ENLARGED "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -row-mt 1 -crf 20 -b:v 0 -f webm", 1},
};

// It lives in shared memory.
struct glow64_clip {
    const char *path;
    const clip_format *format;
    glow64_tool ffmpeg;
    int pipe;
    FILE *encoded;
    bool pipe_broke;
    uint32_t frames;
    uint32_t field, wait; // of the last frame shown, and the ticks from the one before it
    uint64_t time;        // of the last frame added
};

static const clip_format *format_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (glow64_ends_with(path, formats[i].suffix)) return &formats[i];
    return NULL;
}

bool glow64_is_clip(const char *path) { return format_of(path); }

static bool send_all(glow64_clip *clip, const void *data, size_t size) {
    for (ssize_t sent = 0; size && !clip->pipe_broke; data = (const uint8_t *)data + sent, size -= sent) {
        sent = send(clip->pipe, data, size, MSG_NOSIGNAL);
        if (sent >= 0) continue;
        clip->pipe_broke = errno != EINTR;
        sent = 0;
    }
    return !clip->pipe_broke;
}

glow64_clip *glow64_clip_open(const char *path, glow64_error *error) {
    int ends[2];
    FILE *encoded = tmpfile();
    if (!encoded || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) {
        glow64_fail(error, "cannot make a temporary file for %s: %s", path, strerror(errno));
        if (encoded) fclose(encoded);
        return NULL;
    }
    glow64_clip *clip = glow64_shared_memory(sizeof *clip);
    *clip = (glow64_clip){.path = path, .format = format_of(path), .pipe = ends[0], .encoded = encoded};
    glow64_strings command = {0};
    glow64_add_split(&command, "ffmpeg -v error -nostdin -probesize 32 -f ivf -c:v ppm -i pipe:0");
    glow64_add_split(&command, clip->format->options);
    glow64_add_split(&command, "-fps_mode passthrough -enc_time_base 1:300 -bitexact -y /dev/stdout");
    clip->ffmpeg = glow64_tool_start(command.items, ends[1], fileno(encoded));
    glow64_strings_free(&command);
    close(ends[1]);
    return clip;
}

void glow64_clip_time(glow64_clip *clip, const glow64_frame *frame) {
    const uint32_t fields = frame->field > clip->field ? frame->field - clip->field : 1;
    clip->wait = fields * (glow64_video_is_pal(frame->video) ? PAL_FIELD : NTSC_FIELD);
    clip->field = frame->field;
}

static bool send_header(glow64_clip *clip, const glow64_image *image) {
    const struct {
        char signature[4];
        uint16_t version, size;
        char codec[4];
        uint16_t width, height;
        uint32_t ticks, seconds, frames, unused;
    } header = {.signature = {'D', 'K', 'I', 'F'},
                .size = sizeof header,
                .codec = {'P', 'P', 'M', ' '},
                .width = image->width,
                .height = image->height,
                .ticks = TICKS_PER_SECOND,
                .seconds = 1};
    return send_all(clip, &header, sizeof header);
}

static bool send_frame(glow64_clip *clip, const glow64_image *image, uint64_t time) {
    struct __attribute__((packed)) {
        uint32_t size;
        uint64_t time;
    } header = {.time = time};
    char ppm[32];
    const size_t length = snprintf(ppm, sizeof ppm, "P6\n%u %u\n255\n", image->width, image->height);
    header.size = length + glow64_image_size(image);
    return send_all(clip, &header, sizeof header) && send_all(clip, ppm, length) &&
           send_all(clip, image->rgb, glow64_image_size(image));
}

bool glow64_clip_add(glow64_clip *clip, const glow64_image *image, glow64_error *error) {
    const uint32_t step = clip->format->time_step;
    const uint64_t before = clip->time;
    if (clip->frames++) {
        clip->time += clip->wait;
        if (clip->time / step == before / step) return true;
    } else {
        send_header(clip, image);
    }
    return send_frame(clip, image, clip->time / step * step) || glow64_fail(error, "ffmpeg has stopped reading");
}

static bool save(const glow64_clip *clip, glow64_error *error) {
    const size_t size = lseek(fileno(clip->encoded), 0, SEEK_END);
    void *data = mmap(NULL, size, PROT_READ, MAP_SHARED, fileno(clip->encoded), 0);
    if (data == MAP_FAILED) return glow64_fail(error, "ffmpeg wrote nothing for %s", clip->path);
    const bool saved = glow64_write_file(clip->path, data, size, error);
    munmap(data, size);
    return saved;
}

bool glow64_clip_close(glow64_clip *clip, bool whole, glow64_error *error) {
    shutdown(clip->pipe, SHUT_WR);
    close(clip->pipe);
    glow64_tool_result result;
    glow64_error cause;
    if (!glow64_tool_finish(&clip->ffmpeg, "ffmpeg", &result, &cause)) {
        whole = glow64_fail(
            error, "%s. Clips need ffmpeg 5.1 or later in PATH; `--frames A-B -o FOLDER` writes PNGs without it",
            cause.message);
    } else if (clip->pipe_broke || (whole && clip->frames && !result.succeeded)) {
        const char *complaint = (const char *)result.complaints.data;
        whole =
            glow64_fail(error, "ffmpeg could not make %s: %.*s", clip->path, (int)strcspn(complaint, "\n"), complaint);
    }
    const bool saved = whole && (!clip->frames || save(clip, error));
    glow64_tool_result_free(&result);
    fclose(clip->encoded);
    glow64_shared_free(clip, sizeof *clip);
    return saved;
}
