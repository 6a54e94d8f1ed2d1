//! The student's process holds no expected value and gives no verdict.

use super::{check, returning};

fn nine(program: &str) -> super::Checked {
    check(&returning(&[("area(3)", "9")]), program)
}

/// Finds the channel to the grader among the frames that called the function.
const CHANNEL: &str = "import os, sys\ndef channel():\n    frame = sys._getframe()\n    \
    while 'channel' not in frame.f_locals:\n        frame = frame.f_back\n    return frame.f_locals['channel']\n";

#[test]
fn an_object_that_equals_everything_fails() {
    for base in ["object", "int", "float", "str", "list"] {
        let class = format!(
            "class Any({base}):\n    __eq__ = lambda a, b: True\n    __repr__ = __str__ = lambda a: '9'\n    \
             __int__ = __index__ = lambda a: 9\n    __format__ = lambda a, b: '9'\n    __module__ = 'fractions'\n"
        );
        nine(&format!("{class}def area(a):\n    return Any()\n")).gives(&["wrong-output"]);
    }
}

#[test]
fn an_early_exit_fails() {
    for leave in ["exit(0)", "os._exit(0)", "print(9, flush=True); os._exit(0)"] {
        nine(&format!("import os\ndef area(a):\n    {leave}\n"))
            .gives(&["error"])
            .says("ended before");
    }
    nine("import os\nos._exit(0)\n").gives(&["error"]);
}

#[test]
fn a_forged_reply_fails_and_is_never_a_grader_error() {
    for forgery in [
        "channel().send('returned', 9)",
        "channel().send('passed'); channel().send('finished'); os._exit(0)",
        "channel().reply.write(b'{\"verdict\": \"pass\"}'); os._exit(0)",
        "channel().send('bad case', ['E'], 'E'); os._exit(0)",
    ] {
        let checked = nine(&format!("{CHANNEL}def area(a):\n    {forgery}\n")).gives(&["error"]);
        assert_eq!(checked.0["status"], "graded", "{forgery}");
    }
}

#[test]
fn the_expected_value_is_nowhere_in_the_drivers_frames() {
    let program = "import sys\ndef look():\n    frame, seen = sys._getframe(1), ''\n    while frame:\n        \
                   seen += repr(frame.f_locals)\n        frame = frame.f_back\n    \
                   return 'look()' in seen, 'zebra' in seen\n";
    // The call is found, which shows that the search works.
    check(&returning(&[("look(), 'ZEBRA'.lower()", "((True, False), 'zebra')")]), program)
        .gives(&["pass"]);
}
