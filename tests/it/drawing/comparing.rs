//! What passes, what fails, and what a person decides.

use super::{SQUARE, course, program};

const HELPERS: &str = "def jump(x, y): pu(); goto(x, y); pd()\n\
    def disc(r, c): jump(0, -r); color(c); begin_fill(); circle(r); end_fill()\n";
const PASS: &str = "passed";
const NEAR: &str = "review";

/// The reference, the student's program, what is ignored, and the result. `#` is a square.
const PAIRS: &[[&str; 4]] = &[
    ["#", "speed(1); lt(90)\nfor _ in range(8): fd(13.1); fd(26.9); rt(90)\ndone()", "", PASS],
    ["#", "mode('logo'); tracer(0)\nfor _ in range(4): fd(40); rt(90)\nbye()", "", PASS],
    ["#", "circle(9); reset()\n#\nbk(9); dot(9); stamp(); undo(); undo(); undo()", "", PASS],
    ["#", "#\ncolor('white'); bk(20); shape('turtle')", "", PASS],
    ["#", "import time; time.sleep(99); ontimer(lambda: exec('''#'''), 9999); done()", "", PASS],
    ["circle(25)", "pu(); circle(25, 77); pd(); rt(180); circle(-25)", "", PASS],
    ["dot(40, 'red')", "disc(20, '#f00')", "", PASS],
    ["#", "jump(-7, 3); color('red'); width(4)\n#", "'position', 'color', 'width'", PASS],
    ["#", "#\nbk(2)", "", "the drawing has extra parts"],
    ["fd(40)", "fd(20); jump(22, 0); fd(18)", "", "part of the drawing is missing"],
    ["#", "jump(-7, 3)\n#", "", "the drawing is in another place"],
    ["#", "color('red')\n#", "", "different colours"],
    ["#", "width(2)\n#", "", "a different pen width"],
    ["#", "color('white')\n#", "'color'", "nothing was drawn"],
    [
        "disc(20, 'gold'); disc(9, 'blue')",
        "disc(9, 'blue'); disc(20, 'gold')",
        "",
        "different filled areas",
    ],
    ["#\nwrite(12)", "#\nwrite(13)", "", "different text in the drawing"],
    ["write('Hi')", "write('Hi', font=('Courier', 9))", "", NEAR],
    ["circle(20)", "for _ in range(24): fd(5.22); lt(15)", "", NEAR],
    ["#", "#\ninput('Press Enter')", "", NEAR],
    ["#", "onkey(lambda: fd(40), 'Up'); listen(); done()", "", NEAR],
    ["import random; fd(9 + 30 * random.random())", "fd(3)", "", NEAR],
];

fn chooser(side: usize) -> String {
    let square = |code: &str| code.replace("'#f", "'\0f").replace('#', SQUARE).replace('\0', "#");
    let bodies = Vec::from_iter(PAIRS.iter().map(|pair| square(pair[side])));
    format!("{HELPERS}exec({bodies:?}[int(input())])")
}

#[test]
fn drawings_are_judged_by_what_they_show() {
    let case = |(at, pair): (usize, &[&str; 4])| {
        let keys = format!("name = '<{at}>'\nstdin = '{at}'\ndrawing_ignores = [{}]", pair[2]);
        format!("[[case]]\n{keys}\ndrawing = 'reference'\n")
    };
    let dir = course(&String::from_iter(PAIRS.iter().enumerate().map(case)), &chooser(0));
    dir.write("class/ann/draw.py", program(&chooser(1)));
    dir.run(&["grade", "a", "class", "--out", "out"]).exits(0);
    let run = dir.json("out/.markwell/run.json");
    let cases = run["run"]["records"][0]["suites"][0]["cases"].as_array().unwrap();
    assert_eq!(cases.len(), PAIRS.len());
    for (case, pair) in cases.iter().zip(PAIRS) {
        let outcome = &case["outcome"];
        let result = match outcome["failure"]["cause"].as_str() {
            _ if outcome["standing"].get("unsure").is_some() => NEAR,
            None if outcome["verdict"] == "pass" => PASS,
            cause => cause.unwrap_or("not graded"),
        };
        assert_eq!(result, pair[3], "{pair:?}");
    }
    let page = dir.read("out/feedback/ann.html");
    for text in [">Drawing<", "Expected drawing", "red is missing", "data:image/png"] {
        assert!(page.contains(text), "{text}");
    }
}
