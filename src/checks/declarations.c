// Static variables, unions and bit-fields.
#include "checks/syntax.h"

#include <glow64_libc.h>

#include <stdlib.h>
#include <string.h>

#define ORDER_ADVICE                                                                                                   \
    ", and the host keeps bytes and bits in another order than a console: use shifts. " GLOW64_RUNS_AS_ROM

// The name of the array or struct that `equals` gives its value, or NULL.
static token *initialized(token *equals) {
    token *t = equals - 1;
    bool is_array = false;
    while (token_is(t, "] )") && (token_is(t, "]") || token_is(t->partner - 1, "__attribute__ asm __asm__"))) {
        is_array |= token_is(t, "]");
        t = t->partner - (token_is(t, "]") ? 1 : 2);
    }
    return t->kind == TOKEN_WORD && (is_array || token_is(equals + 1, "{")) ? t : NULL;
}

static void record_statics(const syntax *code, token *start, token *end) {
    if (token_find(start, token_next(start, "= ;"), "typedef _Thread_local __thread")) return;
    for (token *equals = token_next(start, "= ;"); equals < end; equals = token_next(equals + 1, "= ;")) {
        const token *name = initialized(equals);
        if (name)
            tokens_surround(end, end, NULL,
                            glow64_format("GLOW64_STATIC(%ld, %.*s)", (long)(name - code->tokens.first),
                                          (int)name->length, name->text));
    }
}

// What the assembler includes is in the console's order, whatever type it is declared with.
static void check_included_data(token *start, token *end) {
    token *bracket = token_next(start, "[ ( ;");
    if (!token_is(bracket, "[") || bracket[-1].kind != TOKEN_WORD) return;
    tokens_surround(
        end, end, NULL,
        glow64_format(
            "_Static_assert(__alignof__(%.*s[0]) == 1, \"an array from .incbin must be declared as bytes" ORDER_ADVICE
            "\");",
            (int)bracket[-1].length, bracket[-1].text));
}

// Whether the program names one of the members that [from, to) declares.
static bool is_used(const syntax *code, const token *from, const token *to) {
    for (const token *t = code->tokens.first; t < code->tokens.end; t++)
        for (const token *name = from; t->is_own && token_is(t, ". ->") && name < to; name++)
            if (token_same(name, t + 1)) return true;
    return false;
}

// Whether a union lies in a struct, which may say which of its members is in use.
static bool may_have_tag(const syntax *code, token *keyword, token *open) {
    const token *tag = syntax_tag(open), *alias = token_is(keyword - 1, "typedef") ? open->partner + 1 : NULL;
    for (token *t = keyword; t < code->tokens.end; t++)
        if ((t == keyword || (tag && token_same(t, tag)) || (alias && token_same(t, alias))) && syntax_is_member(t))
            return true;
    return false;
}

// A union that shows a number's parts has members of different alignments, which are of one size, or are a number and
// several that fit in it, or are numbers with no tag to choose between them. Any other only saves room.
static void check_pair(const syntax *code, token *first, token *second, token *close, bool has_tag) {
    token *ends[2] = {token_next(first, ";"), token_next(second, ";")}, *starts[2] = {first, second};
    int numbers = 0;
    bool has_bits = false, is_single[2];
    for (int i = 0; i < 2; i++) {
        token *members = syntax_members(starts[i]);
        if (token_find(starts[i], ends[i], "( _Static_assert") && !token_find(starts[i], ends[i], "__attribute__"))
            return;
        if (token_is(token_next(starts[i], "* ;"), "*") || (members && syntax_tag(members))) return;
        bool is_number = syntax_class_of(code, starts[i], ends[i]) == TYPE_NUMBER;
        numbers += is_number;
        is_single[i] = is_number && !token_find(starts[i], ends[i], "[");
        has_bits |= token_find(starts[i], ends[i], ":") != NULL;
    }
    if (!numbers) return;
    bool at_any_size =
        numbers == 2 && !has_tag && is_used(code, second, ends[1]) && (is_single[1] || is_used(code, first, ends[0]));
    const char *overlap = is_single[0] == is_single[1] ? "==" : is_single[0] ? ">=" : "<=";
    char *a = tokens_text(first, ends[0]), *b = tokens_text(second, ends[1]);
    tokens_surround(close, close,
                    glow64_format("_Static_assert(!(%d || sizeof(struct { %s; }) %s sizeof(struct { %s; })) || (%d && "
                                  "__alignof__(struct { %s; }) == __alignof__(struct { %s; })), \"this union shows a "
                                  "number's parts" ORDER_ADVICE "\");",
                                  at_any_size, a, overlap, b, !has_bits, a, b),
                    NULL);
    free(a);
    free(b);
}

static token *next_member(token *member) {
    token *end = token_next(member, ";");
    return token_is(end, ";") ? end + 1 : end;
}

static void check_union(const syntax *code, token *keyword, token *open) {
    bool has_tag = may_have_tag(code, keyword, open);
    for (token *first = open + 1; first < open->partner; first = next_member(first))
        for (token *second = next_member(first); second < open->partner; second = next_member(second))
            check_pair(code, first, second, open->partner, has_tag);
}

// Bit-fields start from the other end on the host. Packed, they are used as structs are, which the host refuses in
// memory that it shares with the console.
static void pack_bit_fields(token *open) {
    for (token *colon = token_next(open + 1, ":"); colon < open->partner; colon = token_next(colon + 1, ":")) {
        token *end = token_next(colon, ", ;");
        if (colon[-1].kind == TOKEN_WORD && !token_is(colon - 1, "int unsigned"))
            tokens_surround(end, end, glow64_format("__attribute__((packed))"), NULL);
    }
}

void rewrite_declarations(syntax *code) {
    token_list *list = &code->tokens;
    bool includes_data = strcasestr((const char *)list->source.data, ".incbin") != NULL;
    for (token *t = list->first, *start = t; t < list->end; t = token_skip(t)) {
        bool ends_function = token_is(t, "{") && t->runs;
        if (t->is_own && token_is(t, ";")) record_statics(code, start, t);
        if (ends_function || token_is(t, ";")) start = token_skip(t);
    }
    for (token *t = list->first; t < list->end; t++) {
        if (!t->is_own) continue;
        token *members = syntax_members(t);
        if (members) pack_bit_fields(members);
        if (members && token_is(t, "union")) check_union(code, t, members);
        if (token_is(t, "static") && syntax_statement_start(t)[-1].runs) record_statics(code, t, token_next(t, ";"));
        if (includes_data && token_is(t, "extern")) check_included_data(t, token_next(t, ";"));
    }
}
