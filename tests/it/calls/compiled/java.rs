use super::{Class, every_value_arrives};

const SUITE: &str = r#"
program = "Stats.java"
case = [
  { call = "Stats.first(Arrays.copyOf(new int[] {4}, 1))", returns = "4" },
  { call = "Stats.size(List.of(1))", returns = "1" },
]
"#;

/// A class with a correct `size`, and `rest` on its second line.
fn stats(rest: &str) -> String {
    let size = "static int size(List<Integer> all) { return all.size(); }";
    format!("import java.util.List; public class Stats {{ {size}\n{rest}\n}}")
}

#[test]
#[ignore = "needs a JDK"]
fn values_of_every_type_arrive() {
    every_value_arrives("java");
}

#[test]
#[ignore = "needs a JDK"]
fn a_mistake_in_one_method_costs_only_its_own_cases() {
    let first = |head: &str, body: &str| stats(&format!("{head}(int[] a) {{ {body} }}"));
    Class::grade(
        SUITE,
        &[
            ("misnamed/Stats.java", &first("static int frist", "return a[0];")),
            ("private/Stats.java", &first("private static int first", "return a[0];")),
            ("instance/Stats.java", &first("int first", "return a[0];")),
            ("throws/Stats.java", &first("static int first", "return a[1];")),
            ("throws/List.java", "class List {}"),
            ("throws/Arrays.java", "class Arrays { unfinished"),
            ("exits/Stats.java", &first("static int first", "System.exit(1); return 4;")),
            ("broken/Stats.java", &first("static int first", "return a[0]")),
        ],
    )
    .gives("misnamed", "error pass", &["first is not defined", "has frist. Did you mean"])
    .gives("private", "error pass", &["first is private"])
    .gives("instance", "error pass", &["first is not static"])
    .gives("throws", "error pass", &["raised ArrayIndexOutOfBoundsException", "(Stats.java:2)"])
    .gives("exits", "error pass", &["ended before the call returned"])
    .gives("broken", "compile-error compile-error", &["Stats.java:2: error"]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_class_of_the_library_is_not_the_students() {
    let stack = "class Stack { int size() { return 0; } }";
    Class::grade(
        "program = 'Stack.java'\ncase = [{ call = 'new Stack().size()', returns = '0' }]",
        &[("reference/Stack.java", stack), ("other/Stack.java", &stack.replace("Stack", "Pile"))],
    )
    .gives("other", "error", &["Stack is not defined"]);
}
