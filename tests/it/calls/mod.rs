//! Function cases, and the fundamentals assignment that is built on them.

mod cheating;
mod compiled;
mod fundamentals;
mod guesses;
mod keys;
mod line_order;
mod loading;
mod plots;
mod statements;
mod tables;
mod values;

use serde_json::Value;

use crate::support::TestDir;

/// Checks `program` against a suite for `f.py`, of which `rest` is all but the first line.
fn check(rest: &str, program: impl AsRef<[u8]>) -> Checked {
    let dir = TestDir::with_suite(&format!("program = \"f.py\"\n{rest}"));
    dir.write("work/f.py", program);
    Checked::of(&dir)
}

/// A `[[case]]` with this call, and further keys.
fn case(call: &str, keys: &str) -> String {
    format!("[[case]]\ncall = '''{call} '''\n{keys}\n")
}

/// Cases that pair a call with what it returns.
fn returning(pairs: &[(&str, &str)]) -> String {
    pairs.iter().map(|(call, value)| case(call, &format!("returns = '''{value} '''"))).collect()
}

struct Checked(Value);

impl Checked {
    fn of(dir: &TestDir) -> Self {
        Self(dir.run(&["check", "a", "work", "--json"]).json()["students"][0].take())
    }

    #[track_caller]
    fn gives(self, verdicts: &[&str]) -> Self {
        assert_eq!(crate::support::verdicts(&self.0), verdicts, "{:#}", self.0);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.0.to_string().contains(text), "no {text:?} in {:#}", self.0);
        self
    }
}
