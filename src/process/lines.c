#include "process/lines.h"

#include "io/text.h"
#include "process/tool.h"

#include <stdlib.h>
#include <string.h>

// For each offset, addr2line prints the offset and then one place per inlined call, from the innermost outwards.
static void read_places(char *answers, size_t count, char **lines) {
    size_t seen = 0;
    for (char *text; (text = strsep(&answers, "\n"));) {
        char *colon = strrchr(text, ':');
        if (!colon) seen++;
        if (!colon || seen == 0 || seen > count) continue;
        unsigned long number = strtoul(colon + 1, NULL, 10);
        char **line = &lines[seen - 1];
        if (number == 0 || (*line && !strstr(*line, ".h:"))) continue;
        free(*line);
        *line = glow64_format("%.*s:%lu", (int)(colon - text), text, number);
    }
}

void glow64_find_lines(const char *object, const uintptr_t *offsets, size_t count, char **lines) {
    for (size_t i = 0; i < count; i++) lines[i] = NULL;
    if (count == 0) return;

    glow64_strings command = {0};
    glow64_strings_add(&command, "addr2line");
    glow64_strings_add(&command, "-aie"); // addresses, inlined calls, and this object:
    glow64_strings_add(&command, object);
    for (size_t i = 0; i < count && i < GLOW64_MAX_LINES; i++)
        glow64_strings_take(&command, glow64_format("0x%jx", (uintmax_t)offsets[i]));

    glow64_tool_result result;
    if (glow64_tool_run(command.items, NULL, &result, NULL) && result.succeeded)
        read_places((char *)result.output.data, count, lines);
    glow64_tool_result_free(&result);
    glow64_strings_free(&command);
}
