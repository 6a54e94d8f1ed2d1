//! The headless JES, on both kinds of Python 2.

use super::rps::{on_cpython, on_jython};
use crate::support::{CommandOutput, TestDir, repository, student, verdicts};

const SUITE: &str = r#"
program = "*.py"
jes = true
answers = [{ asks = "number", say = "7" }]

[[case]]
name = "division is Python 2's"
expect = [{ prints = "^3$" }]

[[case]]
name = "media"
expect = [{ picture = "tie.png" }, { caption = "Hello" }, { sound = "tie.wav" }, { sound = "gone.wav" }]

[[case]]
name = "pixels"
expect = [{ prints = "^200 255 3$" }]
"#;

const PROGRAM: &str = r#"
def helper(n):
    print n / 2

def begin():
    helper(input("A number? "))
    picture = makePicture("C:\\Users\\me\\Pictures\\TIE.PNG")
    show(picture)
    addText(picture, 1, 1, "Hello")
    repaint(picture)
    play(makeSound(getMediaPath("tie.wav")))
    blockingPlay(makeSound("gone.wav"))
    canvas = makeEmptyPicture(3, 2)
    setRed(getPixel(canvas, 1, 1), 200)
    print getRed(getPixel(canvas, 1, 1)), getRed(getPixel(canvas, 0, 0)), getWidth(canvas)
"#;

fn dir() -> TestDir {
    let dir = TestDir::with_suite(&SUITE.replace("\"tie.png\"", "'(?i)tie.png'"));
    dir.write("class/s/mine.py", PROGRAM);
    for name in ["tie.png", "tie.wav"] {
        dir.write(
            &format!("class/s/media/{name}"),
            std::fs::read(repository("reference/rps").join(name)).unwrap(),
        );
    }
    dir
}

#[test]
#[ignore = "needs CPython 2.7 and Jython"]
fn a_program_runs_from_its_entry_point_with_its_media_on_python_2() {
    for python in [on_cpython(), on_jython()] {
        let dir = dir();
        let mut grade = dir.command(&["grade", "a", "class", "--out", "out"]);
        CommandOutput::of(grade.env("MARKWELL_PYTHON2", &python)).exits(0);
        let results = dir.json("out/results.json");
        assert_eq!(verdicts(student(&results, "s")), ["pass"; 3], "{python}: {results:#}");
        assert!(dir.read("out/index.html").contains("data:image/png;base64,"));
    }
}

#[test]
fn with_no_python_2_a_student_is_not_graded_and_the_reference_is_verified() {
    let dir = TestDir::new();
    dir.copy(repository("reference/rps"), "class/s");
    let without =
        |args: &[&str]| CommandOutput::of(dir.command(args).env("MARKWELL_PYTHON2", "absent"));
    without(&["grade", "rps", "class", "--out", "out"]).exits(3).says("Python 2");
    assert_eq!(student(&dir.json("out/results.json"), "s")["status"], "not-graded");
    without(&["verify", "rps"]).exits(0).says("21 known-wrong submissions graded as declared");
}
