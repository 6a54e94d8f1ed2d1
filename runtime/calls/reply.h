/* What the calls of a C or C++ program share with main.h. The reply's format is described in
 * src/kinds/call/compiled/reply.rs.
 *
 * This comes before the student's code, so it includes no header: a program may define a
 * function with the name of one that it does not include. */
#pragma GCC system_header

typedef __SIZE_TYPE__ markwell_size;

void markwell_run(markwell_size number);
void markwell_tag(char tag);
void markwell_signed(long long value);
void markwell_unsigned(unsigned long long value);
void markwell_double(double value);
void markwell_float(float value);
void markwell_char(char value);
void markwell_bytes(char tag, const char *start, markwell_size length);
/* Stops at a NUL, or after `most` bytes. */
void markwell_text(char tag, const char *start, markwell_size most);
void markwell_string(const char *start);
void markwell_other(const char *description);
void markwell_pointer(const volatile void *pointer);
/* Keeps what a call returned reachable, so that a leak checker does not blame the function. */
void markwell_keep(const volatile void *pointer);

#ifndef __cplusplus
enum markwell_kind {
    markwell_is_void,
    markwell_is_bool,
    markwell_is_char,
    markwell_is_signed,
    markwell_is_unsigned,
    markwell_is_real,
    markwell_is_string,
    markwell_is_pointer,
    markwell_is_view,
    markwell_is_other
};

/* A value in memory. `sizes` has its size, then that of an item for each of `rank` dimensions. */
struct markwell_view {
    const volatile void *start;
    markwell_size sizes[4];
    int rank;
    enum markwell_kind kind;
};

struct markwell_view markwell_array(long long length, struct markwell_view item);
/* Replies and exits, while the variables of the case are still in scope. */
void markwell_return(const volatile void *start, markwell_size array_size, int is_array,
                     struct markwell_view item);
#endif
