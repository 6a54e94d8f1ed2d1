/* Students get these tests in their kit. */
#include "passes.h"
#include "unity.h"

void test_example(void) {
    int marks[] = {72, 35, 90};
    TEST_ASSERT_EQUAL_INT(2, count_passes(marks, 3));
}

void test_no_marks(void) {
    int marks[] = {80};
    TEST_ASSERT_EQUAL_INT(0, count_passes(marks, 0));
}
