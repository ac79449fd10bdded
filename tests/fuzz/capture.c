// The capture reader, given any bytes after a valid header.
#include <glow64/capture.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint8_t header[16] = {'R', 'D', 'P', 'D', 'U', 'M', 'P', '2', 0, 0, 0x40, 0, 0, 0, 0x40, 0};
    const size_t prefix = glow64_is_capture(data, size) ? 0 : sizeof header;
    uint8_t *bytes = malloc(prefix + size);
    if (!bytes) return 0;
    memcpy(bytes, header, prefix);
    memcpy(bytes + prefix, data, size);
    FILE *file = fmemopen(bytes, prefix + size, "rb");
    glow64_capture_play(&(glow64_capture_desc){.playback.threads = 1}, file, NULL);
    fclose(file);
    free(bytes);
    return 0;
}
