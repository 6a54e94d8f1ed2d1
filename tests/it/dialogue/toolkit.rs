//! The helpers of the `markwell` module, and the model examiner that `new --examiner` writes.

use crate::support::{TestDir, repository, student};

/// Each file in `tests/data/examiners` is an examiner that makes assertions about `program`.
fn assert_examiner_passes(name: &str, program: &str) {
    let dir =
        TestDir::with_suite("program = 'main.py'\nexaminer = 'e.py'\ncase = [{ name = 'a' }]");
    let examiner = std::fs::read_to_string(repository("tests/data/examiners").join(name)).unwrap();
    dir.write("testcases/a/e.py", examiner + "markwell.passed('a', 'all assertions hold')\n");
    dir.write("reference/a/main.py", program);
    dir.run(&["examine", "a"]).exits(0).says("all assertions hold");
}

#[test]
fn lines_are_typed_past_stray_prompts_and_runs_are_remembered() {
    let program = "name = input('Your name? ')  # a remark\n\
                   while (item := input('1) Tea\\nq) Quit\\n> ')) not in ('1', 'q'): print('No.')\n\
                   input('Press Enter')\n\
                   print('\\x1b[1m%s gets %d.\\x1b[0m Bye!' % (name, 6 // int(input('Cups: '))))";
    assert_examiner_passes("runs.py", program);
}

#[test]
fn texts_are_compared_and_menus_are_read_in_any_layout() {
    assert_examiner_passes("texts.py", "pass");
}

#[test]
fn the_model_examiner_judges_hints_in_any_words() {
    let game = |opening: &str, low: &str, high: &str| {
        format!(
            "import random\n{opening}\nn = random.randrange(100) + 1\nfor turn in range(9):\n  \
             g = int(input('%d> ' % turn))\n  if g == n: print('Oui'); break\n  \
             print({low} if g < n else {high})\n"
        )
    };
    let menu = "assert input('(e)asy or (h)ard?') in 'eh'\ninput('Who are you?')";
    let class = [
        ("french", game(menu, "'Plus !'", "'Moins !'"), Some(8.0)),
        ("repeats-the-guess", game("", "f'{g} is cold'", "f'{g} is hot'"), Some(8.0)),
        ("one-hint", game("", "'Non'", "'Non'"), Some(6.0)),
        ("only-numbers", game("", "f'{g} to 99'", "f'0 to {g}'"), None),
        ("asks-for-a-password", game("assert input() == 'sesame'", "'Up'", "'Down'"), None),
    ];
    let dir = TestDir::new();
    dir.run(&["new", "guess", "--examiner"]).exits(0);
    for (id, source, _) in &class {
        dir.write(&format!("class/{id}/guess.py"), source);
    }
    dir.run(&["grade", "guess", "class", "--out", "out"]).exits(0);
    let results = dir.json("out/results.json");
    for (id, _, score) in class {
        let item = &student(&results, id)["items"][0];
        assert_eq!(item["score"].as_f64(), score, "{id}: {item:#}");
    }
}
