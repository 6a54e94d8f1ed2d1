#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define SQUARE(x) ((x) * (x))
#define value 3
#define size 4

enum colour { RED, GREEN };
struct point { int x, y; };
struct node { struct node *next; };

/* These are also in headers that the file does not include. */
static int strlen_of(const char *text) { return *text ? 1 + strlen_of(text + 1) : 0; }
int link(int a) { return a; }

long long smallest(void) { return LLONG_MIN; }
unsigned long long largest(void) { return ULLONG_MAX; }
static float tenth(void) { return 0.1f; }
char initial(const char *name) { return name[0]; }
int has_bit(int bits, int bit) { return bits & bit; }
struct node *find(struct node *list) { return list; }
struct point origin(void) { struct point p = {1, 2}; return p; }
void greet(const char *name) { printf("Hello, %s\n", name); }
int read_number(void) { int n; return scanf("%d", &n) == 1 ? n : -1; }
int apply(int (*f)(int), int x) { return f(x); }
const char *first_word(const char *words[]) { return words[0]; }
void shout(char *text) { for (; *text; text++) *text -= 32; }
int counter(void) { static int calls; return ++calls; }

char *copy(const char *text) {
    char *copied = text ? malloc(strlen_of(text) + 1) : NULL;
    if (copied) sprintf(copied, "%s", text);
    return copied;
}

int *reverse(int *items, int count) {
    for (int i = 0; i < count / 2; i++) {
        int first = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = first;
    }
    return items;
}

double *halves(size_t count, size_t *length) {
    double *all = count ? malloc(count * sizeof *all) : NULL;
    for (size_t i = 0; i < count; i++) all[i] = i / 2.0;
    *length = count;
    return all;
}

int main(void) {
    printf("%d\n", read_number());
}
