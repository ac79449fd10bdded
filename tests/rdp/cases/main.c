// rdp_cases words|bytes SEED COUNT > FILE.rdp
#include "generator.h"

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 4 || (strcmp(argv[1], "words") != 0 && strcmp(argv[1], "bytes") != 0)) {
        fputs("usage: rdp_cases words|bytes SEED COUNT > FILE.rdp\n", stderr);
        return 2;
    }
    case_family family = strcmp(argv[1], "words") == 0 ? CASES_OF_WORDS : CASES_OF_BYTES;
    write_cases(stdout, family, strtoull(argv[2], NULL, 0), strtoul(argv[3], NULL, 0));
    return fflush(stdout) ? 2 : 0;
}
