// Preprocessed C as a list of tokens, each of which can be replaced or have text put round it. What lies between them,
// with the preprocessor's line markers, is kept, so the compiler's messages name the user's own lines.
#pragma once

#include "io/file.h"
#include "io/text.h"

#include <stdio.h>

typedef enum { TOKEN_WORD, TOKEN_NUMBER, TOKEN_LITERAL, TOKEN_MARK, TOKEN_END } token_kind;

typedef struct token {
    const char *text;
    uint32_t length;
    token_kind kind;
    bool is_own;           // it is the user's, and not of the system's headers or the host's
    bool runs;             // it is in a function, and not in the declaration of a static variable
    struct token *partner; // of a bracket
    char *before, *instead, *after;
} token;

typedef struct {
    glow64_bytes source;
    token *first, *end; // a few END tokens stand before the first, and from `end` on
} token_list;

// `host_headers` is the folder of those. Fails if the brackets do not pair up.
bool tokens_read(token_list *list, glow64_bytes source, const char *host_headers);
// Writes the text with its changes, and frees the list.
void tokens_write(token_list *list, FILE *to);

// `choices` has spaces between them.
bool token_is(const token *t, const char *choices);
bool token_same(const token *a, const token *b);
// The first of [from, to) that is one of the choices, at any depth; or NULL.
token *token_find(token *from, const token *to, const char *choices);
// The same, outside any brackets that open from `from` on. Stops at a closing bracket or the end, and returns that.
token *token_next(token *from, const char *choices);
// The token after `t`, or after its partner if it opens a bracket.
static inline token *token_skip(token *t) { return (t->partner > t ? t->partner : t) + 1; }

// The original text of [from, to) on one line. The caller frees it.
char *tokens_text(const token *from, const token *to);

// These take allocated text. Of two that go round the same token, the first is the outer.
void token_replace(token *t, char *text);
void tokens_surround(token *first, token *last, char *before, char *after);
