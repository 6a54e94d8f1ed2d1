/* The `main` of a C or C++ program whose functions are called. Its argument is the number of the
 * call to make.
 *
 * It is compiled apart from the student's code, with the suite's flags. It calls no function of
 * <string.h>, since writing those is a common exercise. */
#pragma GCC system_header
#include <stdio.h>
#include <stdlib.h>

#include "markwell-reply.h"

static FILE *reply;
static const volatile void *volatile kept;

void markwell_keep(const volatile void *pointer) { kept = pointer; }

void markwell_tag(char tag) {
    fputc(tag, reply);
    if (tag == 'S' || tag == '.') fflush(reply);
}

static void number(char tag, int is_negative, unsigned long long size) {
    char digits[24];
    int count = 0;
    fputc(tag, reply);
    if (is_negative) fputc('-', reply);
    do digits[count++] = (char)('0' + size % 10); while (size /= 10);
    while (count) fputc(digits[--count], reply);
    fputc(';', reply);
}

void markwell_unsigned(unsigned long long value) { number('i', 0, value); }

void markwell_signed(long long value) {
    number('i', value < 0, value < 0 ? 0 - (unsigned long long)value : (unsigned long long)value);
}

void markwell_double(double value) {
    union { double real; unsigned long long bits; } both;
    both.real = value;
    number('d', 0, both.bits);
}

void markwell_float(float value) {
    union { float real; unsigned bits; } both;
    both.real = value;
    number('f', 0, both.bits);
}

void markwell_char(char value) { number('c', value < 0, value < 0 ? -value : value); }

void markwell_bytes(char tag, const char *start, markwell_size length) {
    number(tag, 0, length);
    if (length) fwrite(start, 1, length, reply);
}

void markwell_text(char tag, const char *start, markwell_size most) {
    const volatile char *text = start;
    markwell_size length = 0;
    while (length < most && text[length]) length++;
    markwell_bytes(tag, start, length);
}

void markwell_other(const char *description) { markwell_text('o', description, (markwell_size)-1); }

void markwell_string(const char *start) {
    if (!kept) kept = start;
    if (start) markwell_text('s', start, (markwell_size)-1); else markwell_tag('N');
}

void markwell_pointer(const volatile void *pointer) {
    if (!kept) kept = pointer;
    if (pointer) markwell_other("a pointer"); else markwell_tag('N');
}

#include "markwell-result.h"

int main(int count, char **arguments) {
    const char *path = getenv("MARKWELL_REPLY"), *digit;
    markwell_size call = 0;
    if (count < 2 || !path || !(reply = fopen(path, "ab"))) {
        perror("the reply channel can't be opened");
        return 1;
    }
    for (digit = arguments[1]; *digit; digit++) call = call * 10 + (markwell_size)(*digit - '0');
    markwell_tag('S');
    run(call);
    return 0;
}
