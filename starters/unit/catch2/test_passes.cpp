// Students get these tests in their kit.
#include <catch2/catch.hpp> // in Catch2 version 3, <catch2/catch_test_macros.hpp>

#include "passes.h"

TEST_CASE("example") {
    REQUIRE(count_passes({72, 35, 90}) == 2);
}

TEST_CASE("no marks") {
    REQUIRE(count_passes({}) == 0);
}
