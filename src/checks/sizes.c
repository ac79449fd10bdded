// On the console, `long` and size_t have 32 bits, and long double has 64.
#include "checks/syntax.h"

#include <glow64_libc.h>

#include <stdlib.h>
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

// Pointers keep the host's size, and bit-fields are packed. That is right for allocating and copying them, and for
// counting an array's items, but not for finding how many fit somewhere.
static bool measures_memory(const syntax *code, token *t, token *operand_end) {
    static const char *const signs[] = {"alloc", "mem",    "sort",   "search", "size",  "bytes",
                                        "align", "stride", "cache",  "copy",   "swap",  "push",
                                        "new",   "init",   "create", "printf", "assert"};
    token *start = syntax_statement_start(t), *end = t;
    while (end->kind != TOKEN_END && !token_is(end, "; {")) end++;
    if (token_is(t - 1, "/")) return token_find(start, t, "sizeof") != NULL;
    token *slash = token_find(t, end, "/");
    if (!t->runs || (slash && token_find(slash, end, "sizeof"))) return true;
    for (token *each = start; each < end; each++) {
        // The size goes with an address, or with the variable that it is of.
        if (token_is(each, "&") && token_is(each - 1, "( ,")) return true;
        for (token *name = t + 1; name < operand_end && (each < t || each >= operand_end); name++)
            if (name->kind == TOKEN_WORD && !syntax_starts_type(code, name) && token_same(name, each)) return true;
        if (token_is(each, "char uint8_t") && token_is(each + 1, "*")) return true;
        for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
            if (!token_is(each, "sizeof") && memmem(each->text, each->length, signs[i], strlen(signs[i]))) return true;
    }
    return false;
}

// Adds the user's struct or union to the compiler's test of whether `type` is one of another size. It is given a tag if
// it has none.
static char *add_resized(const syntax *code, char *test, const char *type, token *keyword) {
    token *members = keyword->is_own ? syntax_members(keyword) : NULL;
    if (!members || !syntax_is_resized(code, members, members->partner)) return test;
    token *named = syntax_tag(members);
    if (!named && syntax_is_member(keyword)) return test;
    char *tag =
        named ? tokens_text(named, members) : glow64_format("glow64_tag_%ld", (long)(members - code->tokens.first));
    if (!named) token_replace(members, glow64_format(" %s {", tag));
    char *longer =
        glow64_format("%s || GLOW64_HOLDS(%s, %.*s %s)", test, type, (int)keyword->length, keyword->text, tag);
    free(tag);
    free(test);
    return longer;
}

static void narrow_sizeof(const syntax *code, token *t) {
    bool of_type = token_is(t + 1, "(") && syntax_starts_type(code, t + 2);
    token *first = t + 1, *end = of_type ? token_skip(first) : syntax_after_operand(code, first);
    if (token_is(first, "(") && token_skip(first) == end) first++, end--;
    // The size of a pointer variable is nearly always meant to be that of its array, unless its address is taken too.
    bool of_variable = !of_type && first + 1 == end && t->runs && !token_find(syntax_statement_start(t), t, "&");
    bool is_number = !measures_memory(code, t, end);
    bool is_discarded = token_is(t - 1, ")") && token_is(t - 2, "void");
    if (is_discarded || first >= end || token_find(first, end, "{") || token_is(end - 1, "void") ||
        !(is_number || of_variable))
        return token_replace(t, glow64_format("(unsigned)sizeof"));

    char *operand = tokens_text(first, end), *type = glow64_format("__typeof__(%s)", operand);
    char *test =
        glow64_format("%d || GLOW64_IS_POINTER_TYPE(%s)", of_type && syntax_is_resized(code, first, end), type);
    for (token *each = code->tokens.first; is_number && each < t; each++) test = add_resized(code, test, type, each);
    token_replace(t,
                  glow64_format("(__typeof__((unsigned)sizeof(struct { _Static_assert(!(%s), \"a pointer, or a struct "
                                "with pointers or bit-fields, has another size on a console. " GLOW64_RUNS_AS_ROM
                                "\"); })))sizeof",
                                test));
    free(test);
    free(type);
    free(operand);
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
        if (token_is(t, "sizeof") && !token_is(t - 1, "sizeof")) narrow_sizeof(code, t);
        if (token_is(t, "__builtin_offsetof")) token_replace(t, glow64_format("(unsigned)__builtin_offsetof"));
        for (size_t i = 0; i < sizeof types / sizeof *types; i++)
            if (token_is(t, types[i].names)) token_replace(t, glow64_format("%s", types[i].instead));
        for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
            if (token_is(t, calls[i].names) && t->runs && syntax_callee(code, t + 1) == t)
                token_replace(t, glow64_format("%s", calls[i].instead));
    }
}
