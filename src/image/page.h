// Self-contained HTML pages with pictures, built in memory and saved at once.
//
//   glow64_page page;
//   glow64_page_begin(&page, title);
//   glow64_markup(page.out, "<h1>%s</h1>", name_from_a_user);
//   glow64_page_end(&page, style, script);
//   glow64_page_save(&page, path, &error);
//
// Every page has page.css, and the zoom viewer of viewer.js.
#pragma once

#include <glow64/error.h>

#include <stdio.h>

typedef struct {
    FILE *out;
    char *text;
    size_t size;
} glow64_page;

// An empty document, for XML or anything else that glow64_page_begin does not suit.
void glow64_page_open(glow64_page *page);
// Opens a document, and writes HTML up to <body>.
void glow64_page_begin(glow64_page *page, const char *title);
// Adds the page's own CSS and JavaScript, and ends the HTML.
void glow64_page_end(glow64_page *page, const char *style, const char *script);
// Writes the document atomically, and frees it.
bool glow64_page_save(glow64_page *page, const char *path, glow64_error *error);

// Writes text that stays text in HTML or XML, in an element or a quoted attribute. What XML forbids (control
// characters, bytes that are not UTF-8) becomes U+FFFD.
void glow64_markup_text(FILE *out, const char *text);

// Like fprintf, but every %s goes through glow64_markup_text. Only %s, %u, %zu and %.2f are known.
void glow64_markup(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Writes text as a JSON string, which may stand inside a <script>. What is not UTF-8 becomes U+FFFD.
void glow64_json_string(FILE *out, const char *text);

void glow64_markup_base64(FILE *out, const void *data, size_t size);
