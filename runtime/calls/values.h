/* Describes the value of a C expression of any type. The expression is evaluated once.
 *
 * These macros are expanded after the student's code, so they use only prefixed names. */
#pragma GCC system_header
#include "markwell-reply.h"

struct markwell_nothing { char markwell_unused; };
static const struct markwell_nothing markwell_no_value = {0};

static __inline__ struct markwell_view markwell_describe(markwell_size outer, markwell_size middle,
                                                         markwell_size inner, int rank, int kind) {
    struct markwell_view view = {0, {0, 0, 0, 0}, 0, markwell_is_other};
    view.sizes[0] = outer;
    view.sizes[1] = middle;
    view.sizes[2] = inner;
    view.rank = rank;
    view.kind = (enum markwell_kind)kind;
    return view;
}

#define MARKWELL_SAME(a, b) __builtin_types_compatible_p(__typeof__(a), __typeof__(b))
/* The comma operator turns an array into a pointer, and changes no other type. */
#define MARKWELL_IS_ARRAY(x) (!MARKWELL_SAME(x, ((void)0, x)))
#define MARKWELL_INNER(p) __typeof__(&*__builtin_choose_expr(MARKWELL_IS_ARRAY(*p), *p, p))
#define MARKWELL_VALUE(x) __builtin_choose_expr(MARKWELL_SAME(x, void), (x, markwell_no_value), x)

#define MARKWELL_KIND(x) _Generic(x, \
    struct markwell_nothing: markwell_is_void, \
    struct markwell_view: markwell_is_view, \
    _Bool: markwell_is_bool, \
    char: markwell_is_char, \
    signed char: markwell_is_signed, short: markwell_is_signed, signed: markwell_is_signed, \
    long: markwell_is_signed, long long: markwell_is_signed, \
    unsigned char: markwell_is_unsigned, unsigned short: markwell_is_unsigned, \
    unsigned: markwell_is_unsigned, unsigned long: markwell_is_unsigned, \
    unsigned long long: markwell_is_unsigned, \
    float: markwell_is_real, double: markwell_is_real, long double: markwell_is_real, \
    char *: markwell_is_string, const char *: markwell_is_string, \
    default: __builtin_classify_type(x) == __builtin_classify_type((void *)0) \
        && !MARKWELL_IS_ARRAY(x) ? markwell_is_pointer : markwell_is_other)

/* Describes what `pointer` points to, without evaluating it. */
#define MARKWELL_ITEM(pointer) __extension__({ \
    __typeof__(&*(pointer)) markwell_outer = 0; \
    MARKWELL_INNER(markwell_outer) markwell_middle = 0; \
    MARKWELL_INNER(markwell_middle) markwell_inner = 0; \
    markwell_describe(sizeof *markwell_outer, sizeof *markwell_middle, sizeof *markwell_inner, \
                      MARKWELL_IS_ARRAY(*markwell_outer) + MARKWELL_IS_ARRAY(*markwell_middle), \
                      MARKWELL_KIND(*markwell_inner)); \
})

/* The pointer is evaluated first, since that call may set the length. It is outside any block,
 * which would end the life of a compound literal among its arguments. */
#define MARKWELL_ARRAY(pointer, length) \
    (markwell_keep(pointer), markwell_array((long long)(length), MARKWELL_ITEM(pointer)))

#define MARKWELL_RETURN(x) __extension__({ \
    enum { markwell_whole = MARKWELL_IS_ARRAY(MARKWELL_VALUE(x)) }; \
    __auto_type markwell_value = MARKWELL_VALUE(x); \
    __auto_type markwell_start = \
        __builtin_choose_expr(markwell_whole, markwell_value, &markwell_value); \
    markwell_return(markwell_start, sizeof(__builtin_choose_expr(markwell_whole, x, 0)), \
                    markwell_whole, MARKWELL_ITEM(markwell_start)); \
})
