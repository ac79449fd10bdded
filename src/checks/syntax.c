#include "checks/syntax.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#define NUMBER_WORDS "char short int long signed unsigned float double _Bool enum __signed__ __signed"
#define QUALIFIERS "const volatile register __const __volatile__ __restrict restrict __restrict__"
#define TYPEOF "typeof __typeof__ __typeof"
#define ATTRIBUTES "__attribute__ __attribute asm __asm__ __asm _Alignas"
#define NOT_CALLED                                                                                                     \
    "if while for switch return sizeof else do case _Alignof __alignof__ _Generic _Static_assert __extension__ "       \
    "goto " QUALIFIERS " " TYPEOF " " ATTRIBUTES

typedef struct {
    const token *name;
    type_class class;
} named_type;

static int by_name(const void *left, const void *right) {
    const token *a = ((const named_type *)left)->name, *b = ((const named_type *)right)->name;
    return a->length != b->length ? (int)a->length - (int)b->length : memcmp(a->text, b->text, a->length);
}

static void learn(void **names, const token *name, type_class class) {
    named_type *entry = glow64_allocated(malloc(sizeof *entry));
    *entry = (named_type){name, class};
    if (*(named_type **)glow64_allocated(tsearch(entry, names, by_name)) != entry) free(entry);
}

static type_class look_up(void *const *names, const token *name) {
    named_type **entry = name->kind == TOKEN_WORD ? tfind(&(named_type){.name = name}, names, by_name) : NULL;
    return entry ? (*entry)->class : NOT_A_TYPE;
}

static token *after_attributes(token *t) {
    while (token_is(t, ATTRIBUTES) && t[1].partner) t = t[1].partner + 1;
    return t;
}

token *syntax_members(token *t) {
    if (!token_is(t, "struct union")) return NULL;
    t = after_attributes(t + 1);
    t += t->kind == TOKEN_WORD;
    return token_is(t, "{") ? t : NULL;
}

bool syntax_is_member(token *t) {
    token *open = token_next(t, "")->partner;
    if (!open || !token_is(open, "{")) return false;
    token *keyword = token_find(syntax_statement_start(open), open, "struct union");
    return keyword && syntax_members(keyword) == open;
}

bool syntax_starts_type(const syntax *code, const token *t) {
    return t->kind == TOKEN_WORD &&
           (token_is(t, "void struct union __auto_type " NUMBER_WORDS " " QUALIFIERS " " TYPEOF) ||
            look_up(&code->typedefs, t));
}

static type_class class_of_members(const syntax *code, const token *open) {
    for (const token *t = open + 1; t < open->partner; t++) {
        type_class class = look_up(token_is(t - 1, "struct") ? &code->tags : &code->typedefs, t);
        if (token_is(t, "{") || ((class == TYPE_STRUCT || class == TYPE_NESTED) && !token_is(t + 1, "*")))
            return TYPE_NESTED;
    }
    return TYPE_STRUCT;
}

type_class syntax_class_of(const syntax *code, token *from, const token *to) {
    type_class class = TYPE_OTHER;
    for (token *t = after_attributes(from); t < to; t = after_attributes(token_skip(t))) {
        if (token_is(t, "* (")) return TYPE_OTHER;
        if (token_is(t, "struct union enum")) {
            token *tag = after_attributes(t + 1);
            type_class named = look_up(&code->tags, tag) ? look_up(&code->tags, tag) : TYPE_OTHER;
            class = token_is(t, "enum") ? TYPE_NUMBER
                    : syntax_members(t) ? class_of_members(code, syntax_members(t))
                                        : named;
            if (tag->kind == TOKEN_WORD) t = tag;
        } else if (token_is(t, NUMBER_WORDS)) {
            class = TYPE_NUMBER;
        } else if (look_up(&code->typedefs, t)) {
            class = look_up(&code->typedefs, t);
        }
    }
    return class;
}

bool syntax_is_resized(const syntax *code, token *from, const token *to) {
    for (token *t = from; t < to; t = token_is(t, "[") ? token_skip(t) : t + 1)
        if (token_is(t, "* :") || look_up(&code->resized, t)) return true;
    return false;
}

bool syntax_may_be_untyped(const syntax *code, const token *name) { return look_up(&code->untyped, name); }

// The name is a declarator's last word outside its brackets, or else the first inside "(*".
static void learn_typedef(syntax *code, token *keyword) {
    const token *specifiers_end = NULL;
    for (token *start = keyword + 1, *end;; start = end + 1) {
        end = token_next(start, ", ;");
        token *name = NULL;
        for (token *t = after_attributes(start); t < end; t = after_attributes(token_skip(t))) {
            if (token_is(t, "(") && token_is(t + 1, "*")) {
                for (name = t; name < end && (name->kind != TOKEN_WORD || token_is(name, QUALIFIERS));) name++;
                break;
            }
            if (t->kind == TOKEN_WORD) name = t;
        }
        if (!specifiers_end) specifiers_end = name;
        bool is_plain = name && !token_is(name - 1, "*") && !token_is(name + 1, "(");
        if (name)
            learn(&code->typedefs, name, is_plain ? syntax_class_of(code, keyword + 1, specifiers_end) : TYPE_OTHER);
        if (name && syntax_is_resized(code, start, end)) learn(&code->resized, name, TYPE_OTHER);
        if (!token_is(end, ",")) return;
    }
}

token *syntax_statement_start(token *t) {
    while (t[-1].kind != TOKEN_END && !token_is(t - 1, "; { }")) t--;
    return t;
}

static void mark_function(token *body) {
    for (token *t = body; t < body->partner; t++) {
        if (token_is(t, "static case _Static_assert enum")) {
            if (token_is(t, "enum") && !token_is(t + 1, "{") && !token_is(t + 2, "{")) continue;
            t = token_next(t, token_is(t, "case") ? ":" : ";");
        }
        t->runs = true;
    }
}

void syntax_read(syntax *code) {
    token_list *list = &code->tokens;
    for (token *t = list->first; t < list->end; t++) {
        token *members = syntax_members(t);
        if (members && syntax_tag(members)) {
            learn(&code->tags, members - 1, class_of_members(code, members));
            if (syntax_is_resized(code, members, members->partner)) learn(&code->resized, members - 1, TYPE_OTHER);
        }
        if (token_is(t, "void") && token_is(t + 1, "*")) {
            token *name = token_is(t + 2, QUALIFIERS) ? t + 3 : t + 2;
            if (name->kind == TOKEN_WORD) learn(&code->untyped, name, TYPE_OTHER);
        }
        if (token_is(t, "typedef")) learn_typedef(code, t);
    }
    for (token *t = list->first; t < list->end; t = token_skip(t)) {
        token *members = syntax_members(t);
        if (members)
            t = members;
        else if (token_is(t, "="))
            t = token_next(t, ";");
        else if (token_is(t, "{") && token_is(t - 1, ")"))
            mark_function(t);
    }
}

void syntax_free(syntax *code) {
    tdestroy(code->typedefs, free);
    tdestroy(code->tags, free);
    tdestroy(code->resized, free);
    tdestroy(code->untyped, free);
}

static bool holds_type(const syntax *code, const token *open) {
    return token_is(open, "(") && syntax_starts_type(code, open + 1);
}

// Not after a name or a call, where the same tokens are a declaration's parameters or the operand of sizeof.
bool syntax_is_cast(const syntax *code, const token *open) {
    if (!holds_type(code, open) || token_is(open->partner + 1, "{")) return false;
    const token *before = open - 1;
    while (token_is(before, ")") && holds_type(code, before->partner)) before = before->partner - 1; // other casts
    if (token_is(before, ")")) return token_is(before->partner - 1, "if while for");
    return !token_is(before, "]") && (before->kind != TOKEN_WORD || token_is(before, "return else do __extension__"));
}

token *syntax_after_operand(const syntax *code, token *t) {
    while (token_is(t, "& * - + ! ~ ++ -- __extension__") || syntax_is_cast(code, t) ||
           (token_is(t, "sizeof") && !token_is(t + 1, "(")))
        t = token_skip(t);
    if (t->kind == TOKEN_END || (t->kind == TOKEN_MARK && !token_is(t, "("))) return t;
    t = token_skip(t);
    if (token_is(t, "{")) t = token_skip(t); // a compound literal
    while (t->kind == TOKEN_LITERAL || token_is(t, "( [ . -> ++ --"))
        t = token_is(t, ". ->") && t[1].kind == TOKEN_WORD ? t + 2 : token_skip(t);
    return t;
}

token *syntax_callee(const syntax *code, token *open) {
    if (!token_is(open, "(") || syntax_starts_type(code, open + 1)) return NULL;
    for (token *t = open - 1;; t -= 2) {
        while (token_is(t, "]")) t = t->partner - 1;
        if (token_is(t, ")"))
            return token_is(t->partner + 1, "*") && t->partner[-1].kind == TOKEN_MARK &&
                           !token_is(t->partner - 1, ") ]")
                       ? t->partner
                       : NULL;
        if (t->kind != TOKEN_WORD || token_is(t, NOT_CALLED) ||
            strncmp(t->text, "__builtin_", strlen("__builtin_")) == 0)
            return NULL;
        if (!token_is(t - 1, ". ->")) return syntax_starts_type(code, t) || syntax_starts_type(code, t - 1) ? NULL : t;
    }
}

glow64_bytes rewrite_program(glow64_bytes preprocessed, const char *host_headers, const char *checks) {
    syntax code = {0};
    bool has_packed = false;
    // If the brackets do not pair up, the compiler will say so.
    if (tokens_read(&code.tokens, preprocessed, host_headers)) {
        syntax_read(&code);
        rewrite_sizes(&code);
        rewrite_expressions(&code);
        rewrite_declarations(&code);
        for (const token *t = code.tokens.first; t < code.tokens.end; t++)
            has_packed |=
                t->is_own && (token_is(t, "packed __packed__") || (t->before && strstr(t->before, "((packed))")));
    }
    has_packed |= strstr((const char *)preprocessed.data, "#pragma pack") != NULL;
    char *text;
    size_t size;
    FILE *stream = glow64_allocated(open_memstream(&text, &size));
    fprintf(stream, "#define GLOW64_PROGRAM_HAS_PACKED %d\n# 1 \"glow64_checks.h\" 3\n%s", has_packed, checks);
    syntax_free(&code);
    tokens_write(&code.tokens, stream);
    fclose(stream);
    return (glow64_bytes){(uint8_t *)text, size};
}
