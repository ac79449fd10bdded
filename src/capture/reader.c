#include "capture/reader.h"

#include <errno.h>
#include <stdlib.h>

enum { MOST_KEPT_BYTES = 32 << 20 };

capture_reader glow64_capture_reader_of(FILE *file, bool is_replayed) {
    const size_t capacity = is_replayed ? MOST_KEPT_BYTES : READER_WINDOW_SIZE;
    return (capture_reader){
        .file = file, .buffer = malloc(capacity + READER_PREFETCH_SIZE + 4 * CACHE_LINE), .capacity = capacity};
}

bool glow64_capture_refill(capture_reader *reader, size_t size) {
    reader->end -= reader->at;
    memmove(reader->buffer, reader->buffer + reader->at, reader->end);
    reader->buffer_offset += reader->at;
    reader->at = 0;
    // A file that fits is read once, however often it is played. A longer one goes through a part that stays cached.
    const size_t used = reader->buffer_offset ? READER_WINDOW_SIZE : reader->capacity;
    reader->end += fread(reader->buffer + reader->end, 1, used - reader->end, reader->file);
    if (ferror(reader->file)) reader->failure = errno;
    return reader->end >= size;
}

bool glow64_capture_seek(capture_reader *reader, uint64_t offset) {
    if (offset < reader->buffer_offset) {
        if (fseeko(reader->file, (off_t)offset, SEEK_SET)) return false;
        reader->buffer_offset = offset;
        reader->end = 0;
    }
    reader->at = offset - reader->buffer_offset;
    return true;
}
