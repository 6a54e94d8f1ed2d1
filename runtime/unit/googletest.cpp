// Reports the tests of a GoogleTest program, whether or not it has a `main` of its own.

#include <gtest/gtest.h>

#include <string>

#include "reporter.h"

namespace {

class Listener : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo &test) override {
        // An older GoogleTest has only this name for the suite, and a newer one only the other.
#ifdef TYPED_TEST_SUITE
        std::string suite = test.test_suite_name();
#else
        std::string suite = test.test_case_name();
#endif
        markwell_start((suite + "." + test.name()).c_str(), test.line());
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        const testing::TestResult &result = *test.result();
        for (int at = 0; at < result.total_part_count(); at++) {
            const testing::TestPartResult &part = result.GetTestPartResult(at);
            if (part.failed()) {
                return markwell_end("failed", part.summary(), part.file_name(), part.line_number(),
                                    !result.HasFatalFailure());
            }
        }
        markwell_end(result.Passed() ? "passed" : "skipped", "", "", 0, 0);
    }

    void OnTestProgramEnd(const testing::UnitTest &) override {
        fputs("{\"finished\":true}\n", markwell_reply());
    }
};

const bool registered = (testing::UnitTest::GetInstance()->listeners().Append(new Listener), true);

}  // namespace

#ifdef MARKWELL_MAIN
int main(int count, char **arguments) {
    testing::InitGoogleTest(&count, arguments);
    return RUN_ALL_TESTS();
}
#endif
