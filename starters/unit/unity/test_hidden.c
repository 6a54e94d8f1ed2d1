/* Students never see these tests. */
#include "passes.h"
#include "unity.h"

void test_just_a_pass(void) {
    int marks[] = {50};
    TEST_ASSERT_EQUAL_INT(1, count_passes(marks, 1));
}

void test_just_a_fail(void) {
    int marks[] = {49, 100};
    TEST_ASSERT_EQUAL_INT(1, count_passes(marks, 2));
}
