/* Prints how many of the marks on one line are passes. */
#include <stdio.h>

int main(void) {
    int mark;
    int passes = 0;
    while (scanf("%d", &mark) == 1) {
        if (mark >= 50) {
            passes++;
        }
    }
    printf("%d\n", passes);
    return 0;
}
