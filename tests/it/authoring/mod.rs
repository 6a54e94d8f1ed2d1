//! Writing an assignment and testing its tests.

mod hunt;
mod record;
mod starting;
mod verify;

use crate::support::TestDir;

/// Prints the larger of two numbers, or `same`.
const LARGER: &str = "a, b = map(int, input().split())\nprint('same' if a == b else max(a, b))\n";

fn dir_with(suite: &str) -> TestDir {
    let dir = TestDir::with_suite(&format!("program = \"main.py\"\n{suite}"));
    dir.write("reference/a/main.py", LARGER);
    dir
}
