// Reads text out of a ROM's memory, for a ROM that gave up with no channel to print on.
#include "base/bits.h"
#include "machine/machine.h"

#include <stdio.h>
#include <stdlib.h>

rom_text glow64_rom_string(const machine *m, uint32_t address) {
    rom_text string = {{0}};
    for (char *c = string.text; c < string.text + sizeof string.text - 1; c++, address++) {
        if (!glow64_memory_peek(m, extend_word(address), c, 1) || !*c) break;
        *c = printable(*c);
    }
    return string;
}

// In libdragon's calling convention, every argument has 64 bits of the stack.
static uint64_t next_argument(const machine *m, uint32_t *arguments) {
    *arguments += 8;
    return (uint64_t)glow64_peek_word(m, *arguments - 8) << 32 | glow64_peek_word(m, *arguments - 4);
}

typedef struct {
    char flags[8];
    int width, precision;
    unsigned bits; // of an integer
    char letter;
} conversion;

static int scan_amount(const machine *m, const char **format, uint32_t *arguments) {
    char *end = (char *)*format + 1;
    int amount = **format == '*' ? (int32_t)next_argument(m, arguments) : (int)strtol(*format, &end, 10);
    *format = end;
    return clamp32(amount, -(int)sizeof(rom_text), sizeof(rom_text));
}

// `*format` is just past the percent sign.
static conversion scan_conversion(const machine *m, const char **format, uint32_t *arguments) {
    conversion found = {.precision = -1, .bits = 32};
    size_t flags = strspn(*format, "-+ #0");
    memcpy(found.flags, *format, min32(flags, sizeof found.flags - 1));
    *format += flags;
    found.width = scan_amount(m, format, arguments);
    if (**format == '.') {
        ++*format;
        found.precision = scan_amount(m, format, arguments);
    }
    size_t sizes = strspn(*format, "hlLjzt");
    if (**format == 'h') found.bits = sizes == 1 ? 16 : 8;
    if (**format == 'j' || (**format == 'l' && sizes == 2)) found.bits = 64;
    found.letter = (*format)[sizes];
    *format += sizes + (found.letter != '\0');
    return found;
}

// Only the flags and a letter that is checked here come from the ROM.
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static rom_text convert(const machine *m, conversion wanted, uint32_t *arguments) {
    rom_text result = {"%"};
    if (!wanted.letter || !strchr("diuoxXpaAeEfFgGcs", wanted.letter)) return result;
    uint64_t value = next_argument(m, arguments);
    unsigned unused = 64 - wanted.bits;
    char format[32];
    if (strchr("cs", wanted.letter)) {
        rom_text text = wanted.letter == 's' ? glow64_rom_string(m, value) : (rom_text){{printable((char)value)}};
        snprintf(format, sizeof format, "%%%s*.*s", strchr(wanted.flags, '-') ? "-" : "");
        snprintf(result.text, sizeof result.text, format, wanted.width, wanted.precision, text.text);
    } else if (strchr("diuoxXp", wanted.letter)) {
        bool is_pointer = wanted.letter == 'p';
        value =
            strchr("di", wanted.letter) ? (uint64_t)((int64_t)(value << unused) >> unused) : value << unused >> unused;
        snprintf(format, sizeof format, "%%%s*.*j%c", is_pointer ? "#" : wanted.flags,
                 is_pointer ? 'x' : wanted.letter);
        snprintf(result.text, sizeof result.text, format, wanted.width, wanted.precision, (uintmax_t)value);
    } else {
        double real;
        memcpy(&real, &value, sizeof real);
        snprintf(format, sizeof format, "%%%s*.*%c", wanted.flags, wanted.letter);
        snprintf(result.text, sizeof result.text, format, wanted.width, wanted.precision, real);
    }
    return result;
}

rom_text glow64_rom_format(const machine *m, uint32_t format, uint32_t arguments) {
    rom_text whole = glow64_rom_string(m, format), result = {{0}};
    for (const char *next = whole.text; *next;) {
        rom_text piece = {{*next++}};
        if (*piece.text == '%') piece = convert(m, scan_conversion(m, &next, &arguments), &arguments);
        size_t used = strlen(result.text);
        memcpy(result.text + used, piece.text, strnlen(piece.text, sizeof result.text - 1 - used));
    }
    return result;
}
