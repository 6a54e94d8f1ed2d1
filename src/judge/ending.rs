//! Judges how a run or a build ended, whatever it printed.

use crate::course::Case;
use crate::model::{End, Exhibit, Failure, Language, Observation, Outcome, Verdict, text};

/// The outcome of a run that passed a limit, crashed or gave the wrong exit status.
pub fn ending(seen: &Observation, case: &Case) -> Option<Outcome> {
    let limits = &case.job.limits;
    let (verdict, failure) = match seen.end {
        End::Stopped => return None,
        End::Exit(status) if case.expected.exit.is_none_or(|wanted| wanted == status) => {
            return None;
        }
        End::Exit(status) => (Verdict::Error, wrong_exit(status, case.expected.exit, &seen.stderr)),
        End::Signal(signal) => (Verdict::Error, signalled(signal)),
        End::CpuLimit => {
            let seconds = limits.cpu.as_secs_f64();
            let advice =
                format!("It was stopped after {seconds} s of CPU time. Does every loop end?");
            (Verdict::TimeLimit, Failure::new("ran out of time").advise(advice))
        }
        End::WallLimit => {
            let seconds = limits.wall.as_secs_f64();
            let advice = format!("It was still sleeping or waiting after {seconds} s.");
            (Verdict::TimeLimit, Failure::new("ran out of time while waiting").advise(advice))
        }
        End::MemoryLimit => {
            let advice =
                format!("It may use {} MiB. Does something grow for ever?", limits.memory >> 20);
            (Verdict::MemoryLimit, Failure::new("ran out of memory").advise(advice))
        }
        End::OutputLimit if seen.wrote_too_much() => {
            let failure = Failure::new("wrote too much to files");
            (Verdict::OutputLimit, failure.advise("Does a loop write for ever?"))
        }
        End::OutputLimit => {
            let advice = format!(
                "It was stopped at {} KiB. Does a loop print for ever?",
                limits.output >> 10
            );
            (Verdict::OutputLimit, Failure::new("printed too much").advise(advice))
        }
    };
    let failure = match seen.stderr.trim_ascii() {
        [] => failure,
        _ => failure.show(Exhibit::text(Exhibit::ERRORS, &seen.stderr)),
    };
    Some(Outcome::failed(verdict, failure))
}

/// What a compiler, or an interpreter's syntax check, said against a program.
pub fn build_failure(language: Option<Language>, message: &[u8]) -> Failure {
    let said = String::from_utf8_lossy(message).to_lowercase();
    let interpreted = [Language::Python, Language::Python2, Language::JavaScript];
    let failure = match language {
        Some(language) if interpreted.contains(&language) => Failure::new("syntax error"),
        _ => Failure::new("compile error"),
    };
    let misencoded = ["non-utf-8", "codec can't decode byte", "unmappable character", "null bytes"];
    let advice = if misencoded.iter().any(|sign| said.contains(sign)) {
        "The file is not saved as UTF-8. Save it as UTF-8 in your editor."
    } else {
        "No case could run. Mend the first error; the later ones often follow from it."
    };
    failure.advise(advice).show(Exhibit::text(Exhibit::MESSAGE, message))
}

fn wrong_exit(status: i32, wanted: Option<i32>, stderr: &[u8]) -> Failure {
    if let Some(name) = exception(&String::from_utf8_lossy(stderr)).filter(|_| status != 0) {
        let failure = Failure::new(format!("crashed with {}", text::one_line(name)));
        return match name {
            "EOFError" | "NoSuchElementException" => {
                failure.advise("The program read more input than there is.")
            }
            "ModuleNotFoundError" => {
                failure.advise("It imports a module that is not installed here.")
            }
            "RecursionError" | "StackOverflowError" => failure.advise("Does the recursion end?"),
            _ => failure,
        };
    }
    let advice = format!("The program must end with status {}.", wanted.unwrap_or_default());
    Failure::new(format!("exit status {status}")).advise(advice)
}

/// The name of the last exception that Python, Java or JavaScript reported.
fn exception(stderr: &str) -> Option<&str> {
    stderr.lines().rev().find_map(|line| {
        let java =
            line.strip_prefix("Exception in thread ").and_then(|rest| rest.split_once("\" "));
        let path = java.map_or(line, |(_, rest)| rest).split(':').next()?;
        let plain = path.chars().all(|c| c.is_ascii_alphanumeric() || "._$".contains(c));
        let name = path.rsplit('.').next()?;
        let raised = name.ends_with("Error") || name.ends_with("Exception");
        (plain && raised && name.len() <= 60).then_some(name)
    })
}

fn signalled(signal: i32) -> Failure {
    match signal {
        6 => Failure::new("crashed: aborted").advise("An assertion or a library check failed."),
        8 => Failure::new("crashed: arithmetic fault").advise("Is something divided by zero?"),
        11 => Failure::new("crashed: segmentation fault").advise(
            "It touched memory that is not its own. Check indexes, pointers and recursion.",
        ),
        _ => Failure::new(format!("crashed: signal {signal}")),
    }
}
