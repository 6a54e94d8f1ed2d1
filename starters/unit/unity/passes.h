#ifndef PASSES_H
#define PASSES_H

/* Returns how many of the first `count` marks are 50 or more. */
int count_passes(const int marks[], int count);

#endif
