#include "script/controls.h"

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

static const char *skip_spaces(const char *text) { return text + strspn(text, " "); }

static bool is_word(const char *text, size_t length, const char *word) {
    return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

static const char *scan_control(const char *text, glow64_controls *controls) {
    size_t length = strcspn(text, "+@,= ");
    if (is_word(text, length, "stick")) {
        controls->has_stick = true;
        if (text[length] != '=') return text + length;
        text = scan_axis(text + length + 1, &controls->state.stick_x);
        return text && *text == ':' ? scan_axis(text + 1, &controls->state.stick_y) : NULL;
    }
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        if (!is_word(text, length, buttons[i].name)) continue;
        controls->state.buttons |= buttons[i].bit;
        return text + length;
    }
    return NULL;
}

const char *glow64_scan_controls(const char *text, glow64_controls *controls) {
    *controls = (glow64_controls){0};
    if (*text >= '1' && *text < '1' + GLOW64_PORTS && text[1] == ':') {
        controls->port = (unsigned)(*text - '1');
        text += 2;
    }
    text = scan_control(skip_spaces(text), controls);
    while (text && *skip_spaces(text) == '+') text = scan_control(skip_spaces(skip_spaces(text) + 1), controls);
    return text;
}
