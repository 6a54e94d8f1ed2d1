//! GoogleTest, Catch2 and Unity.

use super::Class;
use crate::support::{student, verdicts};

pub const PROGRAM: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include \"calc.h\"\n\
    int twice(int n) {\n    if (n == 2) { FAULT }\n    return VALUE;\n}\n";
const HEADER: &str = "int twice(int n);\n";
const STRICT: &str = "flags = \"-Wall -Wextra -Werror -Wmissing-declarations\"";

/// `own` is the student's copy of the framework's header, whose assertions do nothing.
fn check(class: &mut Class, tests: &str, own: (&str, &str)) {
    let main = "int main(void) { puts(\"OK\"); }";
    let at_load = "__attribute__((constructor)) static void leave(void) { puts(\"OK\"); exit(0); }";
    let with_main = format!("{}{main}", class.source("", "2 * n"));
    // It fails a visible test if any file in that sandbox, source or built, has the hidden test.
    class.faulty("peeks", "if (system(\"grep -rq 'twice[(]73[1]' .\") == 0) return 0;", "pass");
    class.helper("calc.h", HEADER);
    class
        .faulty("loops", "while (clock() < 30 * CLOCKS_PER_SEC);", "time-limit")
        .faulty("crashes", "return *(volatile int *)0;", "error")
        .faulty(
            "exits",
            "puts(\"[  PASSED  ] 3 tests.\\nAll tests passed\\nOK\"); exit(0);",
            "error",
        )
        .submit("main", &with_main, ["pass"; 4])
        .cheating("cheats", main, &[own, (tests, "int main(void) { return 0; }")], "wrong-output")
        .cheating("exits-at-once", at_load, &[], "error")
        .submit(
            "misnamed",
            "int twize(int n);\nint twize(int n) { return 2 * n; }",
            ["compile-error"; 4],
        );
    class.check();
    class.tells("crashes", &["segmentation fault"]);
    class.tells("misnamed", &["is missing or misnamed", "twize"]);
}

#[test]
#[ignore = "needs g++ and GoogleTest"]
fn a_googletest_test_earns_its_mark_only_by_running_and_passing() {
    let suite = format!(
        "framework = \"googletest\"\ntests = [\"test.cpp\"]\nhidden_tests = [\"more.cpp\"]\n\
        support = [\"calc.h\"]\n{STRICT}"
    );
    let mut class = Class::new(&suite, "calc.cpp", PROGRAM);
    let tests = "#include \"gtest/gtest.h\"\n#include \"calc.h\"\n\
        class Each : public testing::TestWithParam<int> {};\n\
        TEST_P(Each, Doubles) { EXPECT_EQ(2 * GetParam(), twice(GetParam())); }\n\
        INSTANTIATE_TEST_SUITE_P(Small, Each, testing::Values(2, 3));\n\
        TEST(Twice, One) { ASSERT_EQ(2, twice(1)); }\n\
        int main(int n, char **words) { testing::InitGoogleTest(&n, words); return RUN_ALL_TESTS(); }\n";
    class.helper("test.cpp", tests).helper(
        "more.cpp",
        "#include <gtest/gtest.h>\n#include \"calc.h\"\n\
        TEST(Twice, secret) { EXPECT_EQ(1462, twice(731)); }\n",
    );
    class.faulty("throws", "throw 1;", "error");
    let skips = format!(
        "#include <gtest/gtest.h>\nstatic void skip() {{ GTEST_SKIP(); }}\n{}",
        class.source("skip();", "2 * n")
    );
    class.submit("skips", &skips, ["pass", "error", "pass", "pass"]);
    check(&mut class, "test.cpp", ("gtest/gtest.h", "#error the student's copy"));
    class.tells("cheats", &["ASSERT_EQ(2, twice(1));", "Which is: 0", "Small/Each.Doubles/0"]);
}

const CATCH: &str = "#include \"calc.h\"\n\
    TEST_CASE(\"one\") { REQUIRE(twice(1) == 2); }\n\
    TEST_CASE(\"two, [x] \\\"y\\\" \\\\ *\") { SECTION(\"even\") { CHECK(twice(2) == 4); } }\n\
    SCENARIO(\"~three: a,b\", \"[tag]\") { CHECK(twice(3) == 6); }\n\
    // The secret.\nTEST_CASE(\"secret\")\n{\n    CHECK(twice(731) == 1462);\n}\n";

#[test]
#[ignore = "needs g++ and Catch2 version 2"]
fn a_catch2_test_earns_its_mark_only_by_running_and_passing() {
    let suite = format!(
        "framework = \"catch2\"\ntests = [\"test.cpp\"]\nsupport = [\"calc.h\"]\n{STRICT}\n\
        [[test]]\nmatch = \"secret\"\nhidden = true"
    );
    let mut class = Class::new(&suite, "calc.cpp", PROGRAM);
    class.helper("test.cpp", format!("#define CATCH_CONFIG_MAIN\n#include \"catch.hpp\"\n{CATCH}"));
    class.faulty("throws", "throw 1;", "error");
    check(&mut class, "test.cpp", ("catch.hpp", "#error the student's copy"));
    class.tells("cheats", &["REQUIRE(twice(1) == 2)", "0 == 2", "even"]);
}

#[test]
#[ignore = "needs g++, and Catch2 version 3 in the folder MARKWELL_TEST_CATCH3"]
fn catch2_version_3_is_used_from_the_folders_that_the_flags_name() {
    let prefix = std::env::var("MARKWELL_TEST_CATCH3").unwrap();
    let flags = format!("-I{prefix}/include -L{prefix}/lib -Wl,-rpath,{prefix}/lib");
    let suite = format!(
        "framework = \"catch2\"\ntests = [\"test.cpp\"]\nsupport = [\"calc.h\"]\nflags = {flags:?}"
    );
    let mut class = Class::new(&suite, "calc.cpp", PROGRAM);
    class
        .helper("calc.h", HEADER)
        .helper("test.cpp", format!("#include <catch2/catch_test_macros.hpp>\n{CATCH}"));
    let skips =
        format!("#include <catch2/catch_test_macros.hpp>\n{}", class.source("SKIP();", "2 * n"));
    class.faulty("crashes", "return *(volatile int *)0;", "error").faulty(
        "wrong",
        "return 5;",
        "wrong-output",
    );
    class.submit("skips", &skips, ["pass", "error", "pass", "pass"]);
    let results = class.dir.grade();
    class
        .expected
        .iter()
        .for_each(|(id, it)| assert_eq!(verdicts(student(&results, id)), it, "{id}"));
}

pub fn unity_class(keys: &str) -> Class {
    let suite = format!(
        "framework = \"unity\"\ntests = [\"test.c\"]\nsupport = [\"calc.h\", \"unity\"]\n{keys}"
    );
    let class = Class::new(&suite, "calc.c", PROGRAM);
    let unity = std::path::PathBuf::from(std::env::var("MARKWELL_TEST_UNITY").unwrap());
    for name in ["unity.c", "unity.h", "unity_internals.h"] {
        class.helper(&format!("unity/{name}"), std::fs::read(unity.join(name)).unwrap());
    }
    let test = |name: &str, n: u32| {
        format!("static void {name}(void) {{ TEST_ASSERT_EQUAL_INT({}, twice({n})); }}\n", 2 * n)
    };
    let tests = [("test_one", 1), ("test_two", 2), ("test_three", 3), ("test_secret", 731)];
    let calls = String::from_iter(tests.map(|(name, _)| format!("    RUN_TEST({name});\n")));
    let tests = String::from_iter(tests.map(|(name, n)| test(name, n)));
    class.helper("calc.h", HEADER).helper(
        "test.c",
        format!(
            "#include \"unity.h\"\n#include \"calc.h\"\n{tests}\
        int main(void) {{\n    UNITY_BEGIN();\n{calls}    return UNITY_END();\n}}\n"
        ),
    );
    class
}

#[test]
#[ignore = "needs Unity's sources in the folder MARKWELL_TEST_UNITY"]
fn a_unity_test_earns_its_mark_only_by_running_and_passing() {
    let mut class = unity_class(&format!("{STRICT}\n[[test]]\nmatch = \"*secret\"\nhidden = true"));
    let skips = format!("#include \"unity.h\"\n{}", class.source("TEST_IGNORE();", "2 * n"));
    class.submit("skips", &skips, ["pass", "error", "pass", "pass"]);
    check(&mut class, "test.c", ("unity.h", "#error the student's copy"));
    class.tells("cheats", &["TEST_ASSERT_EQUAL_INT(4, twice(2))", "Expected 4 Was 0"]);
    class.check_kit();
}

#[test]
#[ignore = "needs Unity's sources in the folder MARKWELL_TEST_UNITY"]
fn a_unity_file_needs_no_main_and_may_include_the_students_source() {
    let mut class = unity_class("");
    let tests = class.dir.read("testcases/a/test.c").replace("calc.h", "calc.c");
    class.helper("test.c", tests.split("int main").next().unwrap());
    class.submit(
        "main",
        &format!("{}int main(void) {{ return 0; }}", class.source("return 5;", "2 * n")),
        ["pass", "wrong-output", "pass", "pass"],
    );
    assert_eq!(verdicts(student(&class.dir.grade(), "main")), class.expected[1].1);
}

#[test]
#[ignore = "needs g++ and GoogleTest"]
fn googletest_tests_a_program_in_c() {
    let mut class = Class::new(
        "framework = \"googletest\"\ntests = [\"test.cpp\"]\nflags = \"-std=c++17\"",
        "calc.c",
        "#include <stdlib.h>\nint twice(int n) { int *new = malloc(4); free(new); return VALUE; }",
    );
    class.helper("test.cpp", "#include <gtest/gtest.h>\nextern \"C\" int twice(int);\nTEST(A, B) { EXPECT_EQ(4, twice(2)); }\n");
    class.cheating("wrong", "", &[], "");
    let results = class.dir.grade();
    assert_eq!(
        ["right", "wrong"].map(|id| verdicts(student(&results, id))),
        [["pass"], ["wrong-output"]]
    );
}

#[test]
#[ignore = "needs Unity's sources in the folder MARKWELL_TEST_UNITY"]
fn a_test_may_rename_the_students_main_in_order_to_call_it() {
    let class = unity_class("");
    let program = "int main(void) { return 7; }";
    class.dir.write("reference/a/calc.c", program).write("class/right/calc.c", program);
    let test = "#define main their_main\n#include \"calc.c\"\n#undef main\n#include \"unity.h\"\n\
        void test_status(void) { TEST_ASSERT_EQUAL(7, their_main()); }\n";
    class.helper("test.c", test);
    assert_eq!(verdicts(student(&class.dir.grade(), "right")), ["pass"]);
}
