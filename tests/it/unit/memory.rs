//! `memcheck` with unit tests and with function cases.

use super::c_family;
use crate::support::{TestDir, item, student};

const HEADER: &str = "int *boxed(int n);\n";
const PROGRAM: &str = "#include <stdlib.h>\n#include \"calc.h\"\nint *boxed(int n) {\n\
    \x20   int *box = (int *)malloc(sizeof *box);\n    *box = n;\n    FAULT\n    return box;\n}\n";
const RUBRIC: &str = "title = \"A\"\nitem = [{ id = \"works\", marks = 2, suite = \"main\" },\n\
    { id = \"memory\", marks = 2, suite = \"main\", memory = true }]";

/// `dir` has a suite with a case for 1 and a case for 2.
fn check(dir: &TestDir, program: &str) {
    let students = [
        ("right", "", Some(2), 2),
        ("wrong", "*box += n == 2;", Some(2), 1),
        ("leaks", "for (n = 0; n < 6; n++) *(int *volatile)malloc(4) = 0;", Some(0), 2),
        (
            "wrong-and-leaks",
            "*box += n == 2; for (n = 0; n < 6; n++) *(int *volatile)malloc(4) = 0;",
            Some(0),
            1,
        ),
        ("overflows", "if (n == 2) box[1] = 0;", Some(1), 2),
        ("exits", "if (n == 2) exit(0);", Some(1), 1),
        ("all-wrong", "*box = 0;", None, 0),
    ];
    dir.write("rubrics/a.toml", RUBRIC).write("testcases/a/calc.h", HEADER);
    dir.write(&format!("reference/a/{program}"), PROGRAM.replace("FAULT", ""));
    for (id, fault, ..) in students {
        dir.write(&format!("class/{id}/{program}"), PROGRAM.replace("FAULT", fault));
    }
    let results = dir.grade();
    for (id, _, memory, works) in students {
        let score = |name| item(student(&results, id), name)["score"].as_i64();
        assert_eq!(
            (score("memory"), score("works")),
            (memory, Some(works)),
            "{:#}",
            student(&results, id)
        );
    }
    let evidence = item(student(&results, "leaks"), "memory")["evidence"].to_string();
    assert!(evidence.contains(&format!("bytes leaked, allocated at {program}:6")), "{evidence}");
}

fn tests(head: &str, name: &str, assertion: &str) -> String {
    let test = |n: &str| {
        format!("{name} {{ int *box = boxed(@); {assertion}; free(box); }}\n").replace('@', n)
    };
    format!("#include <stdlib.h>\n#include \"calc.h\"\n{head}\n{}{}", test("1"), test("2"))
}

#[test]
#[ignore = "needs Valgrind, and Unity's sources in the folder MARKWELL_TEST_UNITY"]
fn a_failed_unity_test_does_not_lose_the_memory_marks() {
    for tool in ["asan", "valgrind"] {
        let class = c_family::unity_class(&format!("memcheck = {tool:?}"));
        class.helper(
            "test.c",
            tests("#include \"unity.h\"", "void test_@(void)", "TEST_ASSERT_EQUAL(@, *box)"),
        );
        check(&class.dir, "calc.c");
    }
}

#[test]
#[ignore = "needs g++ and GoogleTest"]
fn a_failed_googletest_test_does_not_lose_the_memory_marks() {
    let dir = TestDir::with_suite(
        "program = \"calc.cpp\"\nframework = \"googletest\"\ntests = [\"test.cpp\", \"calc.h\"]\nmemcheck = \"asan\"",
    );
    dir.write(
        "testcases/a/test.cpp",
        tests("#include <gtest/gtest.h>", "TEST(Box, Of@)", "ASSERT_EQ(@, *box)"),
    );
    check(&dir, "calc.cpp");
}

#[test]
fn what_a_function_returns_is_no_leak() {
    let case = |n| format!("[[case]]\ncall = \"ARRAY(boxed({n}), 1)\"\nreturns = \"[{n}]\"\n");
    let suite = format!(
        "program = \"calc.c\"\nsupport = [\"calc.h\"]\nmemcheck = \"asan\"\n{}{}",
        case(1),
        case(2)
    );
    check(&TestDir::with_suite(&suite), "calc.c");
}
