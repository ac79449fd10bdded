#include "verify/log.h"

#include "io/text.h"
#include "verify/log_format.h"

#include <ctype.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WIDTH = 640, MAX_HEIGHT = 480, MAX_RECORD = 255 };

// Removes a terminal's control sequences, such as ESC [ 32 m for a colour and the ESC ( B with which `tput` ends one,
// and returns the new length.
static size_t remove_colours(char *text, size_t length) {
    char *to = text;
    for (const char *from = text; from < text + length;) {
        if (from[0] != '\033' || (from[1] != '[' && from[1] != '(')) {
            *to++ = *from++;
            continue;
        }
        from += 2 + strspn(from + 2, "0123456789:;?");
        from += isalpha((unsigned char)*from) != 0;
    }
    *to = '\0';
    return to - text;
}

// Returns the text as a string of ASCII, which is all that the ROM prints, or NULL.
static char *decode(const char *text, size_t size, size_t *length, glow64_error *error) {
    // The mark shows the encoding even where a byte order mark is missing: in big-endian it starts one byte later.
    static const char wide_mark[] = "[\0g\0l\0o\0w\0006\0004\0]";
    const char *wide = memmem(text, size, wide_mark, sizeof wide_mark - 1);
    const char *encoding = !wide ? "UTF-8" : (wide - text) % 2 ? "UTF-16BE" : "UTF-16LE";

    // Transliteration gives back the spaces that a web page made unbreakable, and can spell out a symbol at length.
    iconv_t converter = iconv_open("ASCII//TRANSLIT//IGNORE", encoding);
    if (converter == (iconv_t)-1) { // NOLINT(performance-no-int-to-ptr): how iconv_open fails
        glow64_fail(error, "this system's iconv cannot read %s", encoding);
        return NULL;
    }
    size_t room = 4 * size, before;
    char *ascii = glow64_allocated(malloc(room + 1)), *from = (char *)text, *to = ascii;
    do { // iconv pauses after a run in which it has ignored something
        before = size;
        iconv(converter, &from, &size, &to, &room);
    } while (size && size < before);
    *to = '\0';
    *length = remove_colours(ascii, to - ascii);
    iconv_close(converter);
    return ascii;
}

static size_t picture_size(const glow64_logged_frame *frame) {
    return (size_t)frame->framebuffer.stride * frame->framebuffer.height;
}

static void forget_frames(glow64_log *log) {
    while (log->count) free(log->frames[--log->count].bytes);
}

static void start_run(glow64_log *log, unsigned announced) {
    forget_frames(log);
    log->runs++;
    log->announced = announced;
    log->ended = false;
}

static bool read_first_line(glow64_log *log, const char *record, glow64_error *error) {
    unsigned version = 0, announced = 0;
    sscanf(record, "log version %9u with %9u frames", &version, &announced);
    if (version > GLOW64_LOG_VERSION)
        return glow64_fail(error, "the log has version %u, and this glow64 reads up to version %d", version,
                           GLOW64_LOG_VERSION);
    if (announced > GLOW64_LOG_MAX_FRAMES)
        return glow64_fail(error, "the log announces %u frames, and the limit is %d", announced, GLOW64_LOG_MAX_FRAMES);
    start_run(log, announced);
    return true;
}

// Returns the frame, or NULL for a line that is damaged or out of turn, whose frame then counts as missing.
static glow64_logged_frame *add_frame(glow64_log *log, const char *record) {
    glow64_logged_frame frame = {0};
    unsigned place, width, height, bits;
    int length = 0;
    _Static_assert(sizeof frame.scene == 32, "the width in the format below");
    sscanf(record,
           "frame %9u %31[a-z0-9-] %9" SCNu32 " %9ux%9ux%9u expected %8" SCNx32 " drew %8" SCNx32 " %*4s draw %9" SCNu32
           " us convert %9" SCNu32 " us%n",
           &place, frame.scene, &frame.number, &width, &height, &bits, &frame.expected, &frame.drawn, &frame.draw_us,
           &frame.convert_us, &length);
    if (!length || place != log->count || place >= log->announced) return NULL;
    if (!width || width > MAX_WIDTH || !height || height > MAX_HEIGHT || (bits != 16 && bits != 32)) return NULL;
    frame.framebuffer =
        (glow64_framebuffer){.stride = width * bits / 8, .width = width, .height = height, .bytes_per_pixel = bits / 8};
    log->frames[log->count] = frame;
    return &log->frames[log->count++];
}

static unsigned hex_digit(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

static void add_bytes(glow64_logged_frame *frame, const char *record) {
    size_t offset;
    int start = 0;
    sscanf(record, "bytes %9zu %n", &offset, &start);
    if (!start || offset != frame->bytes_found) return;
    if (!frame->bytes) frame->bytes = glow64_allocated(malloc(picture_size(frame)));

    const char *digits = record + start;
    size_t count = strspn(digits, "0123456789abcdef") / 2;
    for (size_t i = 0; i < count && i < GLOW64_LOG_BYTES_PER_LINE && frame->bytes_found < picture_size(frame); i++)
        frame->bytes[frame->bytes_found++] = hex_digit(digits[2 * i]) << 4 | hex_digit(digits[2 * i + 1]);
}

static bool is_last_line(const glow64_log *log, const char *record) {
    unsigned total;
    int length = 0;
    sscanf(record, "%*9u of %9u frames passed, log complete%n", &total, &length);
    return length && total == log->announced;
}

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

// A record is what follows a mark. Whatever a terminal puts before or after it on the line is never looked at.
static bool read_records(glow64_log *log, const char *text, size_t length, glow64_error *error) {
    const char *end = text + length;
    const size_t mark_length = strlen(GLOW64_LOG_MARK);
    glow64_logged_frame *frame = NULL;
    while ((text = memmem(text, end - text, GLOW64_LOG_MARK, mark_length))) {
        text += mark_length;
        char record[MAX_RECORD + 1] = {0};
        memcpy(record, text, strnlen(text, MAX_RECORD));
        record[strcspn(record, "\r\n")] = '\0';

        if (starts_with(record, "log version ")) {
            frame = NULL;
            if (!read_first_line(log, record, error)) return false;
        } else if (starts_with(record, "frame ")) {
            // After the last line, this is a new run whose first line was lost: the run before must not stand for it.
            if (log->ended) start_run(log, 0);
            frame = add_frame(log, record);
        } else if (starts_with(record, "bytes ")) {
            if (frame) add_bytes(frame, record);
        } else if (is_last_line(log, record)) {
            log->ended = true;
        }
    }
    return log->runs || glow64_fail(error, "no line has \"" GLOW64_LOG_MARK "log version\", with which the gallery "
                                           "ROM's log starts; start recording before the console boots");
}

glow64_log *glow64_log_read(const void *text, size_t size, glow64_error *error) {
    size_t length = 0;
    char *ascii = decode(text, size, &length, error);
    if (!ascii) return NULL;
    glow64_log *log = glow64_allocated(calloc(1, sizeof *log));
    bool found = read_records(log, ascii, length, error);
    free(ascii);
    if (found) return log;
    glow64_log_destroy(log);
    return NULL;
}

void glow64_log_destroy(glow64_log *log) {
    if (log) forget_frames(log);
    free(log);
}

bool glow64_log_is_complete(const glow64_log *log, glow64_error *error) {
    if (!log->announced) return glow64_fail(error, "the log's last run lacks its first line, or announces no frames");
    if (log->count < log->announced)
        return glow64_fail(error, "the log is %s after %u of its %u frames", log->ended ? "damaged" : "cut short",
                           log->count, log->announced);
    return log->ended || glow64_fail(error, "the log is cut short: it lacks the line that ends in \"log complete\"");
}

bool glow64_log_has_picture(const glow64_logged_frame *frame) {
    return frame->bytes_found == picture_size(frame) &&
           glow64_log_checksum(GLOW64_LOG_EMPTY_CHECKSUM, frame->bytes, frame->bytes_found,
                               frame->framebuffer.bytes_per_pixel) == frame->drawn;
}
