// Students get these tests in their kit.
#include <gtest/gtest.h>

#include "passes.h"

TEST(Examples, Example) {
    EXPECT_EQ(count_passes({72, 35, 90}), 2);
}

TEST(Examples, NoMarks) {
    EXPECT_EQ(count_passes({}), 0);
}
