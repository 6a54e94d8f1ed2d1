//! `markwell explain`.

use super::{SUITE, graded_class, mark};
use crate::support::TestDir;

#[test]
fn explain_lists_each_item_manual_mark_and_failed_case() {
    let dir = graded_class();
    mark(&dir, "out dan essay 2 --by kim --comment Thin").exits(0);
    mark(&dir, "out dan essay 3 --by lee --comment Appealed").exits(0);
    let output = dir.run(&["explain", "out", "dan"]).exits(0);
    output.says("8 / 15").says("5 / 10").says("2 by kim").says("3 by lee").says("double/large");
}

#[test]
fn a_replay_runs_the_stored_work_and_changes_nothing() {
    let dir = graded_class();
    std::fs::remove_dir_all(dir.path("class")).unwrap();
    let before = dir.read("out/results.json");
    let replay = |id, case| dir.run(&["explain", "out", id, "--case", case]).exits(0);
    replay("dan", "double/large").says("31337").says("62674").says("982007569").says("as recorded");
    replay("ann", "large").says("31337").says("62674").says("passed, as recorded");
    assert_eq!(dir.read("out/results.json"), before);
}

#[test]
fn a_replay_says_when_its_verdict_is_not_the_recorded_one() {
    let dir = graded_class();
    dir.write("testcases/a/double.toml", SUITE.replace("stdout = \"4\"", "stdout = \"4\\n\""));
    dir.run(&["explain", "out", "bob", "--case", "two"])
        .exits(0)
        .says("passed, but the record has: wrong output");
}

#[test]
fn a_wrong_name_gets_a_suggestion() {
    let dir = graded_class();
    dir.run(&["explain", "out", "dann"]).exits(2).says("did you mean `dan`?");
    dir.run(&["explain", "out", "dan", "--case", "double/larg"]).exits(2).says("`double/large`?");
}

#[test]
fn a_call_is_replayed_on_the_function_that_all_the_cases_chose() {
    let suite = "program = 'f.py'\nany_name = 'double'\n\
        [[case]]\nname = 'one'\ncall = 'double(1)'\nreturns = '2'\n\
        [[case]]\nname = 'five'\ncall = 'double(5)'\nreturns = '10'\n\
        [[case]]\nname = 'minus'\ncall = 'double(-1)'\nreturns = '-2'\n";
    let dir = TestDir::with_suite(suite);
    let source = "def twice(x):\n    return 2 * abs(x)\ndef less(x):\n    return x - 1\n";
    dir.write("class/ann/f.py", source).grade();
    dir.run(&["explain", "out", "ann", "--case", "minus"])
        .exits(0)
        .says("as recorded")
        .says("(-1)");
}
