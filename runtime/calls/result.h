/* The part of main.h for C: it sends a value that values.h has described. */
#pragma GCC system_header

static void put(const char *at, const markwell_size *sizes, int rank, enum markwell_kind kind);

static void put_items(const char *at, const markwell_size *sizes, int rank, enum markwell_kind kind) {
    markwell_size offset;
    markwell_tag('[');
    for (offset = 0; offset < sizes[0]; offset += sizes[1]) put(at + offset, sizes + 1, rank - 1, kind);
    markwell_tag(']');
}

static void put_view(const struct markwell_view *view) {
    if (view->rank < 0) markwell_other("an array with an impossible length");
    else if (!view->start && view->sizes[0]) markwell_tag('N');
    else put_items((const char *)view->start, view->sizes, view->rank, view->kind);
}

#define AS(type) (*(type const *)(const void *)at)

static void put_scalar(const char *at, markwell_size size, enum markwell_kind kind) {
    switch (kind) {
    case markwell_is_void: markwell_tag('V'); break;
    case markwell_is_bool: markwell_tag(*at ? 'T' : 'F'); break;
    case markwell_is_char: markwell_char(*at); break;
    case markwell_is_signed:
        markwell_signed(size == 1 ? AS(signed char) : size == sizeof(short) ? AS(short)
                        : size == sizeof(int) ? AS(int) : AS(long long));
        break;
    case markwell_is_unsigned:
        markwell_unsigned(size == 1 ? AS(unsigned char) : size == sizeof(short) ? AS(unsigned short)
                          : size == sizeof(int) ? AS(unsigned) : AS(unsigned long long));
        break;
    case markwell_is_real:
        if (size == sizeof(float)) markwell_float(AS(float));
        else markwell_double(size == sizeof(double) ? AS(double) : (double)AS(long double));
        break;
    case markwell_is_string: markwell_string(AS(char *)); break;
    case markwell_is_pointer: markwell_pointer(AS(void *)); break;
    case markwell_is_view: put_view(&AS(struct markwell_view)); break;
    default: markwell_other("a struct, or another type that is not plain data");
    }
}

static void put(const char *at, const markwell_size *sizes, int rank, enum markwell_kind kind) {
    if (rank == 0) put_scalar(at, sizes[0], kind);
    else if (rank == 1 && kind == markwell_is_char) markwell_text('s', at, sizes[0]);
    else put_items(at, sizes, rank, kind);
}

static struct markwell_view array_of(markwell_size size, struct markwell_view item) {
    int level;
    for (level = 3; level > 0; level--) item.sizes[level] = item.sizes[level - 1];
    item.sizes[0] = size;
    item.rank++;
    return item;
}

struct markwell_view markwell_array(long long length, struct markwell_view item) {
    /* A length that overflows must not wrap around to the right one. */
    int is_valid = length >= 0 && (unsigned long long)length <= (markwell_size)-1 / (item.sizes[0] + 1);
    item = array_of((markwell_size)length * item.sizes[0], item);
    item.start = kept;
    if (!is_valid) item.rank = -1;
    return item;
}

void markwell_return(const volatile void *start, markwell_size array_size, int is_array,
                     struct markwell_view item) {
    if (is_array) item = array_of(array_size, item);
    markwell_tag('R');
    put((const char *)start, item.sizes, item.rank, item.kind);
    markwell_tag('.');
    exit(0);
}

static void run(markwell_size call) { markwell_run(call); }
