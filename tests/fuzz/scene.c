// The rewriting of a scene's text, which comes before the compiler has checked it.
#include "checks/syntax.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = glow64_allocated(strndup((const char *)data, size));
    free(rewrite_program((glow64_bytes){(uint8_t *)text, strlen(text)}, "/headers", "").data);
    free(text);
    return 0;
}
