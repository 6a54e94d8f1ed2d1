//! `markwell explain`.

use super::{SUITE, graded_class, mark};

#[test]
fn the_account_has_each_item_each_mark_given_and_each_case_lost() {
    let desk = graded_class();
    mark(&desk, "out dan essay 2 --by kim --comment Thin").exits(0);
    mark(&desk, "out dan essay 3 --by lee --comment Appealed").exits(0);
    let account = desk.run(&["explain", "out", "dan"]).exits(0);
    account.says("8 / 15").says("5 / 10").says("2 by kim").says("3 by lee").says("double/large");
}

#[test]
fn a_replay_runs_the_stored_work_and_changes_nothing() {
    let desk = graded_class();
    std::fs::remove_dir_all(desk.path("class")).unwrap();
    let before = desk.read("out/results.json");
    let replay = |id, case| desk.run(&["explain", "out", id, "--case", case]).exits(0);
    replay("dan", "double/large").says("31337").says("62674").says("982007569").says("as recorded");
    replay("ann", "large").says("31337").says("62674").says("passed, as recorded");
    assert_eq!(desk.read("out/results.json"), before);
}

#[test]
fn a_replay_says_when_its_verdict_is_not_the_recorded_one() {
    let desk = graded_class();
    desk.write("testcases/a/double.toml", SUITE.replace("stdout = \"4\"", "stdout = \"4\\n\""));
    desk.run(&["explain", "out", "bob", "--case", "two"])
        .exits(0)
        .says("passed, but the record has: wrong output");
}

#[test]
fn a_wrong_name_gets_a_suggestion() {
    let desk = graded_class();
    desk.run(&["explain", "out", "dann"]).exits(2).says("did you mean `dan`?");
    desk.run(&["explain", "out", "dan", "--case", "double/larg"]).exits(2).says("`double/large`?");
}
