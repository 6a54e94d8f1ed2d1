use super::{Class, every_value_arrives};

const SUITE: &str = r#"
program = "stack.cpp"
flags = "-Wall -Wextra -Werror"
case = [
  { prepare = "Stack s; s.push(1);", call = "s.pop()", returns = "1" },
  { call = "Stack().pop()", raises = "std::out_of_range" },
  { call = "gcd(4, 6)", returns = "2" },
]
"#;
const STACK: &str = "#include <stdexcept>
class Stack {
    int top = 0;
public:
    void push(int n) { top = n; }
    int pop() { if (!top) throw std::out_of_range(\"empty\"); return top; }
};
";
const GCD: &str = "int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }\n";

#[test]
#[ignore = "needs g++"]
fn values_of_every_type_arrive() {
    every_value_arrives("cpp");
}

#[test]
#[ignore = "needs g++"]
fn a_mistake_in_one_function_costs_only_its_own_cases() {
    let all = format!("{STACK}{GCD}");
    let std = "#include <numeric>\nusing namespace std;\n";
    Class::grade(
        SUITE,
        &[
            ("reference/stack.cpp", &all),
            ("main/stack.cpp", &format!("{all}{std}int count, size;\nauto main() -> int {{}}")),
            ("library/stack.cpp", &format!("{STACK}{std}")),
            ("private/stack.cpp", &all.replace("public:", "")),
            ("declared/stack.cpp", &all.replace("(int n) { top = n; }", "(int);")),
            ("throws/stack.cpp", &all.replace("out_of_range", "runtime_error")),
        ],
    )
    .gives("main", "pass pass pass", &[])
    .gives("library", "pass pass error", &["gcd is not defined"])
    .gives("private", "error error pass", &["Stack::push is private"])
    .gives("declared", "error pass pass", &["Stack::push is not defined"])
    .gives("throws", "pass error pass", &["raised std::runtime_error in place of", ": empty"]);
}
