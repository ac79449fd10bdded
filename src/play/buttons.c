#include "play/buttons.h"

#include "base/bits.h"
#include "io/text.h"

#include <strings.h>

static const struct {
    const char *name;
    glow64_button bit;
} buttons[] = {
    {"A", GLOW64_BUTTON_A},           {"B", GLOW64_BUTTON_B},
    {"Z", GLOW64_BUTTON_Z},           {"L", GLOW64_BUTTON_L},
    {"R", GLOW64_BUTTON_R},           {"Start", GLOW64_BUTTON_START},
    {"Up", GLOW64_BUTTON_UP},         {"Down", GLOW64_BUTTON_DOWN},
    {"Left", GLOW64_BUTTON_LEFT},     {"Right", GLOW64_BUTTON_RIGHT},
    {"C-Up", GLOW64_BUTTON_C_UP},     {"C-Down", GLOW64_BUTTON_C_DOWN},
    {"C-Left", GLOW64_BUTTON_C_LEFT}, {"C-Right", GLOW64_BUTTON_C_RIGHT},
};

// Each scanner returns what follows, or NULL.
static const char *scan_axis(const char *text, int8_t *axis) {
    bool negative = *text == '-';
    uint64_t amount = 0;
    text = glow64_scan_number(text + negative, negative ? -INT8_MIN : INT8_MAX, &amount);
    *axis = (int8_t)(negative ? -(int)amount : (int)amount);
    return text;
}

static const char *scan_control(const char *text, glow64_controller *held) {
    static const char stick[] = "stick=";
    if (strncasecmp(text, stick, strlen(stick)) == 0) {
        text = scan_axis(text + strlen(stick), &held->stick_x);
        return text && *text == ':' ? scan_axis(text + 1, &held->stick_y) : NULL;
    }
    size_t length = strcspn(text, "+@,");
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        if (strlen(buttons[i].name) != length || strncasecmp(text, buttons[i].name, length) != 0) continue;
        held->buttons |= buttons[i].bit;
        return text + length;
    }
    return NULL;
}

static const char *scan_press(const char *text, glow64_press *press) {
    *press = (glow64_press){.frames.last = UINT32_MAX};
    text = scan_control(text, &press->held);
    while (text && *text == '+') text = scan_control(text + 1, &press->held);
    return text && *text == '@' ? glow64_scan_range(text + 1, &press->frames) : text;
}

bool glow64_presses_add(glow64_presses *presses, const char *text, glow64_error *error) {
    do {
        glow64_press press;
        text = scan_press(text, &press);
        if (!text || (*text && *text != ','))
            return glow64_fail(error, "expected BUTTONS@FRAMES, as in Start@10, A+Right@20-50 or stick=80:-40@60-; the "
                                      "buttons are A, B, Z, L, R, Start, Up, Down, Left, Right, C-Up, C-Down, C-Left "
                                      "and C-Right");
        presses->items = glow64_grow(presses->items, presses->count, sizeof press);
        presses->items[presses->count++] = press;
    } while (*text++);
    return true;
}

glow64_controller glow64_presses_at(const glow64_presses *presses, uint32_t frame) {
    glow64_controller state = {0};
    for (size_t i = 0; i < presses->count; i++) {
        const glow64_press *press = &presses->items[i];
        if (frame < press->frames.first || frame > press->frames.last) continue;
        state.buttons |= press->held.buttons;
        if (press->held.stick_x) state.stick_x = press->held.stick_x;
        if (press->held.stick_y) state.stick_y = press->held.stick_y;
    }
    return state;
}
