#pragma once
#include <cstdio>
#include <stdexcept>
#include <string>

enum class Colour { red, green };

struct Empty : std::out_of_range {
    Empty() : std::out_of_range("empty") {}
};

class Box {
    std::string text;

public:
    explicit Box(const std::string &text) : text(text + std::string(40, ' ')) { this->text = text; }
    const std::string &label() const { return text; }
};

template <class T> T same(T value) { return value; }
template <class T> int fail_with(T value) { throw value; }
inline int fail() { throw Empty(); }
inline const char *max(int, int) { return "mine"; }
static void greet() { std::puts("Hello"); }
inline void clear(int *items) { items[0] = 0; }
inline int *squares(int &count) { count = 3; return new int[3]{0, 1, 4}; }
