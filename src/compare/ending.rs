//! Judges how a run ended, whatever it printed.

use super::crash;

use crate::model::{End, Evidence, Failure, Limits, Observation, Role, Verdict};

/// The failure of a run that exceeded a limit, crashed or did not end with the status `exit`.
pub fn abnormal_end(
    seen: &Observation,
    limits: &Limits,
    exit: Option<i32>,
) -> Option<(Verdict, Failure)> {
    let (verdict, failure) = match seen.end {
        End::Stopped => return None,
        End::Exit(status) if exit.is_none_or(|expected| expected == status) => return None,
        End::Exit(status) => (Verdict::Error, wrong_exit(status, exit, &seen.stderr)),
        End::Signal(signal) => (Verdict::Error, crash::of_signal(signal, &seen.stderr)),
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
        _ => failure.show(Evidence::text(Role::ErrorOutput, &seen.stderr)),
    };
    Some((verdict, failure))
}

fn wrong_exit(status: i32, expected: Option<i32>, stderr: &[u8]) -> Failure {
    crash::of_exit(status, stderr).unwrap_or_else(|| {
        let advice = format!("The program must end with status {}.", expected.unwrap_or_default());
        Failure::new(format!("exit status {status}")).advise(advice)
    })
}
