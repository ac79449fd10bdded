// On the console, `long` and size_t have 32 bits, and long double has 64.
#include "checks/syntax.h"

#include <glow64_libc.h>

#include <string.h>

#define INTEGER_WORDS "long int signed unsigned double const volatile"

static void narrow_long(token *t) {
    token *first = t, *end = t;
    while (token_is(first - 1, INTEGER_WORDS)) first--;
    while (token_is(end, INTEGER_WORDS)) end++;
    if (token_find(first, t, "long") || token_find(t + 1, end, "long")) return;
    token_replace(t, glow64_format("%s", token_find(first, end, "int double") ? "" : "int"));
}

// Without its L, a constant takes the first of int and the 64-bit types that holds it, as it does on the console with
// it.
static void narrow_constant(token *t) {
    size_t digits = t->length;
    while (strchr("uUlL", t->text[digits - 1])) digits--;
    size_t suffix = t->length - digits;
    bool is_unsigned = memchr(t->text + digits, 'u', suffix) || memchr(t->text + digits, 'U', suffix);
    if (suffix - is_unsigned == 1)
        token_replace(t, glow64_format("%.*s%s", (int)digits, t->text, is_unsigned ? "U" : ""));
}

// Pointers keep the host's size, which is right for allocating and copying them and for nothing else.
static bool measures_memory(token *t) {
    static const char *const signs[] = {"alloc", "mem", "sort", "search", "size", "bytes", "align", "stride", "/"};
    for (token *each = syntax_statement_start(t); each->kind != TOKEN_END && !token_is(each, "; {"); each++)
        for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
            if (!token_is(each, "sizeof") && memmem(each->text, each->length, signs[i], strlen(signs[i]))) return true;
    return false;
}

static void narrow_sizeof(token *t) {
    bool of_pointer = t->runs && token_is(t + 1, "(") && token_is(t[1].partner - 1, "*");
    const char *refusal =
        "(unsigned)sizeof(struct { _Static_assert(0, \"a pointer has another size on a console. " GLOW64_RUNS_AS_ROM
        "\"); }) + ";
    token_replace(t, glow64_format("%s(unsigned)sizeof", of_pointer && !measures_memory(t) ? refusal : ""));
}

void rewrite_sizes(syntax *code) {
    static const struct {
        const char *names, *instead;
    } types[] =
        {
            {"size_t uint_fast16_t uint_fast32_t uint_fast8_t", "unsigned"},
            {"ssize_t ptrdiff_t int_fast16_t int_fast32_t int_fast8_t", "int"},
        },
      calls[] = {
          {"strtol", "glow64_strtol"},
          {"strtoul", "glow64_strtoul"},
          {"atoi atol", "glow64_atoi"},
          {"memcpy memmove", "glow64_memmove"},
          {"memset", "glow64_memset"},
          {"memcmp", "glow64_memcmp"},
          {"strlen", "glow64_strlen"},
          {"labs", "abs"},
          {"surface_alloc", "glow64_surface_alloc"},
      };
    for (token *t = code->tokens.first; t < code->tokens.end; t++) {
        if (t->is_own && t->kind == TOKEN_NUMBER) narrow_constant(t);
        if (!t->is_own || t->kind != TOKEN_WORD || token_is(t - 1, ". ->")) continue;
        if (token_is(t, "long")) narrow_long(t);
        if (token_is(t, "__builtin_clzl __builtin_ctzl __builtin_popcountl __builtin_ffsl"))
            token_replace(t, glow64_format("%.*s", (int)t->length - 1, t->text));
        if (token_is(t, "sizeof") && !token_is(t - 1, "sizeof")) narrow_sizeof(t);
        for (size_t i = 0; i < sizeof types / sizeof *types; i++)
            if (token_is(t, types[i].names)) token_replace(t, glow64_format("%s", types[i].instead));
        for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
            if (token_is(t, calls[i].names) && t->runs && syntax_callee(code, t + 1) == t)
                token_replace(t, glow64_format("%s", calls[i].instead));
    }
}
