#include <vector>

// Returns how many of the marks are 50 or more.
int count_passes(const std::vector<int>& marks) {
    int passes = 0;
    for (int mark : marks) {
        if (mark >= 50) {
            passes++;
        }
    }
    return passes;
}
