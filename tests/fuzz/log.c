#include "verify/log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    glow64_log *log = glow64_log_read(data, size, NULL);
    if (!log) return 0;
    glow64_log_is_complete(log, NULL);
    for (unsigned i = 0; i < log->count; i++) glow64_log_has_picture(&log->frames[i]);
    glow64_log_destroy(log);
    return 0;
}
