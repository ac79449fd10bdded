// vi_cases SEED COUNT > FILE.rdp
#include "generator.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: vi_cases SEED COUNT > FILE.rdp\n", stderr);
        return 2;
    }
    write_vi_cases(stdout, strtoull(argv[1], NULL, 0), strtoul(argv[2], NULL, 0));
    return fflush(stdout) ? 2 : 0;
}
