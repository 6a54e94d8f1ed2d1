// Summarises a list of marks, for the benchmark.
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <map>
#include <vector>

int main() {
    std::vector<int> marks;
    std::map<int, int> bands;
    double total_STUDENT = 0;
    int passes = 0;
    for (int mark; std::cin >> mark;) {
        marks.push_back(mark);
        bands[mark / 25]++;
        total_STUDENT += mark;
        if (mark >= 50) passes++;
    }
    std::cout << "passes " << passes << "\n";
    std::cout << "best " << *std::max_element(marks.begin(), marks.end()) << "\n";
    std::cout << "mean " << std::fixed << std::setprecision(2) << total_STUDENT / marks.size() << "\n";
    std::cout << "bands " << bands.size() << "\n";
}
