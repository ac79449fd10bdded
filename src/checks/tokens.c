#include "checks/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 256 }; // of includes
enum { MARGIN = 4 };

static bool is_letter(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$' || c < 0; }

static size_t token_length(const char *text, token_kind *kind) {
    size_t length = 1;
    if (isdigit((unsigned char)text[text[0] == '.'])) {
        *kind = TOKEN_NUMBER;
        while (is_letter(text[length]) || text[length] == '.' ||
               ((text[length] == '+' || text[length] == '-') && strchr("eEpP", text[length - 1])))
            length++;
    } else if (is_letter(*text)) {
        *kind = TOKEN_WORD;
        while (is_letter(text[length])) length++;
    } else if (*text == '"' || *text == '\'') {
        *kind = TOKEN_LITERAL;
        while (text[length] && text[length] != '\n' && text[length] != *text)
            length += 1 + (text[length] == '\\' && text[length + 1]);
        length += text[length] == *text;
    } else {
        *kind = TOKEN_MARK;
        if (strchr("+-&|<>", text[0]) && text[1] == text[0]) length = 2;
        if (strchr("+-*/%&|^<>=!", text[0]) && text[length] == '=') length++;
        if (text[0] == '-' && text[1] == '>') length = 2;
    }
    return length;
}

// The files that are being included. A line marker is: # LINE "FILE" FLAGS, where 1 enters, 2 returns, and 3 is a
// system header. GCC also gives 3 to a system's macro where the user's text uses it, so only an entry's counts.
typedef struct {
    bool is_own[MOST_DEPTH];
    unsigned depth;
    const char *host_headers;
} includes;

static void follow_marker(includes *files, const char *line, size_t length) {
    const char *name = memchr(line, '"', length), *flags = memrchr(line, '"', length);
    if (!name || !isdigit((unsigned char)line[2])) return;
    size_t flags_length = length - (size_t)(flags - line);
    if (memchr(flags, '2', flags_length) && files->depth) files->depth--;
    if (!memchr(flags, '1', flags_length) || files->depth + 1 == MOST_DEPTH) return;
    bool is_hosts = strncmp(name + 1, files->host_headers, strlen(files->host_headers)) == 0 &&
                    name[1 + strlen(files->host_headers)] == '/';
    files->is_own[++files->depth] = !is_hosts && !memchr(flags, '3', flags_length);
}

static bool pair_brackets(token_list *list) {
    token *open = NULL; // each open bracket's partner is, for now, the one round it
    for (token *t = list->first; t < list->end; t++) {
        if (t->kind != TOKEN_MARK) continue;
        if (strchr("([{", *t->text)) {
            t->partner = open;
            open = t;
        } else if (strchr(")]}", *t->text)) {
            if (!open || strchr("([{)]}", *open->text)[3] != *t->text) return false;
            t->partner = open;
            open = open->partner;
            t->partner->partner = t;
        }
    }
    return !open;
}

static void add_token(token **all, size_t *count, token next) {
    *all = glow64_grow(*all, *count, sizeof next);
    (*all)[(*count)++] = next;
}

bool tokens_read(token_list *list, glow64_bytes source, const char *host_headers) {
    includes files = {.is_own = {true}, .host_headers = host_headers};
    const char *text = (const char *)source.data;
    token *all = NULL;
    size_t count = 0;
    for (int i = 0; i < MARGIN; i++) add_token(&all, &count, (token){.text = text, .kind = TOKEN_END});
    for (const char *at = text; *at;) {
        if (*at == '#' && (at == text || at[-1] == '\n')) {
            size_t length = strcspn(at, "\n");
            follow_marker(&files, at, length);
            at += length;
        } else if (isspace((unsigned char)*at)) {
            at++;
        } else {
            token next = {.text = at, .is_own = files.is_own[files.depth]};
            at += next.length = token_length(at, &next.kind);
            add_token(&all, &count, next);
        }
    }
    for (int i = 0; i < MARGIN; i++) add_token(&all, &count, (token){.text = text + source.size, .kind = TOKEN_END});
    *list = (token_list){.source = source, .first = all + MARGIN, .end = all + count - MARGIN};
    return pair_brackets(list);
}

void tokens_write(token_list *list, FILE *to) {
    const char *written = (const char *)list->source.data;
    for (token *t = list->first; t <= list->end; t++) {
        if (!t->before && !t->instead && !t->after && t < list->end) continue;
        fwrite(written, 1, (size_t)(t->text - written), to);
        fprintf(to, "%s%.*s%s", t->before ? t->before : "", t->instead ? (int)strlen(t->instead) : (int)t->length,
                t->instead ? t->instead : t->text, t->after ? t->after : "");
        written = t->text + t->length;
        free(t->before), free(t->instead), free(t->after);
    }
    free(list->first - MARGIN);
}

bool token_is(const token *t, const char *choices) {
    for (const char *choice = choices; t->length && (choice = strchr(choice, *t->text)); choice++)
        if ((choice == choices || choice[-1] == ' ') && strncmp(choice, t->text, t->length) == 0 &&
            (choice[t->length] == ' ' || !choice[t->length]))
            return true;
    return false;
}

bool token_same(const token *a, const token *b) {
    return a->length == b->length && !memcmp(a->text, b->text, a->length);
}

token *token_find(token *from, const token *to, const char *choices) {
    for (; from < to; from++)
        if (token_is(from, choices)) return from;
    return NULL;
}

token *token_next(token *from, const char *choices) {
    while (from->kind != TOKEN_END && !(from->partner && from->partner < from) && !token_is(from, choices))
        from = token_skip(from);
    return from;
}

char *tokens_text(const token *from, const token *to) {
    size_t size = 1;
    for (const token *t = from; t < to; t++) size += t->length + 1;
    char *text = glow64_allocated(malloc(size)), *end = text;
    for (const token *t = from; t < to; t++) {
        if (t > from && t[-1].text + t[-1].length != t->text) *end++ = ' ';
        end = mempcpy(end, t->text, t->length);
    }
    *end = '\0';
    return text;
}

void token_replace(token *t, char *text) {
    free(t->instead);
    t->instead = text;
}

static char *joined(char *first, char *second) {
    char *both = glow64_format("%s %s", first ? first : "", second ? second : "");
    free(first);
    free(second);
    return both;
}

void tokens_surround(token *first, token *last, char *before, char *after) {
    if (before) first->before = joined(first->before, before);
    if (after) last->after = joined(after, last->after);
}
