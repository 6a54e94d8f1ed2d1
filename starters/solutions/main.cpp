// Prints how many of the marks on one line are passes.
#include <iostream>

int main() {
    int passes = 0;
    for (int mark; std::cin >> mark;) {
        if (mark >= 50) {
            passes++;
        }
    }
    std::cout << passes << '\n';
}
