// A test file. Each of its tests is then performed on a game that prints the file itself, a piece for each frame.
#include "script/test_file.h"
#include "script/director.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { PIECE = 16 };
    glow64_test_file file;
    glow64_error error;
    bool read = glow64_test_file_parse(&file, "fuzz.yml", data, size, &error);
    if (!read && strncmp(error.message, "fuzz.yml", strlen("fuzz.yml")) != 0) abort();
    for (size_t i = 0; read && i < file.test_count; i++) {
        if (strpbrk(file.tests[i].slug, "./")) abort();
        glow64_director director = {.script = &file.tests[i].script, .fail_on = "FAILED", .game_pictures = true};
        glow64_director_start(&director);
        for (size_t at = 0; at + PIECE <= size; at += PIECE) {
            glow64_director_print(&director, (const char *)data + at, PIECE);
            bool announced = glow64_director_looks_at_next(&director);
            glow64_director_show(&director, &(glow64_frame){0});
            if (director.state.is_picture && !announced) abort();
        }
        glow64_director_finish(&director, GLOW64_EXITED);
    }
    glow64_test_file_free(&file);
    return 0;
}
