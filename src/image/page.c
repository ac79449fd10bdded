#include "image/page.h"

#include "io/file.h"
#include "io/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

extern const char glow64_page_css[], glow64_viewer_js[];

void glow64_page_open(glow64_page *page) { page->out = glow64_allocated(open_memstream(&page->text, &page->size)); }

void glow64_page_begin(glow64_page *page, const char *title) {
    glow64_page_open(page);
    glow64_markup(page->out,
                  "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>%s</title>\n",
                  title);
    fprintf(page->out, "<style>\n%s</style>\n<body>\n", glow64_page_css);
}

void glow64_page_end(glow64_page *page, const char *style, const char *script) {
    fprintf(page->out, "<style>\n%s</style>\n<script>\n%s%s</script>\n</body>\n</html>\n", style, glow64_viewer_js,
            script);
}

bool glow64_page_save(glow64_page *page, const char *path, glow64_error *error) {
    bool whole = !ferror(page->out);
    whole &= fclose(page->out) == 0;
    bool saved = whole ? glow64_write_file(path, page->text, page->size, error)
                       : glow64_fail(error, "cannot write %s: out of memory", path);
    free(page->text);
    return saved;
}

// The length of the UTF-8 character that starts here, or 0 if XML does not allow it.
static size_t character_length(const unsigned char *text) {
    if (*text < 0x80) return *text >= ' ' || *text == '\t' || *text == '\n';
    size_t length = *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : 2;
    uint32_t code = *text & (0xFFU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    static const uint32_t least[] = {[2] = 0x80, 0x800, 0x10000};
    bool reserved = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
    return *text >= 0xC0 && code >= least[length] && !reserved ? length : 0;
}

void glow64_markup_text(FILE *out, const char *text) {
    while (*text) {
        size_t length = character_length((const unsigned char *)text);
        if (!length) {
            fputs("\xEF\xBF\xBD", out);
        } else if (strchr("<>&\"'\n", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fwrite(text, 1, length, out);
        }
        text += length ? length : 1;
    }
}

void glow64_json_string(FILE *out, const char *text) {
    fputc('"', out);
    for (size_t length; *text; text += length ? length : 1) {
        length = character_length((const unsigned char *)text);
        if (!length || strchr("<\"\\\t\n", *text)) {
            fprintf(out, "\\u%04x", length ? *text : 0xFFFD);
        } else {
            fwrite(text, 1, length, out);
        }
    }
    fputc('"', out);
}

// Steps over `prefix` if the text starts with it.
static bool skip(const char **text, const char *prefix) {
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    if (found) *text += strlen(prefix);
    return found;
}

void glow64_markup(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    while (*format) {
        if (skip(&format, "%s")) {
            glow64_markup_text(out, va_arg(arguments, const char *));
        } else if (skip(&format, "%u")) {
            fprintf(out, "%u", va_arg(arguments, unsigned));
        } else if (skip(&format, "%zu")) {
            fprintf(out, "%zu", va_arg(arguments, size_t));
        } else if (skip(&format, "%.2f")) {
            fprintf(out, "%.2f", va_arg(arguments, double));
        } else {
            if (*format == '%') abort();
            fputc(*format++, out);
        }
    }
    va_end(arguments);
}

void glow64_markup_base64(FILE *out, const void *data, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = data;
    char text[4096];
    size_t length = 0;
    for (size_t at = 0; at < size; at += 3) {
        size_t left = size - at;
        uint32_t group = bytes[at] << 16 | (left > 1 ? bytes[at + 1] << 8 : 0) | (left > 2 ? bytes[at + 2] : 0);
        for (size_t i = 0; i < 4; i++) text[length++] = (char)(i <= left ? digits[group >> (18 - 6 * i) & 63] : '=');
        if (length < sizeof text && left > 3) continue;
        fwrite(text, 1, length, out);
        length = 0;
    }
}
