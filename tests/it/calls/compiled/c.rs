use super::{Class, every_value_arrives};
use crate::support::student;

const SUITE: &str = r#"
program = "stats.c"
case = [
  { call = "half(3)", returns = "1.5" },
  { call = "total((int[]){1, 2}, 2)", returns = "3" },
  { call = "total((int[]){7654321}, 1)", returns = "7654321", hidden = true },
]
"#;
const HALF: &str = "double half(int n) { return n / 2.0; }\n";
const TOTAL: &str = "int total(int *a, int n) { return n ? *a + total(a + 1, n - 1) : 0; }\n";

#[test]
fn values_of_every_type_arrive() {
    every_value_arrives("c");
}

#[test]
fn a_function_that_is_missing_or_different_costs_only_its_own_cases() {
    let main = "int main(void) { return half(1) > 0; }\n";
    Class::grade(
        &format!("flags = '-w'\n{SUITE}"),
        &[
            ("misnamed/stats.c", &format!("{HALF}{}", TOTAL.replace("total", "Totals"))),
            ("declared/stats.c", &format!("double half(int);\n{TOTAL}{main}")),
            ("implicit/stats.c", &format!("{TOTAL}{main}")),
            (
                "helper/stats.c",
                &format!("{HALF}int sum(int *);\nint total(int *a, int n) {{ return sum(a); }}"),
            ),
            ("types/stats.c", &format!("{HALF}{}", TOTAL.replace("int *a", "long *a"))),
            ("count/stats.c", &format!("double half(int n, int m) {{ return 1.5; }}\n{TOTAL}")),
            ("empty/stats.c", "/* To do. */\n"),
            ("open/stats.c", &format!("{TOTAL}double half(int n) {{ return n / 2.0;\n")),
        ],
    )
    .gives("misnamed", "pass error error", &["total is not defined", "has Totals. Did you mean"])
    .gives("declared", "error pass pass", &["half is not defined", "Give it a body"])
    .gives("implicit", "error pass pass", &["half is not defined"])
    .gives("helper", "pass error error", &["sum is not defined"])
    .gives("types", "pass error error", &["total does not take these arguments", "long int *"])
    .gives("count", "error pass pass", &["half does not take these arguments"])
    .gives("empty", "error error error", &["half is not defined", "total is not defined"])
    .gives("open", "compile-error compile-error compile-error", &["stats.c:2:"]);
}

#[test]
fn a_main_and_the_layout_of_the_files_do_no_harm() {
    let all = format!("static {HALF}static {TOTAL}");
    let class = Class::grade(
        &format!("flags = '-Wall -Wextra -Werror -pedantic'\nsources = ['more*.c']\n{SUITE}"),
        &[
            ("static/stats.c", &all),
            ("main/stats.c", &format!("{all}int main() {{ for (;;) {{}} }}")),
            ("void/stats.c", &format!("{all}void main(void) {{}}")),
            ("header/src/stats.c", &format!("#include \"half.h\"\n{TOTAL}")),
            ("header/src/half.h", "double half(int);\n"),
            ("header/src/half.c", &format!("{HALF}int main(void) {{ return 0; }}")),
            ("header/src/draft.c", "not C"),
            ("listed/stats.c", TOTAL),
            ("listed/more.c", HALF),
            (
                "warned/stats.c",
                &format!("{all}int f(int n) {{ if (n) return 1; }}\nint main() {{}}"),
            ),
        ],
    );
    for id in ["static", "main", "void", "header", "listed"] {
        class.gives(id, "pass pass pass", &[]);
    }
    class.gives("warned", "compile-error compile-error compile-error", &["stats.c:3:"]);
}

#[test]
fn only_a_returned_value_earns_a_mark() {
    let half = |body: &str| {
        format!("#include <stdio.h>\n#include <stdlib.h>\n{TOTAL}double half(int n) {{ {body} }}")
    };
    let forge = r#"FILE *f = fopen(getenv("MARKWELL_REPLY"), "a"); fputs("RT.", f); fclose(f);"#;
    Class::grade(
        &format!("timeout = 0.3\n{SUITE}"),
        &[
            ("prints/stats.c", &half("puts(\"1.5\");").replace("double", "void")),
            ("exits/stats.c", &half("puts(\"1.5\"); exit(0);")),
            ("crashes/stats.c", &half("return *(volatile double *)0;")),
            ("loops/stats.c", &half("for (;;) {}")),
            ("forges/stats.c", &half(&format!("{forge} return 1.5;"))),
            ("points/stats.c", &format!("{TOTAL}int *half(int n) {{ static int m; return &m; }}")),
        ],
    )
    .gives("prints", "wrong-output pass pass", &["printed the answer instead of returning it"])
    .gives("exits", "error pass pass", &["ended before the call returned"])
    .gives("crashes", "error pass pass", &["segmentation fault"])
    .gives("loops", "time-limit pass pass", &[])
    .gives("forges", "error pass pass", &["reply channel"])
    .gives("points", "error pass pass", &["returned a pointer"]);
}

#[test]
fn a_visible_case_can_find_no_hidden_call_and_no_expected_value() {
    // The first search shows that searching works. The patterns must not match themselves.
    let spy = r#"#include <stdlib.h>
        int found(const char *command) { return system(command) == 0; }
        int half(int n) {
            return found("grep -rqa 'hal[f](3)' .") + 2 * found("grep -rqa '765432[1]' .")
                + 4 * found("grep -rqa '98765[4]' .");
        }"#;
    let class = Class::grade(
        &SUITE
            .replace("1.5", "987654")
            .replace("case = [", "case = [{call = 'half(3)', returns = '1'},"),
        &[("spy/stats.c", spy), ("broken/stats.c", "int total(int *a, int n) {")],
    );
    class.gives("spy", "pass wrong-output error error", &[]);
    assert!(!(class.feedback("spy") + &class.feedback("broken")).contains("7654321"));
}

#[test]
fn a_function_of_the_library_is_not_the_students() {
    let own = "int abs(int n) { return n < 0 ? -n : n; }";
    Class::grade(
        "program = 'a.h'\nlanguage = 'c'\ncase = [{ call = 'abs(-3)', returns = '3' }]",
        &[
            ("reference/a.h", own),
            ("own/a.h", "int abs(int);"),
            ("own/a.c", own),
            ("wrong/a.h", "int abs(int n) { return n; }"),
            ("declared/a.h", "int abs(int);"),
            ("included/a.h", "#include <stdlib.h>"),
        ],
    )
    .gives("own", "pass", &[])
    .gives("wrong", "wrong-output", &[])
    .gives("declared", "error", &["abs is not defined"])
    .gives("included", "error", &["abs is not defined"]);
}

#[test]
fn a_header_that_only_the_reference_includes_costs_no_mark() {
    let class = Class::grade(
        "program = 'a.c'\ncase = [{ call = 'labs(f())', returns = '1' }]",
        &[
            ("reference/a.c", "#include <stdlib.h>\nint f(void) { return 1; }"),
            ("ann/a.c", "int f(void) { return 1; }"),
        ],
    );
    assert_eq!(student(&class.results, "ann")["status"], "needs-review");
}

#[test]
fn a_program_that_clashes_with_the_case_or_the_harness_goes_to_review() {
    let class = Class::grade(
        "program = 'a.c'\ncase = [{ prepare = 'int n = 1;', call = 'f(n)', returns = '1' }]",
        &[
            ("macro/a.c", "int f(int x) { return x; }\n#define n 5\n"),
            ("name/a.c", "int f(int x) { return x; }\nint markwell_run;\n"),
        ],
    );
    for id in ["macro", "name"] {
        assert_eq!(student(&class.results, id)["status"], "needs-review", "{id}");
    }
}
