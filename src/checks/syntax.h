// As much of C's grammar as the rewriting needs. It knows which names are types, and leaves what they are to the
// compiler.
#pragma once

#include "checks/tokens.h"

typedef enum {
    NOT_A_TYPE,
    TYPE_NUMBER, // or an array of them
    TYPE_STRUCT, // or a union
    TYPE_NESTED, // a struct with a struct in it
    TYPE_OTHER,  // void, a pointer, a function, or a struct that may be incomplete
} type_class;

typedef struct {
    token_list tokens;
    void *typedefs, *tags, *resized, *untyped; // search trees of names
} syntax;

// Learns the types, and sets each token's `runs`.
void syntax_read(syntax *code);
void syntax_free(syntax *code);

bool syntax_starts_type(const syntax *code, const token *t);
// Of the type that [from, to) names, which has no declarator.
type_class syntax_class_of(const syntax *code, token *from, const token *to);

// Whether these members, or this typedef, hold a pointer or a bit-field, and so have another size on a console.
bool syntax_is_resized(const syntax *code, token *from, const token *to);
// Whether something of this name is declared as `void *`, in any scope.
bool syntax_may_be_untyped(const syntax *code, const token *name);

bool syntax_is_cast(const syntax *code, const token *open);
// The token after the operand that starts here, as of a cast.
token *syntax_after_operand(const syntax *code, token *t);
// If `open` starts the arguments of a call, returns the first token of what is called.
token *syntax_callee(const syntax *code, token *open);

// The `{` of a struct's or a union's members, if `t` is the keyword that defines one; or NULL.
token *syntax_members(token *t);
// The tag of the struct or union whose members open here, or NULL.
static inline token *syntax_tag(token *members) {
    return members[-1].kind == TOKEN_WORD && !token_is(members - 1, "struct union") ? members - 1 : NULL;
}
// Whether `t` stands among the members of a struct or a union.
bool syntax_is_member(token *t);
// The first token of the statement or declaration that holds `t`.
token *syntax_statement_start(token *t);

// The rewritings, in this order. Each changes only the user's own tokens.

// Gives `long`, size_t and long double the console's sizes.
void rewrite_sizes(syntax *code);
// Has a call's arguments evaluated from left to right, and pointers' types told to the host.
void rewrite_expressions(syntax *code);
// Records static variables, and refuses declarations that show the order of bytes.
void rewrite_declarations(syntax *code);

// All three. Returns the text for the compiler, which the caller frees; `checks` is glow64_checks.h.
glow64_bytes rewrite_program(glow64_bytes preprocessed, const char *host_headers, const char *checks);
