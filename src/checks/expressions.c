// Calls and casts. The names that are put in are those of include/host/glow64_checks.h.
#include "checks/syntax.h"

#include "base/bits.h"
#include "checks/hooks.h"

#include <glow64_libc.h>

#include <stdlib.h>

// Sets `ends` to the comma or bracket after each argument, and returns their count; or 0 if there are too many.
enum { MOST_ARGUMENTS = 127 };
static int find_arguments(token *open, token *ends[MOST_ARGUMENTS]) {
    int count = 0;
    for (token *end = open; end < open->partner; ends[count++] = end = token_next(end + 1, ","))
        if (count == MOST_ARGUMENTS) return 0;
    return count;
}

static token *start_of(token *open, token *const *ends, int argument) {
    return (argument ? ends[argument - 1] : open) + 1;
}

// The order of arguments

static bool has_call(const syntax *code, token *from, const token *to) {
    for (token *t = from; t < to; t++)
        if (token_is(t, "(") && (token_is(t + 1, "{") || syntax_callee(code, t))) return true;
    return false;
}

static bool has_name(const token *from, const token *to) {
    while (from < to && from->kind != TOKEN_WORD) from++;
    return from < to;
}

// GCC evaluates arguments from left to right for MIPS, and from right to left for x86. Where that can matter,
//   f(a(), b)  becomes  ({ auto function = f; auto first = a(); auto second = b; function(first, second); })
static void order_arguments(const syntax *code, token *callee, token *open, token *const *ends, int count) {
    int calling = 0, stepping = 0, varying = 0;
    for (int i = 0; i < count; i++) {
        token *start = start_of(open, ends, i);
        if (start == ends[i] || syntax_starts_type(code, start)) return;
        calling += has_call(code, start, ends[i]);
        stepping += token_find(start, ends[i], "++ --") != NULL;
        varying += has_name(start, ends[i]);
    }
    if (stepping < 2 && (!calling || varying < 2)) return;

    long id = open - code->tokens.first;
    tokens_surround(callee, callee, glow64_format("__extension__({ __auto_type glow64_%ld =", id), NULL);
    char *call = glow64_format("); glow64_%ld(", id);
    for (int i = 0; i < count; i++) {
        token *start = start_of(open, ends, i);
        token_replace(start - 1, glow64_format("%s; __attribute__((unused)) __auto_type glow64_%ld_%d = ((void)0, ",
                                               i ? ")" : "", id, i));
        // A variable that holds 0 is no null pointer.
        char *longer = start + 1 == ends[i] && token_is(start, "0")
                           ? glow64_format("%s%s0", call, i ? ", " : "")
                           : glow64_format("%s%sglow64_%ld_%d", call, i ? ", " : "", id, i);
        free(call);
        call = longer;
    }
    token_replace(open->partner, glow64_format("%s); })", call));
    free(call);
}

// The types of pointers

static bool is_pointer_cast(const syntax *code, const token *open) {
    return syntax_is_cast(code, open) && token_is(open->partner - 1, "*");
}

static bool has_pointer_cast(const syntax *code, const token *from, const token *to) {
    while (from < to && !is_pointer_cast(code, from)) from++;
    return from < to;
}

// A statement expression may hold labels, and so cannot be written twice.
static bool can_repeat(token *from, const token *to) { return from < to && !token_find(from, to, ";"); }

// The host's functions that must know what their first so many arguments point to.
static int typed_arguments(const token *callee) {
    if (token_is(callee, "memcpy memmove memcmp")) return 2;
    return token_is(callee, "memset fread dfs_read surface_make surface_make_linear rdpq_exec");
}

// Those that take a format, and its place among their arguments.
static int format_argument(const token *callee) {
    if (token_is(callee, "printf vprintf")) return 0;
    if (token_is(callee, "sprintf vsprintf fprintf vfprintf sscanf vsscanf fscanf vfscanf")) return 1;
    return token_is(callee, "snprintf vsnprintf") ? 2 : MOST_ARGUMENTS;
}

// Whether [from, to) is a variable or a member that may be a `void *`.
static bool may_be_untyped(const syntax *code, token *from, token *to) {
    return from < to && from->kind == TOKEN_WORD && syntax_after_operand(code, from) == to &&
           syntax_may_be_untyped(code, to - 1) && !token_find(from, to, "(");
}

// If it is one, it becomes a pointer of the same type as `target` without a cast.
static void check_conversion(token *from, token *to, const char *target) {
    char *copy = tokens_text(from, to);
    tokens_surround(from, to - 1,
                    glow64_format("__builtin_choose_expr(GLOW64_IS_UNTYPED(%s), glow64_cast(GLOW64_AS_POINTER(%s), 0, "
                                  "GLOW64_NUMBER_KIND(%s)),",
                                  copy, copy, target),
                    glow64_format(")"));
    free(copy);
}

// The `(` of the parameters of the user's function of this name, or NULL.
static token *find_parameters(const syntax *code, const token *name) {
    for (token *t = code->tokens.first; t < name; t = token_skip(t))
        if (t->is_own && token_same(t, name) && token_is(t + 1, "(")) return t + 1;
    return NULL;
}

static void check_untyped_argument(const syntax *code, token *open, token *const *ends, int argument) {
    token *start = start_of(open, ends, argument), *parameter_ends[MOST_ARGUMENTS];
    token *parameters = may_be_untyped(code, start, ends[argument]) ? find_parameters(code, open - 1) : NULL;
    if (!parameters || argument >= find_arguments(parameters, parameter_ends)) return;
    token *first = start_of(parameters, parameter_ends, argument), *end = parameter_ends[argument];
    token *mark = token_find(first, end, "* ["), *name = mark && token_is(mark, "[") ? mark - 1 : mark;
    if (!mark || token_find(mark + 1, end, "*") || syntax_class_of(code, first, name) != TYPE_NUMBER) return;
    char *item = tokens_text(token_is(first, "register") ? first + 1 : first, name),
         *target = glow64_format("(%s *)0", item);
    check_conversion(start, ends[argument], target);
    free(target);
    free(item);
}

// The C library's `long` and size_t have the host's size.
static void narrow_result(token *callee) {
    bool is_signed = token_is(callee, "ftell lround lroundf lrint lrintf");
    if ((is_signed || token_is(callee, "fread fwrite strspn strcspn strnlen")) &&
        !token_is(callee - 1, "; { } ) : else"))
        tokens_surround(callee, callee, glow64_format("(%s)", is_signed ? "int" : "unsigned"), NULL);
}

static void rewrite_call(const syntax *code, token *callee, token *open) {
    token *ends[MOST_ARGUMENTS];
    int count = find_arguments(open, ends);
    if (callee + 1 == open) narrow_result(callee);
    order_arguments(code, callee, open, ends, count);
    if (callee + 1 != open) return;
    for (int i = 0; i < count; i++) check_untyped_argument(code, open, ends, i);
    int format = format_argument(callee);
    bool logs = token_is(callee, "printf vprintf fprintf vfprintf"),
         scans = token_is(callee, "sscanf vsscanf fscanf vfscanf");
    if (format < count && start_of(open, ends, format) < ends[format])
        tokens_surround(start_of(open, ends, format), ends[format] - 1,
                        glow64_format("glow64_%s_format(", logs ? "narrow" : "exact"),
                        logs ? glow64_format(")") : glow64_format(", %d)", scans));
    for (int i = 0; i < min32(typed_arguments(callee), count); i++) {
        token *start = start_of(open, ends, i);
        if (!can_repeat(start, ends[i]) || is_pointer_cast(code, start)) continue; // a cast tells the type before it
        char *copy = tokens_text(start, ends[i]);
        tokens_surround(start, ends[i] - 1, glow64_format("glow64_declare((void *)("),
                        glow64_format("), GLOW64_KIND(%s))", copy));
        free(copy);
    }
}

// `type` points to a `target`. If it `is_offset`, it may be an allocator's step past a struct, which shows nothing.
static void check_view(const syntax *code, token *from, token *to, type_class target, const char *type,
                       bool is_offset) {
    if (!can_repeat(from, to) || !has_name(from, to)) return;
    char *copy = tokens_text(from, to);
    // Arithmetic on bytes, and a cast back, is no view of them.
    bool is_recast = token_is(from, "(") && has_pointer_cast(code, from, to) && token_find(from, to, "+ -");
    char *source = is_recast
                       ? glow64_format("0")
                       : glow64_format("GLOW64_%sKIND(%s)", target == TYPE_NUMBER && !is_offset ? "" : "NUMBER_", copy);
    char *after = target == TYPE_OTHER
                      ? glow64_format("), %s, 0)", source)
                      : glow64_format("), %s, %s ? GLOW64_KIND((%s)0) | %d : 0)", source, is_offset ? source : "1",
                                      type, target == TYPE_NESTED ? GLOW64_KIND_NESTED : 0);
    tokens_surround(from, to - 1, glow64_format("glow64_cast((const volatile void *)("), after);
    free(source);
    free(copy);
}

// Whether a cast's result is only moved along and handed on, as in (uint16_t *)((char *)row + stride).
static bool is_passed_on(const syntax *code, token *open, const token *end) {
    token *outer = open - 1;
    while (outer->kind != TOKEN_END && !token_is(outer, "( ; {"))
        outer = outer->partner && outer->partner < outer ? outer->partner - 1 : outer - 1;
    if (!token_is(outer, "(")) return false;
    bool is_recast = token_is(outer - 1, ")") && is_pointer_cast(code, outer[-1].partner) && token_is(end, "+ -");
    return is_recast || (token_is(open - 1, "( ,") && typed_arguments(outer - 1));
}

// An address may be tested or rounded for its alignment, and taken from another.
static bool is_for_alignment(token *open, token *end) {
    token *start = syntax_statement_start(open), *stop = end;
    while (stop->kind != TOKEN_END && !token_is(stop, "; {")) stop++;
    if (token_find(start, stop, "~")) return true;
    if ((token_is(end, "-") && token_is(end + 2, "uintptr_t intptr_t")) || token_is(open - 1, "-")) return true;
    token *test = token_find(end, stop, "& %");
    return test && (token_is(test, "&") ? token_is(test + 1, "1 3 7 15 31 63 0x7 0xF 0xf 0x3F 0x3f")
                                        : token_is(test + 1, "2 4 8 16 32 64"));
}

static void rewrite_cast(const syntax *code, token *open) {
    token *operand = open->partner + 1, *end = syntax_after_operand(code, operand);
    if (is_pointer_cast(code, open)) {
        char *type = tokens_text(open + 1, open->partner);
        type_class target =
            is_passed_on(code, open, end) ? TYPE_OTHER : syntax_class_of(code, open + 1, open->partner - 1);
        if (target != TYPE_NUMBER && token_is(end, "-")) target = TYPE_OTHER; // a header before an array
        check_view(code, operand, end, target, type,
                   token_is(end, "+ -") && !(token_is(open - 1, "(") && token_is(open - 2, "*")));
        free(type);
    } else if (token_is(open->partner - 1, "uintptr_t intptr_t uint32_t size_t unsigned long") &&
               can_repeat(operand, end) && has_name(operand, end) && !token_is(operand, "sizeof") &&
               !is_for_alignment(open, end)) {
        char *copy = tokens_text(operand, end);
        tokens_surround(
            operand, end - 1,
            glow64_format("__builtin_choose_expr(GLOW64_IS_POINTER(%s), glow64_as_number(GLOW64_AS_POINTER(%s)),", copy,
                          copy),
            glow64_format(")"));
        free(copy);
    }
}

// A declaration such as `uint8_t *bytes = data` casts without saying so.
static void rewrite_initializer(const syntax *code, token *equals) {
    token *star = equals - 2;
    if (equals[-1].kind != TOKEN_WORD || !token_is(star, "*")) return;
    token *specifier = token_is(star - 1, "const") ? star - 2 : star - 1;
    if (token_is(specifier - 1, "struct")) specifier--;
    if (!syntax_starts_type(code, specifier)) return;
    type_class target = syntax_class_of(code, specifier, star);
    if (target == TYPE_OTHER || token_is(equals + 1, "{") || is_pointer_cast(code, equals + 1)) return;
    char *type = glow64_format("__typeof__(%.*s)", (int)equals[-1].length, equals[-1].text);
    check_view(code, equals + 1, token_next(equals, ", ;"), target, type, false);
    free(type);
}

static void rewrite_assignment(const syntax *code, token *equals) {
    token *start = equals, *end = token_next(equals, ", ;");
    while (token_is(start - 1, "] . ->") ||
           (start[-1].kind == TOKEN_WORD && (start == equals || token_is(start, "[ . ->"))))
        start = token_is(start - 1, "]") ? start[-1].partner : start - 1;
    if (start->kind != TOKEN_WORD || !token_is(start - 1, "; { } ( ) else") || !can_repeat(start, equals)) return;
    if (may_be_untyped(code, equals + 1, end)) {
        char *target = tokens_text(start, equals);
        check_conversion(equals + 1, end, target);
        free(target);
    }
    // In a[next()] = next(), GCC makes the left call first, and Clang the right.
    if (!token_is(equals + 2, "(") || token_skip(equals + 2) != end || syntax_callee(code, equals + 2) != equals + 1)
        return;
    token *same = start;
    while (same < equals && !token_same(same, equals + 1)) same++;
    if (same < equals && token_is(same + 1, "("))
        tokens_surround(
            equals + 1, end - 1,
            glow64_format(
                "__builtin_choose_expr(sizeof(struct { _Static_assert(GLOW64_ASSIGNS_AS_GCC, \"Clang makes "
                "this assignment's calls in another order than a console: use two statements. " GLOW64_RUNS_AS_ROM
                "\"); }), 0,"),
            glow64_format(")"));
}

// The difference of two pointers has 32 bits, which shows when it meets an unsigned number.
static void narrow_difference(const syntax *code, token *open) {
    if (syntax_starts_type(code, open + 1) || token_is(open - 1, ") ]") ||
        (open[-1].kind == TOKEN_WORD && !token_is(open - 1, "return")))
        return;
    token *minus = syntax_after_operand(code, open + 1), *close = open->partner;
    if (!token_is(minus, "-") || syntax_after_operand(code, minus + 1) != close || !has_name(minus, close) ||
        !can_repeat(open, close))
        return;
    char *right = tokens_text(minus + 1, close), *whole = tokens_text(open, close + 1);
    tokens_surround(
        open, close,
        glow64_format(
            "__builtin_choose_expr(GLOW64_IS_POINTER(%s), (int)__builtin_choose_expr(GLOW64_IS_POINTER(%s), %s, 0),",
            right, right, whole),
        glow64_format(")"));
    free(whole);
    free(right);
}

void rewrite_expressions(syntax *code) {
    for (token *t = code->tokens.first; t < code->tokens.end; t++) {
        if (!t->is_own || !t->runs) continue;
        token *callee = syntax_callee(code, t);
        if (token_is(t, "__attribute__ typeof __typeof__") && t[1].partner)
            t = t[1].partner;
        else if (callee)
            rewrite_call(code, callee, t);
        else if (syntax_is_cast(code, t))
            rewrite_cast(code, t);
        else if (token_is(t, "("))
            narrow_difference(code, t);
        else if (token_is(t, "="))
            rewrite_initializer(code, t), rewrite_assignment(code, t);
    }
}
