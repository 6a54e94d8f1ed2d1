// Sends the value of a C++ expression of any type.
//
// Types are recognised by their members. Standard headers would take most of the compile time, and
// their names could clash with those of a program that has `using namespace std`.
#pragma GCC system_header
#include "markwell-reply.h"

namespace markwell {

// Of the overloads of `put` that accept a type, the one with the highest rank is used.
template <int N> struct rank : rank<N - 1> {};
template <> struct rank<0> {};
template <bool> struct only_if {};
template <> struct only_if<true> { typedef void type; };
template <class T> struct is_enum { static const bool value = __is_enum(T); };
// Lets `get<0>(tuple)` be parsed, and found by the type of its argument.
template <markwell_size> void get(rank<0>);

template <class T> void send(const T &value) { put(value, rank<12>()); }

template <class T> void send_all(char tag, T &items) {
    markwell_tag(tag);
    for (auto &&item : items) markwell::send(item);
    markwell_tag(']');
}

// These take pointers, so that no value is converted.
inline void exact(const bool *value) { markwell_tag(*value ? 'T' : 'F'); }
inline void exact(const char *value) { markwell_char(*value); }
inline void exact(const signed char *value) { markwell_signed(*value); }
inline void exact(const short *value) { markwell_signed(*value); }
inline void exact(const int *value) { markwell_signed(*value); }
inline void exact(const long *value) { markwell_signed(*value); }
inline void exact(const long long *value) { markwell_signed(*value); }
inline void exact(const unsigned char *value) { markwell_unsigned(*value); }
inline void exact(const unsigned short *value) { markwell_unsigned(*value); }
inline void exact(const unsigned *value) { markwell_unsigned(*value); }
inline void exact(const unsigned long *value) { markwell_unsigned(*value); }
inline void exact(const unsigned long long *value) { markwell_unsigned(*value); }
inline void exact(const float *value) { markwell_float(*value); }
inline void exact(const double *value) { markwell_double(*value); }
inline void exact(const long double *value) { markwell_double(double(*value)); }
inline void exact(const char *const *value) { markwell_string(*value); }
inline void exact(const decltype(nullptr) *) { markwell_tag('N'); }

// What `ARRAY` makes. The length is read after the call that gives the pointer, which may set it.
struct array {
    template <class T, class N> array(const T *start, const N &length)
        : start(start), length((long long)length), send_item(send_at<T>) {}
    template <class T> static void send_at(const void *start, long long index) {
        markwell::send(static_cast<const T *>(start)[index]);
    }
    const void *start;
    long long length;
    void (*send_item)(const void *, long long);
};

inline void exact(const array *items) {
    markwell_keep(items->start);
    if (items->length < 0) return markwell_other("an array with an impossible length");
    if (!items->start && items->length > 0) return markwell_tag('N');
    markwell_tag('[');
    for (long long index = 0; index < items->length; ++index) items->send_item(items->start, index);
    markwell_tag(']');
}

template <markwell_size N> void put(const char (&text)[N], rank<12>) { markwell_text('s', text, N); }

template <class T, markwell_size N> void put(const T (&items)[N], rank<11>) {
    markwell::send_all('[', items);
}

template <class T> auto put(const T &value, rank<10>) -> decltype(markwell::exact(&value)) {
    markwell::exact(&value);
}

template <class T> typename only_if<is_enum<T>::value>::type put(const T &value, rank<9>) {
    markwell_signed((long long)value);
}

template <class T> auto put(const T &text, rank<8>)
    -> decltype(text.substr(0), markwell_bytes('s', text.data(), text.size())) {
    markwell_bytes('s', text.data(), text.size());
}

// A multimap has no `at`, and its repeated keys would be lost in a dictionary.
template <class T> auto put(const T &map, rank<7>)
    -> decltype(void(sizeof(typename T::mapped_type)), void(map.at(map.begin()->first))) {
    markwell_tag('{');
    for (const auto &entry : map) {
        markwell::send(entry.first);
        markwell::send(entry.second);
    }
    markwell_tag(']');
}

// Only a set without duplicates reports whether `insert` added a member.
template <class T> auto put(const T &set, rank<6>)
    -> decltype(void(const_cast<T &>(set).insert(*set.begin()).second), void(set.count(*set.begin()))) {
    markwell::send_all('<', set);
}

template <class T> auto put(const T &optional, rank<5>)
    -> decltype(void(optional.has_value()), void(*optional)) {
    if (optional.has_value()) markwell::send(*optional); else markwell_tag('N');
}

template <class T> auto put(const T &items, rank<4>) -> decltype(void(items.begin() != items.end())) {
    markwell::send_all('[', items);
}

template <markwell_size At, markwell_size Count> struct members {
    template <class T> static void of(const T &tuple) {
        markwell::send(get<At>(tuple));
        members<At + 1, Count>::of(tuple);
    }
};
template <markwell_size Count> struct members<Count, Count> {
    template <class T> static void of(const T &) {}
};

// A variant also has `get`, but only for one member.
template <class T> auto put(const T &variant, rank<3>)
    -> decltype(void(variant.valueless_by_exception())) {
    markwell_other("a variant");
}

template <template <class...> class T, class... Members>
auto put(const T<Members...> &tuple, rank<2>) -> decltype(void(get<0>(tuple))) {
    markwell_tag('(');
    members<0, sizeof...(Members)>::of(tuple);
    markwell_tag(']');
}

template <class T> void put(T *const &pointer, rank<1>) {
    markwell_pointer((const volatile void *)pointer);
}

template <class T> auto put(const T &owner, rank<1>)
    -> decltype(void(sizeof(typename T::element_type)), markwell_pointer(owner.get())) {
    markwell_pointer(owner.get());
}

// An item of a `vector<bool>`.
template <class T> auto put(const T &bit, rank<1>)
    -> decltype(void(const_cast<T &>(bit).flip()), void(bit.operator bool())) {
    markwell_tag(bit ? 'T' : 'F');
}

template <class T> void put(const T &, rank<0>) { markwell_other("an object"); }

// The built-in comma operator applies only if the call is void. This one runs while the call's
// temporaries, to which its value may refer, still exist.
struct nothing {};
struct sent {};

template <class T> sent operator,(const T &value, nothing) {
    markwell_tag('R');
    markwell::send(value);
    return sent();
}

inline void finish(sent) { markwell_tag('.'); }

inline void finish(nothing) {
    markwell_tag('R');
    markwell_tag('V');
    markwell_tag('.');
}

}  // namespace markwell

#define MARKWELL_ARRAY(...) (::markwell::array{__VA_ARGS__})
#define MARKWELL_RETURN(x) ::markwell::finish((x, ::markwell::nothing()))
