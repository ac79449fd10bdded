#include "cli/options/options.h"

#include "io/text.h"

#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_OPTIONS = 64, FIRST_LONG_CODE = 256, MAX_THREADS = 64 };

exit_status cli_fail(const char *format, ...) {
    fflush(stdout);
    fputs("glow64: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return STATUS_ERROR;
}

bool cli_may_replace(const char *path, const char *suffix, glow64_error *error) {
    if (glow64_ends_with(path, suffix)) return true;
    struct stat status;
    if (!stat(path, &status) && S_ISREG(status.st_mode) && status.st_size)
        return glow64_fail(error, "%s exists and is not a %s file, so it is left as it is", path, suffix);
    return !glow64_suffix(path) ||
           glow64_fail(error, "%s: cannot write a %s file; end the name in %s", path, glow64_suffix(path), suffix);
}

bool cli_may_be_folder(const char *path, glow64_error *error) {
    struct stat status;
    if (!glow64_suffix(path) || (!stat(path, &status) && S_ISDIR(status.st_mode))) return true;
    return glow64_fail(
        error, "each frame becomes a PNG, so -o names a folder, not a %s file; if %s is meant as one, end it with /",
        glow64_suffix(path), path);
}

bool cli_numbers(const char *text, const char *separators, uint32_t *numbers) {
    do {
        uint64_t number;
        text = glow64_scan_number(text, UINT32_MAX, &number);
        if (!text || *text++ != *separators) return false;
        *numbers++ = (uint32_t)number;
    } while (*separators++);
    return true;
}

static bool read_between(const char *text, uint32_t least, uint32_t most, uint32_t *to, glow64_error *error) {
    return (cli_numbers(text, "", to) && *to >= least && *to <= most) ||
           glow64_fail(error, "expected a number from %u to %u", least, most);
}

bool cli_u32(const char *text, void *to, glow64_error *error) { return read_between(text, 0, UINT32_MAX, to, error); }
bool cli_count(const char *text, void *to, glow64_error *error) { return read_between(text, 1, UINT32_MAX, to, error); }

bool cli_threads(const char *text, void *to, glow64_error *error) {
    return read_between(text, 0, MAX_THREADS, to, error);
}

bool cli_u64(const char *text, void *to, glow64_error *error) {
    const char *end = glow64_scan_number(text, UINT64_MAX, to);
    return (end && !*end) || glow64_fail(error, "expected a whole number");
}

bool cli_real(const char *text, void *to, glow64_error *error) {
    char *end;
    double value = *(double *)to = strtod(text, &end);
    return (!*end && isfinite(value) && value > 0) || glow64_fail(error, "expected a number above 0, such as 16.7");
}

bool cli_flag(const char *text, void *to, glow64_error *error) {
    (void)text, (void)error;
    return *(bool *)to = true;
}

bool cli_text(const char *text, void *to, glow64_error *error) {
    *(const char **)to = text;
    return *text || glow64_fail(error, "expected a value");
}

bool cli_strings(const char *text, void *to, glow64_error *error) {
    glow64_strings_add(to, text);
    return *text || glow64_fail(error, "expected a value");
}

static _Noreturn void print_help(const char *command, const cli_syntax *syntax) {
    printf("Usage: glow64 %s %s\n\n%s\n\nOptions:\n", command, syntax->usage, syntax->about);
    for (const cli_option *option = syntax->options; option->name; option++) {
        int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        column += printf("--%s %s", option->name, option->value ? option->value : "");
        printf("%*s %s\n", column < 28 ? 28 - column : 0, "", option->help);
    }
    printf("%-28s print this\n", "  -h, --help");
    exit(fflush(stdout) ? STATUS_ERROR : STATUS_OK);
}

static _Noreturn void print_usage(const char *command, const cli_syntax *syntax) {
    fprintf(stderr, "Usage: glow64 %s %s\nSee glow64 %s --help.\n", command, syntax->usage, command);
    exit(STATUS_ERROR);
}

cli_operands cli_parse(const cli_syntax *syntax, int argc, char **argv) {
    struct option names[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    char letters[2 * MAX_OPTIONS + 3] = ":h", *letter = letters + 2;
    for (int i = 0; i < MAX_OPTIONS && syntax->options[i].name; i++) {
        const cli_option *option = &syntax->options[i];
        names[i + 1] = (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                                       option->letter ? option->letter : FIRST_LONG_CODE + i};
        if (option->letter) *letter++ = option->letter;
        if (option->letter && option->value) *letter++ = ':';
    }

    const char *command = argv[0];
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        if (code == 'h') print_help(command, syntax);
        const cli_option *option = syntax->options;
        while (option->name && names[option - syntax->options + 1].val != code) option++;
        glow64_error error;
        if (option->name && option->read(optarg, option->to, &error)) continue;
        if (option->name) exit(cli_fail("--%s '%s': %s", option->name, optarg, error.message));
        if (code == ':') {
            cli_fail("%s needs a value", argv[optind - 1]);
        } else if (optopt > 0 && optopt < FIRST_LONG_CODE) {
            cli_fail("%s has no option -%c", command, optopt);
        } else {
            cli_fail("%s has no option %s", command, argv[optind - 1]);
        }
        print_usage(command, syntax);
    }

    cli_operands operands = {argv + optind, argc - optind};
    if (operands.count >= syntax->min_operands && operands.count <= syntax->max_operands) return operands;
    if (operands.count < syntax->min_operands) {
        cli_fail("%s needs more arguments", command);
    } else {
        cli_fail("%s did not expect '%s'", command, operands.words[syntax->max_operands]);
    }
    print_usage(command, syntax);
}
