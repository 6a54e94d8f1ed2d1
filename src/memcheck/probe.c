/* Leaks 8 blocks of 3 bytes on line 7. One may stay visible in a register or on the stack. */
#include <stdlib.h>

int main(void) {
    int block;
    for (block = 0; block < 8; block++) {
        void *volatile lost = malloc(3);
        lost = 0;
    }
    return 0;
}
