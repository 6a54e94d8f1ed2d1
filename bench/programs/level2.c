/* Bingo's level 2, for the benchmark: every number that three dice can make. */
#include <stdio.h>

#define MOST 216

static int combine(int left, int right, int *results) {
    int count = 0;
    results[count++] = left + right;
    results[count++] = left - right;
    results[count++] = left * right;
    if (right != 0 && left % right == 0) results[count++] = left / right;
    return count;
}

int main(void) {
    int dice[3], inner[4], outer[8], made[MOST + 1] = {0};
    if (scanf("%d %d %d", &dice[0], &dice[1], &dice[2]) != 3) return 1;
    for (int a = 0; a < 3; a++) {
        for (int b = 0; b < 3; b++) {
            if (a == b) continue;
            int third = dice[3 - a - b];
            for (int i = combine(dice[a], dice[b], inner); i-- > 0;) {
                int count = combine(inner[i], third, outer);
                count += combine(third, inner[i], outer + count);
                while (count-- > 0)
                    if (outer[count] > 0) made[outer[count]] = 1;
            }
        }
    }
    for (int number = 1; number <= MOST; number++)
        if (made[number]) printf("%d ", number);
    return 0;
}
