// Reads the self-check's log (log_format.h) as terminal programs save it: in UTF-8, an 8-bit code page or UTF-16, with
// any line ending, with timestamps before the lines, colours anywhere, and other output between the lines.
#pragma once

#include "catalog.h"

#include <glow64/error.h>
#include <glow64/playback.h>

enum {
    GLOW64_LOG_MAX_SIZE = 256 << 20, // a log in which every scene fails with every technique is 50 MB in UTF-16
    GLOW64_LOG_MAX_FRAMES = 256,
};

typedef struct {
    char scene[GLOW64_SCENE_NAME_SIZE];
    uint32_t number;
    glow64_framebuffer framebuffer; // at address 0, without padding
    uint32_t expected, drawn;       // checksums: the one built into the ROM, and that of what the console drew
    uint32_t draw_us, convert_us;
    uint8_t *bytes;     // the start of the framebuffer, if the log has it
    size_t bytes_found; // in one piece
} glow64_logged_frame;

// A console that was reset prints the log again. This is the last run in the file.
typedef struct {
    unsigned runs;      // in the file
    unsigned announced; // how many frames the run set out to check
    unsigned count;     // how many of them the log has
    bool ended;         // whether it has the last line
    glow64_logged_frame frames[GLOW64_LOG_MAX_FRAMES];
} glow64_log;

// NULL if the text holds no log, or one of a later version. A log that is cut short is returned as far as it goes.
glow64_log *glow64_log_read(const void *text, size_t size, glow64_error *error);
void glow64_log_destroy(glow64_log *log);

// Fails, saying what is missing, unless the log has every frame and its last line.
bool glow64_log_is_complete(const glow64_log *log, glow64_error *error);

// Whether `frame->bytes` holds the whole picture that the console drew, undamaged.
bool glow64_log_has_picture(const glow64_logged_frame *frame);
