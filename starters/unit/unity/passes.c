/* Counts exam passes. */
#include "passes.h"

int count_passes(const int marks[], int count) {
    int passes = 0;
    for (int i = 0; i < count; i++) {
        if (marks[i] >= 50) {
            passes++;
        }
    }
    return passes;
}
