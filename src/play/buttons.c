#include "play/buttons.h"

#include "io/text.h"

static const char *scan_press(const char *text, glow64_press *press) {
    *press = (glow64_press){.frames.last = UINT32_MAX};
    text = glow64_scan_controls(text, &press->held);
    return text && *text == '@' ? glow64_scan_range(text + 1, &press->frames) : text;
}

bool glow64_presses_add(glow64_presses *presses, const char *text, glow64_error *error) {
    do {
        glow64_press press;
        text = scan_press(text, &press);
        if (!text || (*text && *text != ','))
            return glow64_fail(error, "expected BUTTONS@FRAMES, as in Start@10, A+Right@20-50, stick=80:-40@60-, or "
                                      "2:A@5 for the second controller; the buttons are " GLOW64_BUTTON_NAMES);
        presses->items = glow64_grow(presses->items, presses->count, sizeof press);
        presses->items[presses->count++] = press;
    } while (*text++);
    return true;
}

glow64_controller glow64_presses_at(const glow64_presses *presses, unsigned port, uint32_t frame) {
    glow64_controller state = {0};
    for (size_t i = 0; i < presses->count; i++) {
        const glow64_press *press = &presses->items[i];
        if (port == press->held.port && frame >= press->frames.first && frame <= press->frames.last)
            state = glow64_add_controllers(state, press->held.state);
    }
    return state;
}
