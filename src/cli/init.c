// glow64 init: gives a game a test file, and `make test`.
#include "build/data_folder.h"
#include "cli/options/options.h"
#include "io/file.h"
#include "script/test_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INCLUDE_LINE "-include $(shell glow64 --makefile 2>/dev/null)"

enum { MAKEFILE_SIZE_LIMIT = 16 << 20 };

static const char first_tests[] =
    "# The game's tests. `make update-goldens` takes their pictures, and `make test` checks them.\n"
    "#\n"
    "#   - wait: 60                 frames\n"
    "#   - wait for: level loaded   until the game prints this, with debugf\n"
    "#   - press: Start             or A+B, C-Up, or 2:A on the second controller\n"
    "#   - hold: stick=80:0         until `release: stick`, or with `for:` under it\n"
    "#   - picture: boss            compare the screen with its golden\n"
    "#   - run: title screen        do what an earlier test does\n"
    "\n"
    "# rom: game.z64   # needed unless it is the only .z64 in this folder\n"
    "\n"
    "tests:\n"
    "  title screen:\n"
    "    - wait: 120\n"
    "    - picture: title\n"
    "\n"
    "  first moves:\n"
    "    - run: title screen\n"
    "    - press: Start\n"
    "    - wait: 60\n"
    "    - hold: stick=80:0 + A\n"
    "      for: 30\n"
    "    - picture: playing\n";

static bool write_test_file(glow64_error *error) {
    if (!access(GLOW64_TEST_FILE, F_OK)) {
        puts(GLOW64_TEST_FILE " is already here.");
        return true;
    }
    if (!glow64_write_file(GLOW64_TEST_FILE, first_tests, strlen(first_tests), error)) return false;
    puts("Wrote " GLOW64_TEST_FILE ", with two tests to start from.");
    return true;
}

// As GNU make looks for it. NULL if there is none.
static const char *find_makefile(void) {
    return !access("GNUmakefile", F_OK) ? "GNUmakefile"
           : !access("makefile", F_OK)  ? "makefile"
           : !access("Makefile", F_OK)  ? "Makefile"
                                        : NULL;
}

static bool extend_makefile(const char *path, glow64_error *error) {
    glow64_bytes old;
    if (!glow64_read_file(path, MAKEFILE_SIZE_LIMIT, "a makefile", &old, error)) return false;
    char *text = (char *)old.data;
    bool done = strlen(text) == old.size || glow64_fail(error, "%s is not a text file", path);
    if (done && (strstr(text, "glow64 --makefile") || strstr(text, "glow64.mk"))) {
        printf("%s already includes glow64's.\n", path);
    } else if (done) {
        const char *newline = strstr(text, "\r\n") ? "\r\n" : "\n";
        glow64_append(&text, "%s%s# make test, and make update-goldens%s" INCLUDE_LINE "%s",
                      glow64_ends_with(text, "\n") ? "" : newline, newline, newline, newline);
        done = glow64_write_file(path, text, strlen(text), error);
        if (done) printf("Added to %s:  " INCLUDE_LINE "\n", path);
    }
    free(text);
    return done;
}

exit_status command_init(int argc, char **argv) {
    const char *about =
        "Sets up tests for the game in this folder. It writes " GLOW64_TEST_FILE ", unless there is one, and\n"
        "adds a line to the Makefile that gives it `make test` and `make update-goldens`.";
    cli_parse(&(cli_syntax){"", about, (const cli_option[]){{0}}, 0, 0}, argc, argv);
    glow64_error error;
    const char *makefile = find_makefile();
    if (!write_test_file(&error) || (makefile && !extend_makefile(makefile, &error)))
        return cli_fail("%s", error.message);
    printf("Next, run `%s` and look at the pictures in glow64-goldens/. From then on, `%s` checks them.\n",
           makefile ? "make update-goldens" : "glow64 test --update", makefile ? "make test" : "glow64 test");
    return STATUS_OK;
}

exit_status print_makefile_path(void) {
    glow64_error error;
    char *path = glow64_data_folder("include/glow64.mk", &error);
    if (!path) return cli_fail("%s", error.message);
    for (const char *at = path; *at; at++) printf("%s%c", *at == ' ' ? "\\" : "", *at); // as `include` wants a space
    putchar('\n');
    free(path);
    return STATUS_OK;
}
