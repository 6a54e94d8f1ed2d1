//! Numbers in any format, labels, and rulings on a wording.

use super::menus::score;
use crate::support::{TestDir, student};

#[test]
fn a_number_is_found_in_any_format_but_not_in_a_menu_or_another_number() {
    let dir = TestDir::with_suite(
        "program = 'main.py'\n[[case]]\nsay = ['1']\n\
         expect = [{ number = 1500 }, { number = 2, within = 0.1 }]\nnever = [{ number = -400 }]",
    );
    let outputs = [
        ("right", "$1,500.00 and 2,05", Some(10.0)),
        ("part", "21,500 or -1500 and 2", Some(0.0)),
        ("key", "1500", Some(0.0)),
        ("forbidden", "1500 and 2 and -$400", Some(0.0)),
        ("ambiguous", "1.500 and 2", None),
    ];
    for (id, output, _) in outputs {
        let source = format!("while input('1 Show, 2 Quit: ') == '1': print('{output}')");
        dir.write(&format!("class/{id}/main.py"), source);
    }
    let results = dir.grade();
    for (id, _, expected) in outputs {
        assert_eq!(score(&results, id), expected, "{id}");
    }
}

#[test]
fn a_pattern_that_misses_only_the_separators_goes_to_manual_review() {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nexpect = [{ prints = '1500' }]");
    assert_eq!(score(&dir.write("class/s/main.py", "print('1,500')").grade(), "s"), None);
}

#[test]
fn a_pattern_that_misses_only_the_decimals_goes_to_manual_review() {
    let case = r"expect = [{ prints = '\b12\.50\b' }]";
    let dir = TestDir::with_suite(&format!("program = 'main.py'\n[[case]]\n{case}"));
    let outputs = [("12.500000", None), ("12.5", None), ("12.504", Some(0.0)), ("12", Some(0.0))];
    for (output, _) in outputs {
        dir.write(&format!("class/{output}/main.py"), format!("print('{output}')"));
    }
    let results = dir.grade();
    assert_eq!(outputs.map(|(output, _)| (output, score(&results, output))), outputs);
}

#[test]
fn a_forbidden_pattern_is_not_tried_with_other_decimals() {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nnever = [{ prints = '7.00' }]");
    assert_eq!(score(&dir.write("class/s/main.py", "print(7)").grade(), "s"), Some(10.0));
}

#[test]
fn printing_the_numbers_of_all_cases_in_each_does_not_pass() {
    let case =
        |say, prints| format!("[[case]]\nsay = ['{say}']\nexpect = [{{ prints = '{prints}' }}]\n");
    let dir = TestDir::with_suite(&format!("program = 'main.py'\n{}{}", case(4, 16), case(9, 81)));
    dir.write("class/canned/main.py", "input('Up to? ')\nprint('16\\n81')");
    // Its second run has the numbers of both cases, but its first does not.
    dir.write("class/right/main.py", "for n in range(int(input('Up to? ')) + 1): print(n * n)");
    let results = dir.grade();
    assert_eq!(["canned", "right"].map(|id| score(&results, id)), [None, Some(10.0)]);
}

#[test]
fn printing_every_number_after_every_answer_does_not_pass() {
    let case = "say = ['2', '50', '1']\nexpect = [{ number = 150 }]";
    let dir = TestDir::with_suite(&format!("program = 'main.py'\n[[case]]\n{case}"));
    dir.write("class/s/main.py", "while input('> '): print('70, 100, 150')");
    assert_eq!(score(&dir.grade(), "s"), None);
}

const REFUSAL: &str = r#"
program = "main.py"
miss = "review"

[[case]]
say = ["2", "7777", "1", "3"]
expect = [
    { typed = "7777" },
    { prints = "insufficient", label = "a refusal" },
    { number = 100, label = "the old balance" },
]
"#;

fn bank(opening: &str, refusal: &str, balance: &str) -> String {
    format!(
        "{opening}\nwhile (choice := input('1 Balance, 2 Withdraw, 3 Quit: ')) != '3':\n    \
         if choice == '1': print({balance})\n    \
         else: amount = input('Amount: '); {refusal}\n"
    )
}

#[test]
fn one_ruling_covers_the_students_who_printed_the_same_words() {
    let dir = TestDir::with_suite(REFUSAL);
    let named = "name = input('Your name? ')";
    for (id, source) in [
        ("ann", bank("", "print('Sorry, no funds.')", "100")),
        ("bob", bank(named, "input(f'SORRY {name}, no funds! Press Enter')", "'You have $100.00'")),
        ("cat", bank("", "print('Take your cash')", "100")),
        ("dan", bank("", "print('Sorry, no funds.')", "-7677")),
    ] {
        dir.write(&format!("class/{id}/main.py"), source);
    }
    let results = dir.grade();
    let cause = &student(&results, "dan")["cases"][0]["cause"];
    assert_eq!(cause, "expected, but not seen: the old balance");
    assert_eq!(score(&results, "dan"), Some(0.0));
    assert!(!dir.read("out/feedback/ann.html").contains("insufficient"));

    dir.run(&["mark", "out", "--list"]).says("printed “Sorry, no funds.”");
    dir.run(&["mark", "out", "ann", "main", "10", "--same-cause", "--comment", "Fine"]).exits(0);
    let results = dir.json("out/results.json");
    let scores = ["ann", "bob", "cat"].map(|id| score(&results, id));
    assert_eq!(scores, [Some(10.0), Some(10.0), None]);
}

#[test]
fn a_hidden_case_shows_no_answer_label_or_wording() {
    let dir = TestDir::with_suite(&format!("{REFUSAL}hidden = true"));
    dir.write("class/ann/main.py", bank("", "print('No', amount)", "100"));
    dir.write("class/bob/main.py", bank("", "print('No', amount)", "0"));
    dir.write("class/cat/main.py", bank("", "print('No', amount)", "100.0"));
    dir.grade();
    dir.run(&["mark", "out", "--list"]).says("printed “No 7777”");
    for page in ["ann", "bob"].map(|id| dir.read(&format!("out/feedback/{id}.html"))) {
        assert!(!["No 7777", "a refusal", "old balance"].iter().any(|it| page.contains(it)));
    }
}
