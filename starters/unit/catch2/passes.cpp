// Counts exam passes.
#include "passes.h"

int count_passes(const std::vector<int>& marks) {
    int passes = 0;
    for (int mark : marks) {
        if (mark >= 50) {
            passes++;
        }
    }
    return passes;
}
