// What reads a user's words: --frames, --press, and the escaping of names in reports.
#include "image/page.h"
#include "io/text.h"
#include "play/buttons.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = glow64_allocated(strndup((const char *)data, size));
    glow64_frames frames = {0};
    glow64_frames_parse(&frames, text, NULL);
    for (size_t i = 1; i < frames.count; i++)
        if (frames.ranges[i].first <= frames.ranges[i - 1].last + 1) abort();
    free(frames.ranges);

    glow64_presses presses = {0};
    glow64_presses_add(&presses, text, NULL);
    glow64_presses_at(&presses, 0, 1);
    free(presses.items);

    glow64_page page;
    glow64_page_open(&page);
    glow64_markup_text(page.out, text);
    fclose(page.out);
    if (strpbrk(page.text, "<>\"'")) abort();
    free(page.text);
    free(text);
    return 0;
}
