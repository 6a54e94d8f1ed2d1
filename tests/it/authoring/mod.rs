//! Writing an assignment and testing its tests.

mod hunt;
mod record;
mod starting;
mod verify;

use crate::support::Desk;

/// Prints the larger of two numbers, or `same`.
const LARGER: &str = "a, b = map(int, input().split())\nprint('same' if a == b else max(a, b))\n";

fn desk_with(suite: &str) -> Desk {
    let desk = Desk::with_suite(&format!("program = \"main.py\"\n{suite}"));
    desk.write("reference/a/main.py", LARGER);
    desk
}
