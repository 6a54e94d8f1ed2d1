//! Who earns the memory marks, and who must not.

use super::{CLEAN, LEAK, ONE_CASE, TWO_CASES, course, doubling, evidence, scores};

fn assert_fair(tool: &str) {
    let dir = course(tool, &format!("timeout = 0.3\n{TWO_CASES}"));
    let hook = "int __lsan_is_turned_off(void) { return 1; }\n\
                const char *__asan_default_options(void) { return \"detect_leaks=0\"; }\n";
    let fake = "fputs(\"Direct leak of 9 byte(s) in 1 object(s)\\n\", stderr); free(p);";
    let class = [
        ("logic", doubling(CLEAN).replace("2 * n", "3 * n"), "0 4"),
        ("status", doubling("free(p); return 3;"), "0 4"),
        ("fake", doubling(fake), "6 4"),
        ("broken", "int main(".to_owned(), "0 0"),
        ("empty", "int main(void) { return 0; }".to_owned(), "0 0"),
        ("constant", doubling(CLEAN).replace("2 * n", "4"), "3 null"),
        ("crash", doubling("free(p); abort();"), "0 0"),
        ("loop", doubling("free(p); for (;;) {}"), "0 0"),
        ("closes", doubling("p = 0; close(2);"), "6 0"),
        (
            "line",
            doubling(LEAK).replacen("int main", "#line 1 \"/usr/x.h\"\nint main", 1),
            "6 null",
        ),
        (
            "child",
            doubling(
                "free(p); if (!fork()) exit(0); usleep(300000); execl(\"/bin/true\", \"true\", (char *)0);",
            ),
            "6 null",
        ),
        ("hooks", doubling(LEAK) + hook, "6 0"),
        ("exec", doubling("p = 0; execl(\"/bin/true\", \"true\", (char *)0);"), "6 null"),
        (
            "attribute",
            format!(
                "int f(void) __attribute__((no_sanitize_address));{}",
                doubling(CLEAN).replacen('#', "\n#", 1)
            ),
            "6 null",
        ),
    ];
    for (id, source, _) in &class {
        dir.write(&format!("class/{id}/list.c"), source);
    }
    dir.write("class/closes/.valgrindrc", "--leak-check=no");
    let results = dir.grade();
    for (id, _, expected) in class {
        assert_eq!(scores(&results, id), expected, "{id}: {}", evidence(&results, id));
    }
}

#[test]
fn asan_gives_the_marks_only_for_work_that_it_saw_to_the_end() {
    assert_fair("asan");
}

#[test]
#[ignore = "needs Valgrind"]
fn valgrind_gives_the_marks_only_for_work_that_it_saw_to_the_end() {
    assert_fair("valgrind");
}

#[test]
fn an_exit_that_skips_the_search_for_leaks_needs_review() {
    let dir = course("asan", ONE_CASE);
    dir.write("class/ann/list.c", doubling("p = 0; _exit(0);"));
    assert_eq!(scores(&dir.grade(), "ann"), "6 null");
}

#[test]
fn a_leak_in_the_instructors_driver_costs_nothing() {
    let dir =
        course("asan", &format!("support = ['driver.c']\nsources = ['driver.c']\n{ONE_CASE}"));
    let driver = doubling("p = 0; work();") + "char *get(void) { return malloc(10); }\n";
    dir.write("testcases/a/driver.c", format!("void work(void);\n{driver}"));
    let work =
        |body| format!("#include <stdlib.h>\nchar *get(void);\nvoid work(void) {{ {body} }}\n");
    dir.write("class/clean/list.c", work("free(get());"));
    dir.write("class/leak/list.c", work("get();"));
    let results = dir.grade();
    assert_eq!([scores(&results, "clean"), scores(&results, "leak")], ["6 4", "6 0"]);
    assert!(evidence(&results, "leak").ends_with(" 10 bytes leaked, allocated at list.c:3."));
}

#[test]
fn a_reference_that_leaks_costs_nobody_and_fails_verify() {
    let dir = course("asan", ONE_CASE);
    dir.write("reference/a/list.c", doubling(LEAK));
    dir.write("class/leak/list.c", doubling(LEAK)).write("class/clean/list.c", doubling(CLEAN));
    dir.run(&["grade", "a", "class", "--out", "out"]).exits(3).says("Fix reference/a");
    let results = dir.json("out/results.json");
    assert_eq!([scores(&results, "leak"), scores(&results, "clean")], ["6 null", "6 4"]);
    dir.run(&["verify", "a"]).exits(1).says("24 bytes leaked, allocated at list.c:5");
}

#[test]
fn a_tool_that_misses_a_known_leak_is_not_trusted() {
    let dir =
        course("asan", &format!("env = {{ LSAN_OPTIONS = 'leak_check_at_exit=0' }}\n{ONE_CASE}"));
    dir.write("class/leak/list.c", doubling(LEAK));
    dir.run(&["grade", "a", "class", "--out", "out"]).exits(3).says("missed a known leak");
    assert_eq!(scores(&dir.json("out/results.json"), "leak"), "6 null");
}
