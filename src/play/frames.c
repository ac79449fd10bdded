#include "play/frames.h"

#include "io/text.h"

#include <stdlib.h>
#include <string.h>

const char *glow64_scan_range(const char *text, glow64_range *range) {
    uint64_t first, last = UINT32_MAX;
    text = glow64_scan_number(text, GLOW64_MAX_FRAME, &first);
    if (!text) return NULL;
    if (*text != '-') {
        last = first;
    } else if (*++text && *text != ',') {
        text = glow64_scan_number(text, GLOW64_MAX_FRAME, &last);
    }
    *range = (glow64_range){(uint32_t)first, (uint32_t)last};
    return first <= last ? text : NULL;
}

bool glow64_frames_parse(glow64_frames *frames, const char *text, glow64_error *error) {
    do {
        glow64_range range;
        text = glow64_scan_range(text, &range);
        if (!text || (*text && *text != ',') || range.last > GLOW64_MAX_FRAME)
            return glow64_fail(error, "expected frames from 0 to %d, as in 59, 0-59 or 0,30-39", GLOW64_MAX_FRAME);
        glow64_frames_add(frames, range);
    } while (*text++);
    return true;
}

// The index of the first range that reaches `frame`.
static size_t first_reaching(const glow64_frames *frames, uint32_t frame) {
    size_t low = 0, high = frames->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (frames->ranges[middle].last < frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void glow64_frames_add(glow64_frames *frames, glow64_range range) {
    // The new range swallows those from `start` to before `end`, which overlap or touch it.
    size_t start = first_reaching(frames, range.first ? range.first - 1 : 0), end = start;
    for (; end < frames->count && frames->ranges[end].first <= range.last + 1; end++) {
        if (frames->ranges[end].first < range.first) range.first = frames->ranges[end].first;
        if (frames->ranges[end].last > range.last) range.last = frames->ranges[end].last;
    }
    frames->ranges = glow64_grow(frames->ranges, frames->count, sizeof range);
    memmove(frames->ranges + start + 1, frames->ranges + end, (frames->count - end) * sizeof range);
    frames->ranges[start] = range;
    frames->count = frames->count - (end - start) + 1;
}

bool glow64_frames_have(const glow64_frames *frames, uint32_t frame) {
    size_t index = first_reaching(frames, frame);
    return index < frames->count && frames->ranges[index].first <= frame;
}

uint32_t glow64_frames_total(const glow64_frames *frames) {
    uint32_t total = 0;
    for (size_t i = 0; i < frames->count; i++) total += frames->ranges[i].last - frames->ranges[i].first + 1;
    return total;
}
