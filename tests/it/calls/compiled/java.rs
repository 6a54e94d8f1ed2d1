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
fn a_class_that_is_missing_or_broken_fails_and_the_librarys_does_not_replace_it() {
    let (stack, pair) = ("class Stack { int size() { return 0; } }", "class Pair { int x = 1; }");
    Class::grade(
        "program = 'Stack.java'
         case = [{ call = 'new Stack().size()', returns = '0' }, { call = 'new Pair().x', returns = '1' }]",
        &[
            ("reference/Stack.java", &format!("{stack}{pair}")),
            ("other/Stack.java", &format!("{}{pair}", stack.replace("Stack", "Pile"))),
            ("broken/Stack.java", stack),
            ("broken/Pair.java", &pair.replace('1', "y")),
        ],
    )
    .gives("other", "error pass", &["Stack is not defined"])
    .gives("broken", "pass error", &["Pair does not compile", "Pair.java:1"]);
}
