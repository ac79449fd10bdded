#include <libdragon.h>

int main(void) {
    debugf("a long has %d bytes\n", (int)sizeof(long));
    return 0;
}
