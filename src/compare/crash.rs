//! Names the cause of a crash from what the language's runtime wrote to standard error.

use crate::languages;
use crate::model::{End, Failure};

fn explain(end: End, stderr: &[u8]) -> Option<Failure> {
    let stderr = String::from_utf8_lossy(stderr);
    languages::ALL.iter().find_map(|language| language.explain_crash(end, &stderr))
}

/// Why a program ended with `status`; `None` if nothing shows that it crashed.
pub fn of_exit(status: i32, stderr: &[u8]) -> Option<Failure> {
    (status != 0).then(|| explain(End::Exit(status), stderr))?
}

pub fn of_signal(signal: i32, stderr: &[u8]) -> Failure {
    explain(End::Signal(signal), stderr).unwrap_or_else(|| match signal {
        6 => Failure::new("crashed: aborted").advise("Did an assertion or a library check fail?"),
        8 => Failure::new("crashed: arithmetic fault").advise("Is something divided by zero?"),
        11 => Failure::new("crashed: segmentation fault")
            .advise("It accessed invalid memory. Check indexes, pointers and recursion."),
        _ => Failure::new(format!("crashed: signal {signal}")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explained(stderr: &str) -> String {
        of_exit(1, stderr.as_bytes()).map_or_else(String::new, |it| {
            format!("{}. {}", it.cause, it.advice.unwrap_or_default())
        })
    }

    #[test]
    fn only_an_exception_that_ended_the_run_is_named() {
        let frame = "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    x\n";
        for (stderr, expected) in [
            ("Error: bad input\n", ""),
            ("java.io.IOException: caught\n\tat A.main(A.java:1)\n", ""),
            (&format!("{frame}KeyError: 1\n\n{frame}Oops\n"), "crashed with Oops. "),
            (&format!("{frame}EOFError: Ran out of input"), "crashed with EOFError. "),
            ("a.js:1\n^\n\nTypeError: x\n    at f (a.js)", "crashed with TypeError. "),
        ] {
            assert_eq!(explained(stderr), expected);
        }
    }

    #[test]
    fn advice_about_missing_input_is_only_for_a_scanner() {
        let thrown =
            "Exception in thread \"main\" java.util.NoSuchElementException\n\tat java.base/";
        assert!(
            explained(&format!("{thrown}java.util.Scanner.next(")).contains("nothing left to read")
        );
        assert!(!explained(&format!("{thrown}java.util.LinkedList.pop(")).contains("read"));
        assert!(explained("Error: Main method not found in class A").contains("no `main` method"));
    }
}
