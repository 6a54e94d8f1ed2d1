//! Dialogues that a suite's own keys answer and judge.

use crate::support::{TestDir, item, student, verdicts};

const GUESS: &str = r#"
program = "main.py"
answers = [{ asks = "guess", say = ["1", "2"] }]

[[case]]
random = [0.5]
expect = [{ prints = "higher" }, { typed = "2" }, { prints = "right" }]
never = [{ prints = "lower" }]
"#;

fn graded(suite: &str, program: &str, source: &str) -> serde_json::Value {
    let dir = TestDir::with_suite(suite);
    dir.write(&format!("class/s/{program}"), source);
    student(&dir.grade(), "s").clone()
}

const GAME: &str = "import random, time
secret = random.randint(1, 3)
while (guess := int(input('Your guess? '))) != secret:
    print('Higher' if guess < secret else 'Lower')
    time.sleep(30)
print('Right')
";

#[test]
fn prompts_are_answered_by_what_they_ask_and_random_and_sleep_are_controlled() {
    let chatty =
        format!("input('What is your name? ')\ninput('Press enter')\n{GAME}input('Play again? ')");
    for source in [GAME, &chatty] {
        assert_eq!(verdicts(&graded(GUESS, "main.py", source)), ["pass"]);
    }
    let backwards = GAME.replace("guess < secret", "guess > secret");
    assert_eq!(verdicts(&graded(GUESS, "main.py", &backwards)), ["wrong-output"]);
}

#[test]
fn a_prompt_that_no_rule_answers_goes_to_manual_review() {
    let graded = graded(GUESS, "main.py", &format!("input('Favourite colour? ')\n{GAME}"));
    assert_eq!(graded["status"], "needs-review");
    assert!(item(&graded, "main")["evidence"].as_str().unwrap().contains("Favourite colour?"));
}

#[test]
fn input_with_no_prompt_gets_its_answer_at_once() {
    let suite = "program = 'main.py'\nwall_timeout = 20\n[[case]]\n\
                 dialogue = [{ prints = '', say = '21' }, { prints = \"42\\n\" }]";
    assert_eq!(verdicts(&graded(suite, "main.py", "print(2 * int(input()))")), ["pass"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_fixed_dialogue_works_in_c_and_checks_the_order_of_prompts() {
    let suite = r#"program = "main.c"
        [[case]]
        dialogue = [{ prints = "a? ", say = "2" }, { prints = "b? ", say = "3" }, { prints = "5\n" }]"#;
    let program = |body: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int a, b; {body} printf(\"%d\\n\", a + b); }}"
        )
    };
    let in_turn = program(r#"printf("a? "); scanf("%d", &a); printf("b? "); scanf("%d", &b);"#);
    let at_once = program(r#"printf("a? b? "); scanf("%d %d", &a, &b);"#);
    assert_eq!(verdicts(&graded(suite, "main.c", &in_turn)), ["pass"]);
    assert_eq!(verdicts(&graded(suite, "main.c", &at_once)), ["wrong-output"]);
}

#[test]
fn an_examiner_that_crashes_costs_no_mark() {
    let dir = TestDir::with_suite("program = 'main.py'\nexaminer = 'e.py'\n[[case]]\nname = 'c'");
    dir.write("class/s/main.py", "").write("testcases/a/e.py", "import markwell\n1 / 0");
    dir.run(&["grade", "a", "class", "--out", "out"]).exits(3).says("ZeroDivisionError");
    assert!(item(student(&dir.json("out/results.json"), "s"), "main")["score"].is_null());
}

#[test]
fn a_bad_key_is_rejected_with_a_fix() {
    for (keys, fix) in [
        ("answers = [{ asks = '(', say = 'x' }]\nstdout = ''", "invalid regular expression"),
        ("answers = [{ say = 'x' }]", "add `expect`"),
        ("random = [1.0]\nexpect = [{ prints = 'x' }]", "fractions from 0 up to 1"),
        ("say = ['1']\nanswers = [{ say = '2' }]\nstdout = ''", "or remove `say`"),
        ("expect = [{ number = 1, prints = 'x' }]", "exactly one thing"),
        ("expect = [{ number = 1, within = -1 }]", "a tolerance must be 0 or more"),
        ("expect = [{ number = nan }]", "must be finite"),
        ("expect = [{ prints = '1', within = 1 }]", "without `number`"),
        ("expect = [{ prints = '1', label = ' ' }]", "the label is empty"),
        ("never = [{ prints = '1', miss = 'review' }]", "move this entry to `expect`"),
        ("stdin = 'x'\nexpect = [{ prints = 'x' }]", "type it with `answers`"),
    ] {
        let dir = TestDir::with_suite(&format!("program = 'main.py'\n[[case]]\n{keys}"));
        dir.run(&["list", "a"]).exits(2).says("main.toml:").says(fix);
    }
}

#[test]
fn the_instructors_answers_come_before_built_in_ones() {
    let suite = "program = 'main.py'\nanswers = [{ say = ['3', '4'] }]\n\
                 [[case]]\nexpect = [{ prints = '7' }]";
    let program = |start, sign| {
        format!("{start}\nprint(int(input('A number: ')) {sign} int(input('Another one (1-9): ')))")
    };
    assert_eq!(graded(suite, "main.py", &program("", "+"))["score"], 10);
    assert_eq!(graded(suite, "main.py", &program("", "*"))["status"], "graded");
    let named = "input('Your name? ')\nprint(int(input('A: ')) + int(input('B: ')))";
    assert_eq!(graded(suite, "main.py", named)["score"], 10);
}

#[test]
fn a_failure_after_a_guessed_answer_goes_to_manual_review() {
    let picky = format!("assert ' ' in input('What is your name? ')\n{GAME}");
    let picky = graded(GUESS, "main.py", &picky);
    assert_eq!(picky["status"], "needs-review");
    assert!(item(&picky, "main")["evidence"].as_str().unwrap().contains("`Ada`"));
    // An answer that only ends the program changes nothing.
    let wrong = format!("{}input('Play again? ')", GAME.replace("Right", "Oh"));
    assert_eq!(graded(GUESS, "main.py", &wrong)["status"], "graded");
}

#[test]
fn a_menu_is_answered_despite_its_text_and_extra_prompts() {
    let suite = "program = 'main.py'\nanswers = [{ asks = 'amount', say = ['5'] }, { say = ['1', '2'] }]\n\
                 [[case]]\nexpect = [{ prints = 'total 5' }]";
    let program = "print('1 Add an amount, 2 Show')\ntotal = 0\nwhile input('Choice: ') == '1':\n    \
                   total += int(input('Amount: '))\n    if input('Another (y/n)? ') != 'y': exit()\n\
                   print('total', total)";
    assert_eq!(graded(suite, "main.py", program)["score"], 10);
}

#[test]
fn examiners_and_built_in_answers_classify_prompts_alike() {
    let examples = [
        ("Play again? ", "again", "n"),
        ("Done. Hit <Return> ", "pause", ""),
        ("Your name: ", "name", "Ada"),
        ("File name: ", "", "5"),
        ("READY? Type Y: ", "ready", "y"),
        ("Name your price: ", "", "5"),
        ("Type a price and press Enter: ", "", "5"),
    ];
    let (mut examiner, mut program, mut expected) =
        ("import markwell\n".to_owned(), String::new(), Vec::new());
    for (prompt, kind, answer) in examples {
        examiner += &format!(
            "found = [k for k in ('again', 'pause', 'name', 'ready') if markwell.asks_for({prompt:?}, k)]\n\
             assert ''.join(found) == {kind:?}, found\n"
        );
        program += &format!("assert input({prompt:?}) == {answer:?}\n");
        expected.push(format!("{{ typed = '^{answer}$' }}"));
    }
    let suite = format!(
        "program = 'main.py'\nanswers = [{{ say = '5' }}]\n[[case]]\nexpect = [{}]",
        expected.join(", ")
    );
    assert_eq!(verdicts(&graded(&suite, "main.py", &program)), ["pass"]);

    let dir = TestDir::with_suite("program = 'main.py'\nexaminer = 'e.py'\n[[case]]\nname = 'c'");
    dir.write("class/s/main.py", "");
    dir.write("testcases/a/e.py", examiner + "markwell.passed('c', 'they agree')");
    assert_eq!(verdicts(student(&dir.grade(), "s")), ["pass"]);
}

#[test]
fn a_students_modules_may_have_the_names_of_markwells_own() {
    let dir =
        TestDir::with_suite("program = 'main.py'\n[[case]]\ndialogue = [{ prints = \"4\\n\" }]");
    let names = ["json", "markwell", "scripted_random", "lines"];
    for name in names {
        dir.write(&format!("class/s/{name}.py"), "N = 1");
    }
    let source = format!("import {}\nprint({}.N)", names.join(", "), names.join(".N + "));
    dir.write("class/s/main.py", source);
    assert_eq!(verdicts(student(&dir.grade(), "s")), ["pass"]);
}
