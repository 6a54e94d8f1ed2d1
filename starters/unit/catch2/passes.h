#pragma once

#include <vector>

// Returns how many of the marks are 50 or more.
int count_passes(const std::vector<int>& marks);
