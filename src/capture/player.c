// Plays a capture record by record.
#include "base/video.h"
#include "capture/reader.h"
#include "capture/records.h"
#include "capture/staging.h"

#include <glow64/capture.h>
#include <glow64/rdp_queue.h>

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static const char magic[8] = {'R', 'D', 'P', 'D', 'U', 'M', 'P', '2'};
enum { STAGING_CHUNK = 64 << 10, GATHERED_WORDS = 256 };

typedef struct {
    const glow64_playback *playback;
    glow64_error *error;
    glow64_rdram *rdram;
    glow64_rdp *rdp;
    staging staged;
    uint32_t video[VI_REGISTER_COUNT];
    uint32_t frame;
    bool at_end, seen_enough;
    uint64_t record_offset;

    bool just_synced;
    size_t word_count;
    uint64_t words[GATHERED_WORDS + RDP_LONGEST_COMMAND]; // of commands that are read, but not yet queued
    capture_reader reader;
} player;

bool glow64_is_capture(const void *start, size_t size) {
    return size >= sizeof magic && !memcmp(start, magic, sizeof magic);
}

static bool cut_short(const player *self) {
    if (self->reader.failure)
        return glow64_fail(self->error, "cannot read the capture: %s", strerror(self->reader.failure));
    return glow64_fail(self->error,
                       "the capture is truncated: it ends at byte %" PRIu64 ", in frame %" PRIu32
                       ", before its end-of-file record",
                       self->reader.buffer_offset + self->reader.end, self->frame);
}

// Puts the place before the message that the error already has.
static bool damaged(const player *self) {
    return glow64_fail(self->error, "the capture is damaged at byte %" PRIu64 ": %s", self->record_offset,
                       self->error->message);
}

static bool queue_words(player *self) {
    const size_t count = self->word_count;
    self->word_count = 0;
    return !count || glow64_rdp_queue(self->rdp, self->words, count, self->error) ||
           glow64_fail(self->error, "in frame %" PRIu32 ", %s", self->frame, self->error->message);
}

static void note_claim(void *user, uint32_t address, uint32_t size, bool writes) {
    if (writes) glow64_staging_note_drawing(user, (rdp_extent){address, size});
}

static uint64_t command_word(const uint8_t *data, size_t index) {
    return (uint64_t)capture_word(data, 2 * index) << 32 | capture_word(data, 2 * index + 1);
}

static bool read_command(player *self, uint32_t halves) {
    if (halves < 2 || halves > 2 * RDP_LONGEST_COMMAND) {
        glow64_fail(self->error, "no command has %" PRIu32 " words", halves);
        return damaged(self);
    }
    const uint8_t *data = capture_take(&self->reader, 4 * halves);
    if (!data) return cut_short(self);
    const uint64_t first = command_word(data, 0);
    const unsigned length = rdp_command_length(rdp_opcode_of(first));
    if (halves != 2 * length) {
        glow64_fail(self->error, "%s has %u words, not %" PRIu32, glow64_rdp_command_name(first), 2 * length, halves);
        return damaged(self);
    }
    for (int line = 0; line < 3; line++) capture_prefetch(data + CACHE_LINE * line);
    uint64_t *words = self->words + self->word_count;
    words[0] = first;
    for (size_t i = 1; i < length; i++) words[i] = command_word(data, i);
    self->word_count += length;
    self->just_synced = rdp_opcode_of(first) == RDP_SYNC_FULL;
    return self->word_count < GATHERED_WORDS || queue_words(self);
}

// Some writers record a full sync only as such, and others also as a command.
static bool queue_full_sync(player *self) {
    if (!self->just_synced) self->words[self->word_count++] = (uint64_t)RDP_SYNC_FULL << 56;
    return queue_words(self);
}

static bool stage(player *self, memory_plane plane, uint32_t offset, uint32_t size) {
    uint32_t limit = plane == PLANE_BYTES ? self->rdram->size : CAPTURE_HIDDEN_SIZE;
    bool fits = offset <= limit && size <= limit - offset;
    if (!fits || (plane == PLANE_BYTES && (offset | size) % 4)) {
        glow64_fail(self->error, "0x%" PRIX32 " bytes at 0x%" PRIX32 " %s", size, offset,
                    fits ? "are not whole words" : "do not fit into memory");
        return damaged(self);
    }
    for (uint32_t done = 0, chunk; done < size; done += chunk) {
        chunk = min32(size - done, STAGING_CHUNK);
        const uint8_t *data = capture_take(&self->reader, chunk);
        if (!data) return cut_short(self);
        glow64_staging_change(&self->staged, plane, offset + done, data, chunk);
    }
    return true;
}

static bool flush(player *self, memory_plane plane) {
    glow64_rdp_finish(self->rdp);
    glow64_staging_flush(&self->staged, plane, self->rdram);
    return true;
}

static bool end_frame(player *self) {
    glow64_rdp_finish(self->rdp);
    glow64_frame frame = {.index = self->frame,
                          .rdram = self->rdram,
                          .framebuffer = glow64_framebuffer_of(self->video),
                          .wraps = glow64_rdp_take_wraps(self->rdp),
                          .field = self->frame};
    memcpy(frame.video, self->video, sizeof frame.video);
    self->seen_enough = self->playback->show && !self->playback->show(self->playback->user, &frame);
    glow64_rdp_set_frame(self->rdp, ++self->frame);
    return true;
}

static bool play_record(player *self) {
    self->record_offset = capture_offset(&self->reader);
    const uint8_t *fields = capture_take(&self->reader, 4);
    if (!fields) return cut_short(self);
    const uint32_t type = capture_word(fields, 0);
    if (type != RECORD_COMMAND && !queue_words(self)) return false;
    switch (type) {
    case RECORD_END_OF_FRAME: return end_frame(self);
    case RECORD_FULL_SYNC: return queue_full_sync(self);
    case RECORD_FLUSH_BYTES: return flush(self, PLANE_BYTES);
    case RECORD_FLUSH_HIDDEN: return flush(self, PLANE_HIDDEN);
    case RECORD_END_OF_FILE:
        glow64_rdp_finish(self->rdp);
        self->at_end = true;
        return true;
    case RECORD_COMMAND:
    case RECORD_VIDEO_REGISTER:
    case RECORD_STAGE_BYTES:
    case RECORD_STAGE_HIDDEN: break;
    default: glow64_fail(self->error, "no record has type %" PRIu32, type); return damaged(self);
    }

    fields = capture_take(&self->reader, 8);
    if (!fields) return cut_short(self);
    const uint32_t first = capture_word(fields, 0), second = capture_word(fields, 1);
    if (type == RECORD_COMMAND) return read_command(self, second);
    if (type != RECORD_VIDEO_REGISTER)
        return stage(self, type == RECORD_STAGE_BYTES ? PLANE_BYTES : PLANE_HIDDEN, first, second);
    if (first < VI_REGISTER_COUNT) self->video[first] = second;
    return true;
}

static bool start(player *self) {
    if (!self->reader.buffer) return glow64_fail(self->error, "out of memory");
    const uint8_t *header = capture_take(&self->reader, CAPTURE_HEADER_SIZE);
    if (!self->reader.failure && !glow64_is_capture(self->reader.buffer, self->reader.end)) {
        bool gzipped = self->reader.end > 2 && load_be16(self->reader.buffer) == 0x1F8B;
        return glow64_fail(self->error, "not an RDPDUMP2 capture: %s",
                           gzipped ? "it is compressed, so gunzip it first" : "it does not start with RDPDUMP2");
    }
    if (!header) return cut_short(self);
    const uint32_t size = capture_word(header, 2);
    if (size != GLOW64_RDRAM_4MIB && size != GLOW64_RDRAM_8MIB)
        return glow64_fail(self->error, "the capture has %" PRIu32 " bytes of RDRAM, where a console has 4 or 8 MiB",
                           size);

    const glow64_playback *playback = self->playback;
    self->rdram = glow64_rdram_create(size);
    self->staged.copy = glow64_rdram_create(size);
    self->rdp = glow64_rdp_create(&(glow64_rdp_desc){.rdram = self->rdram,
                                                     .threads = playback->threads,
                                                     .track_wraps = playback->track_wraps,
                                                     .observer = playback->rdp,
                                                     .queue = {.user = &self->staged, .claims = note_claim}});
    if (!self->rdram || !self->staged.copy || !self->rdp) return glow64_fail(self->error, "out of memory");
    // A capture that leaves these two alone shows whole rows.
    self->video[VI_HORIZONTAL_RANGE] = 0x3FF;
    self->video[VI_X_SCALE] = 0xFFF;
    if (playback->start) playback->start(playback->user, self->rdram);
    return true;
}

static bool play(player *self, unsigned repeats) {
    for (unsigned pass = 0; pass < repeats && !self->seen_enough; pass++) {
        if (!glow64_capture_seek(&self->reader, CAPTURE_HEADER_SIZE))
            return glow64_fail(self->error, "cannot play the capture again: %s", strerror(errno));
        for (self->at_end = false; !self->at_end && !self->seen_enough;) {
            if (play_record(self)) continue;
            queue_words(self); // one of those would have failed first
            return false;
        }
    }
    return true;
}

bool glow64_capture_play(const glow64_capture_desc *desc, FILE *file, glow64_error *error) {
    player *self = calloc(1, sizeof *self);
    if (!self) return glow64_fail(error, "out of memory");
    glow64_error unwanted;
    self->playback = &desc->playback;
    self->error = error ? error : &unwanted;

    self->reader = glow64_capture_reader_of(file, desc->repeats > 1);
    bool played = start(self) && play(self, desc->repeats ? desc->repeats : 1);
    glow64_rdp_destroy(self->rdp);
    glow64_rdram_destroy(self->rdram);
    glow64_rdram_destroy(self->staged.copy);
    free(self->reader.buffer);
    free(self);
    return played;
}
