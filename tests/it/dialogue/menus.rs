//! Menu programs get the answers that a case means, or the case goes to manual review.

use std::fs;

use serde_json::Value;

use crate::support::{TestDir, repository, student};

/// A student's score, or `None` if it needs manual review.
pub fn score(results: &Value, id: &str) -> Option<f64> {
    let student = student(results, id);
    student["score"].as_f64().filter(|_| student["status"] == "graded")
}

#[test]
fn every_right_atm_gets_full_marks_and_no_wrong_one_does() {
    let dir =
        TestDir::with_suite(&fs::read_to_string(repository("tests/data/atm/suite.toml")).unwrap());
    let results = dir.copy(repository("tests/data/atm/class"), "class").grade();
    let ids = results["students"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap());
    let right: Vec<_> =
        ids.filter(|id| !id.starts_with("wrong")).map(|id| score(&results, id)).collect();
    assert_eq!(right, [Some(10.0); 8]);
    assert_eq!(score(&results, "wrong-overdraft"), Some(6.67));
    assert_eq!(score(&results, "wrong-prints-every-number"), None);
    assert_eq!(student(&results, "wrong-prints-every-number")["score"], 0);
}

const SHOP: &str = r#"cart = {}
while (choice := input("1 Add an item\n2 Remove an item\n3 Total\n4 Quit\n> ")) != "4":
    if choice == "1":
        item = input("Item: ")
        cart[item] = int(input("Price: "))
    elif choice == "2":
        cart.pop(input("Remove: "), None)
    elif choice == "3":
        print(f"Total: {sum(cart.values())}")
"#;

/// Grades each variant of [`SHOP`], and a copy of it that does not remove items.
fn assert_scores(case: &str, variants: &[(&str, String, Option<f64>, Option<f64>)]) {
    let dir = TestDir::with_suite(&format!("program = 'main.py'\n[[case]]\n{case}"));
    for (id, source, ..) in variants {
        dir.write(&format!("class/{id}/main.py"), source);
        dir.write(&format!("class/{id}-wrong/main.py"), source.replace("cart.pop", "cart.get"));
    }
    let results = dir.grade();
    for (id, _, right, wrong) in variants {
        let scores = (score(&results, id), score(&results, &format!("{id}-wrong")));
        assert_eq!(scores, (*right, *wrong), "{id}");
    }
}

const FULL: Option<f64> = Some(10.0);
const ZERO: Option<f64> = Some(0.0);

#[test]
fn rules_reach_their_prompts_in_any_wording() {
    let case = r#"answers = [
            { asks = "remove", say = ["tea"] },
            { asks = "item", say = ["tea", "jam"] },
            { asks = "price", say = ["70", "80"] },
            { say = ["1", "1", "2", "3", "4"] },
        ]
        expect = [{ prints = '\b80\b' }]"#;
    let spanish =
        SHOP.replace("Item:", "Cosa:").replace("Price:", "Precio:").replace("Remove:", "Cuál:");
    let extra =
        SHOP.replace("        cart[item]", "        input('Category: ')\n        cart[item]");
    let coloured = SHOP.replace("{sum", "\\x1b[32m{sum").replace("> ", "\\x1b[1m> \\x1b[0m");
    assert_scores(
        case,
        &[
            ("coloured", coloured, FULL, ZERO),
            ("keyword", SHOP.replace("> ", "Select an item: "), FULL, ZERO),
            (
                "more",
                format!("{SHOP}    if input('Another item? (S/N) ') != 'S': break\n"),
                FULL,
                ZERO,
            ),
            ("spanish", spanish, FULL, None),
            ("extra", extra, FULL, None),
        ],
    );
}

#[test]
fn answers_by_position_skip_stray_prompts() {
    let case = "say = ['1', 'tea', '70', '1', 'jam', '80', '2', 'tea', '3', '4']\n\
                expect = [{ number = 80 }]";
    let chatty = format!(
        "input('Your name? ')\ninput('PIN: ')\n{SHOP}    input('Press Enter')\n    \
         if input('Exit? 1. Yes 2. No: ') == '1': break\n"
    );
    let price_first =
        SHOP.replace("item = input(\"Item: \")", "pass").replace("[item]", "[input('Item: ')]");
    assert_scores(
        case,
        &[
            ("plain", SHOP.to_owned(), FULL, ZERO),
            ("chatty", chatty, FULL, None),
            // Out of step, the wrong program never adds the item that it would fail to remove.
            ("opening", format!("input('Customer: ')\n{SHOP}"), FULL, None),
            ("reordered", price_first, None, None),
        ],
    );
}

#[test]
fn a_program_does_not_meet_never_by_missing_an_answer() {
    let case = "answers = [{ asks = 'item|remove', say = 'tea' }, { asks = 'price', say = '70' }]\n\
                say = ['1', '2', '3', '4']\nnever = [{ number = 70 }]";
    // As first played, `Which?` takes the key for the total.
    assert_scores(case, &[("terse", SHOP.replace("Remove:", "Which?"), None, None)]);
}

#[test]
fn a_program_that_passes_only_with_exchanged_answers_goes_to_manual_review() {
    let dir = TestDir::with_suite(
        "program = 'main.py'\n[[case]]\nsay = ['50', '8']\nexpect = [{ number = 42 }]",
    );
    for (id, result) in [("reversed", "b - a"), ("sum", "a + b")] {
        let source = format!("a, b = int(input('A: ')), int(input('B: '))\nprint({result})");
        dir.write(&format!("class/{id}/main.py"), source);
    }
    let results = dir.grade();
    assert_eq!((score(&results, "reversed"), score(&results, "sum")), (None, ZERO));
}
