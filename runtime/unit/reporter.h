/* Writes the events of a test run to the reply channel. src/frameworks/log.rs describes them. */

#include <stdio.h>
#include <stdlib.h>

#define MARKWELL_MAX_CHARACTERS 4000

/* The stream is unbuffered, so that a crash loses nothing and a forked child repeats nothing. */
static FILE *markwell_reply(void) {
    static FILE *reply;
    if (!reply) {
        reply = fopen(getenv("MARKWELL_REPLY"), "ab");
        if (!reply) {
            abort();
        }
        setvbuf(reply, NULL, _IONBF, 0);
    }
    return reply;
}

/* Writes `before`, and then `text` as a JSON string. */
static void markwell_write(const char *before, const char *text) {
    static char json[6 * MARKWELL_MAX_CHARACTERS + 1];
    char *end = json;
    int at;
    for (at = 0; text && text[at] && at < MARKWELL_MAX_CHARACTERS; at++) {
        unsigned char c = (unsigned char)text[at];
        if (c < ' ' || c == '"' || c == '\\') {
            end += snprintf(end, 7, "\\u%04x", c);
        } else {
            *end++ = (char)c;
        }
    }
    *end = 0;
    fprintf(markwell_reply(), "%s\"%s\"", before, json);
}

static void markwell_start(const char *name, int line) {
    markwell_write("{\"start\":{\"id\":", name);
    markwell_write(",\"name\":", name);
    fprintf(markwell_reply(), ",\"line\":%d}}\n", line);
}

static void markwell_end(const char *status, const char *message, const char *file, int line,
                         int went_on) {
    markwell_write("{\"end\":{\"status\":", status);
    fputs(went_on ? ",\"went_on\":true" : "", markwell_reply());
    markwell_write(",\"problem\":{\"message\":", message);
    markwell_write(",\"frames\":[[", file);
    fprintf(markwell_reply(), ",%d]]}}}\n", line < 0 ? 0 : line);
}
