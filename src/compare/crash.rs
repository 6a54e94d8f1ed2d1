//! Names the cause of a crash from what the language's runtime wrote to standard error.

use crate::model::{Failure, text};

const MAX_NAME: usize = 60;

/// The exception that ended a run.
struct Exception<'a> {
    name: &'a str,
    /// Its message, and in Java its stack trace.
    details: &'a str,
}

/// Why a program ended with `status`; `None` if nothing shows that it crashed.
pub fn of_exit(status: i32, stderr: &[u8]) -> Option<Failure> {
    let stderr = String::from_utf8_lossy(stderr);
    if status == 0 {
        return None;
    }
    let no_main = ["Error: Main method ", "error: can't find main("];
    if no_main.iter().any(|sign| stderr.contains(sign)) {
        let advice = "The class needs `public static void main(String[] args)`.";
        return Some(Failure::new("there is no `main` method").advise(advice));
    }
    let found = java(&stderr).or_else(|| python(&stderr)).or_else(|| node(&stderr));
    // All three runtimes end with 1, so any other status was the program's own choice.
    let Exception { name, details } = found.filter(|_| status == 1)?;
    let advice = match name {
        "EOFError" if details.contains("when reading a line") => {
            Some("The program read more input than there is.")
        }
        "NoSuchElementException" if details.contains("java.util.Scanner.") => Some(
            "A `Scanner` found nothing left to read. Does the program read too much, \
             or create its `Scanner` more than once?",
        ),
        "ModuleNotFoundError" => {
            Some("It imports a module that is neither installed here nor among its own files.")
        }
        "RecursionError" | "StackOverflowError" => Some("Does the recursion end?"),
        _ => None,
    };
    let failure = Failure::new(format!("crashed with {}", text::one_line(name)));
    Some(Failure { advice: advice.map(str::to_owned), ..failure })
}

pub fn of_signal(signal: i32, stderr: &[u8]) -> Failure {
    match signal {
        6 if String::from_utf8_lossy(stderr).contains("terminate called after throwing") => {
            Failure::new("crashed: uncaught exception")
        }
        6 => Failure::new("crashed: aborted").advise("Did an assertion or a library check fail?"),
        8 => Failure::new("crashed: arithmetic fault").advise("Is something divided by zero?"),
        11 => Failure::new("crashed: segmentation fault").advise(
            "It touched memory that is not its own. Check indexes, pointers and recursion.",
        ),
        _ => Failure::new(format!("crashed: signal {signal}")),
    }
}

fn java(stderr: &str) -> Option<Exception<'_>> {
    named(stderr.rsplit_once("Exception in thread \"main\" ")?.1)
}

/// The first line at the margin after the last frame.
fn python(stderr: &str) -> Option<Exception<'_>> {
    let mut lines = stderr.rsplit_once("  File \"")?.1.lines().skip(1);
    named(lines.find(|line| !line.is_empty() && !line.starts_with(char::is_whitespace))?)
}

fn node(stderr: &str) -> Option<Exception<'_>> {
    let before_frames = stderr.split_once("\n    at ")?.0;
    before_frames.lines().rev().filter_map(named).find(|found| found.name.ends_with("Error"))
}

/// Reads `package.Name: details`.
fn named(text: &str) -> Option<Exception<'_>> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"._$".contains(c));
    let (path, details) = text.split_at(end.unwrap_or(text.len()));
    let name = path.rsplit('.').next()?;
    let ends = details.is_empty() || details.starts_with([':', '\n', '\r']);
    let is_name = (1..=MAX_NAME).contains(&name.len()) && (ends || details.starts_with(" ["));
    is_name.then_some(Exception { name, details })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(stderr: &str) -> String {
        of_exit(1, stderr.as_bytes()).map_or_else(String::new, |it| {
            format!("{}. {}", it.cause, it.advice.unwrap_or_default())
        })
    }

    #[test]
    fn only_an_exception_that_ended_the_run_is_named() {
        let frame = "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    x\n";
        assert_eq!(told("Error: bad input\n"), "");
        assert_eq!(told("java.io.IOException: caught\n\tat A.main(A.java:1)\n"), "");
        assert_eq!(told(&format!("{frame}KeyError: 1\n\n{frame}Oops\n")), "crashed with Oops. ");
        assert_eq!(told(&format!("{frame}EOFError: Ran out of input")), "crashed with EOFError. ");
        assert_eq!(told("a.js:1\n^\n\nTypeError: x\n    at f (a.js)"), "crashed with TypeError. ");
    }

    #[test]
    fn only_a_scanner_is_said_to_lack_input() {
        let thrown =
            "Exception in thread \"main\" java.util.NoSuchElementException\n\tat java.base/";
        assert!(told(&format!("{thrown}java.util.Scanner.next(")).contains("nothing left to read"));
        assert!(!told(&format!("{thrown}java.util.LinkedList.pop(")).contains("read"));
        assert!(told("Error: Main method not found in class A").contains("no `main` method"));
    }
}
