//! `hunt`: finds wrong programs with full marks. Marks change only after a case is accepted.

use serde_json::json;

use super::{LARGER, dir_with};
use crate::support::student;

#[test]
fn a_failing_input_is_shrunk_and_counts_only_after_it_is_accepted() {
    let dir = dir_with(
        "[generate]\nstdin = \"{2 of 1..30}\\n\"\n[[case]]\nstdin = \"1 2\\n\"\nstdout = \"2\\n\"\n",
    );
    dir.write("class/right/main.py", LARGER.replace("max(a, b)", "sorted([a, b])[1]"));
    dir.write("class/wrong/main.py", "print(max(map(int, input().split())))");
    dir.write(
        "class/textual/main.py",
        LARGER.replace("map(int, input().split())", "input().split()"),
    );
    let offers = dir.run(&["hunt", "a", "class", "--json"]).exits(0).json();
    let offers = offers["offers"].as_array().unwrap();
    let mut accused: Vec<_> = offers.iter().map(|offer| offer["students"].clone()).collect();
    accused.sort_by_key(ToString::to_string);
    assert_eq!(accused, [json!(["textual"]), json!(["wrong"])]);
    assert!(
        offers.iter().any(|offer| ["2 10\n", "10 2\n"].contains(&offer["input"].as_str().unwrap())),
        "{offers:?}"
    );
    assert_eq!(student(&dir.grade(), "wrong")["score"], 10);

    dir.run(&["hunt", "a", "class", "--accept"]).exits(0);
    let results = dir.grade();
    assert_eq!(student(&results, "wrong")["score"], 6.67);
    assert_eq!(student(&results, "right")["score"], 10);
}

#[test]
fn without_a_generate_table_the_error_says_what_to_add() {
    let dir = dir_with("[[case]]\nstdout = ''");
    dir.write("class/s/main.py", "").run(&["hunt", "a", "class"]).exits(2).says("[generate]");
}
