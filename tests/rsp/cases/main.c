// Runs seeded cases on a program that takes `rsp IMEM` and its options as glow64 does, and prints what each left.
//
//   diff <(rsp_cases 7 1000 build/glow64 rsp) <(rsp_cases 7 1000 PEER rsp)
#include "generator.h"

#include "io/text.h"
#include "process/tool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { IMEM, DMEM, RDRAM, IMAGES, FIRST_WORD = 3 };

// A peer may leave trailing zeros off, or write all of RDRAM.
static bool read_back(const char *path, uint8_t *to, size_t size, glow64_error *error) {
    glow64_bytes file;
    if (!glow64_read_file(path, GLOW64_RDRAM_8MIB, "an image", &file, error)) return false;
    memset(to, 0, size);
    memcpy(to, file.data, file.size < size ? file.size : size);
    free(file.data);
    return true;
}

static bool run_case(rsp_case *each, uint32_t index, char *const *command, char *const *paths, glow64_error *error) {
    glow64_tool_result result = {0};
    bool ran = glow64_write_file(paths[IMEM], each->imem, sizeof each->imem, error) &&
               glow64_write_file(paths[DMEM], each->dmem, sizeof each->dmem, error) &&
               glow64_write_file(paths[RDRAM], each->rdram, sizeof each->rdram, error) &&
               glow64_tool_run(command, NULL, &result, error) &&
               (result.succeeded || glow64_fail(error, "case %u failed: %s", index, result.complaints.data)) &&
               read_back(paths[DMEM], each->dmem, sizeof each->dmem, error) &&
               read_back(paths[RDRAM], each->rdram, sizeof each->rdram, error);
    if (ran) {
        const char *cycles = strstr((const char *)result.output.data, "cycles ");
        fputs(describe_case(each, index, cycles ? strtoull(cycles + strlen("cycles "), NULL, 10) : 0).text, stdout);
    }
    glow64_tool_result_free(&result);
    return ran;
}

int main(int argc, char **argv) {
    char folder[] = "/tmp/rsp-cases-XXXXXX";
    if (argc <= FIRST_WORD || !mkdtemp(folder)) {
        fputs("usage: rsp_cases SEED COUNT PROGRAM rsp [OPTION...]\n", stderr);
        return 2;
    }
    glow64_strings paths = {0}, command = {0};
    for (int i = 0; i < IMAGES; i++) glow64_strings_take(&paths, glow64_format("%s/%d", folder, i));
    const char *const files[] = {paths.items[IMEM],  "--dmem",          paths.items[DMEM],
                                 "--dmem-out",       paths.items[DMEM], "--rdram",
                                 paths.items[RDRAM], "--rdram-out",     paths.items[RDRAM]};
    for (int i = FIRST_WORD; i < argc; i++) {
        glow64_strings_add(&command, argv[i]);
        for (size_t k = 0; i == FIRST_WORD + 1 && k < sizeof files / sizeof *files; k++)
            glow64_strings_add(&command, files[k]);
    }
    glow64_error error;
    bool ran = true;
    for (uint32_t index = 0, count = strtoul(argv[2], NULL, 0); index < count && ran; index++) {
        rsp_case each;
        make_case(&each, strtoull(argv[1], NULL, 0), index);
        ran = run_case(&each, index, command.items, paths.items, &error);
    }
    if (!ran) fprintf(stderr, "rsp_cases: %s\n", error.message);
    for (int i = 0; i < IMAGES; i++) unlink(paths.items[i]);
    rmdir(folder);
    glow64_strings_free(&paths);
    glow64_strings_free(&command);
    return ran ? 0 : 2;
}
