/* Compiles the course's own Unity, which MARKWELL_UNITY names, so that it reports each test. */

#include <string.h>

#include "reporter.h"

static char markwell_printed[MARKWELL_MAX_CHARACTERS + 1];
static size_t markwell_length;

static void markwell_print(int c) {
    if (c && markwell_length < MARKWELL_MAX_CHARACTERS) {
        markwell_printed[markwell_length++] = (char)c;
    }
}

#undef UNITY_OUTPUT_CHAR
#define UNITY_OUTPUT_CHAR(c) markwell_print(c)
#define UnityDefaultTestRun markwell_run_test
#include MARKWELL_UNITY
#undef UnityDefaultTestRun

/* Whether the file of selected tests names this one. Without that file, all are selected. */
static int markwell_selects(const char *name) {
    static char names[1 << 18] = "\n";
    static int is_read, has_file;
    const char *found;
    if (!is_read) {
        FILE *file = fopen(".markwell/selected", "rb");
        is_read = 1;
        has_file = file && fread(names + 1, 1, sizeof names - 2, file) > 0;
        if (file) {
            fclose(file);
        }
    }
    for (found = strstr(names, name); found; found = strstr(found + 1, name)) {
        if (found[-1] == '\n' && found[strlen(name)] == '\n') {
            return 1;
        }
    }
    return !has_file;
}

void UnityDefaultTestRun(UnityTestFunction test, const char *name, const int line) {
    unsigned long failures = Unity.TestFailures, ignores = Unity.TestIgnores;
    if (!markwell_selects(name)) {
        return;
    }
    markwell_length = 0;
    markwell_start(name, 0);
    markwell_run_test(test, name, line);
    markwell_printed[markwell_length] = 0;
    if (Unity.TestFailures != failures) {
        markwell_end("failed", markwell_printed, "", 0, 0);
    } else {
        markwell_end(Unity.TestIgnores != ignores ? "skipped" : "passed", "", "", 0, 0);
    }
}
