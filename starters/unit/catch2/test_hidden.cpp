// Students never see these tests.
#include <catch2/catch.hpp> // in Catch2 version 3, <catch2/catch_test_macros.hpp>

#include "passes.h"

TEST_CASE("just a pass") {
    REQUIRE(count_passes({50}) == 1);
}

TEST_CASE("just a fail") {
    REQUIRE(count_passes({49, 100}) == 1);
}
