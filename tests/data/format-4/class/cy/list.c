#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int count, at, *list;
    if (scanf("%d", &count) != 1) return 1;

    list = malloc(count * sizeof *list);
    for (at = 0; at < count; at++) list[at] = count - at;
    for (at = 0; at < count / 2; at++) printf("%d ", list[at]);
    puts("");
    free(list);
    return 0;
}
