// Students never see these tests.
#include <gtest/gtest.h>

#include "passes.h"

TEST(Boundaries, JustAPass) {
    EXPECT_EQ(count_passes({50}), 1);
}

TEST(Boundaries, JustAFail) {
    EXPECT_EQ(count_passes({49, 100}), 1);
}
