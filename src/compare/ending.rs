//! Judges how a run ended, whatever it printed.

use super::crash;
use crate::model::{End, Evidence, Failure, Limits, Observation, Role, Verdict};

/// The failure of a run that exceeded a limit, crashed or did not end with the status `exit`.
pub fn abnormal_end(
    seen: &Observation,
    limits: &Limits,
    exit: Option<i32>,
) -> Option<(Verdict, Failure)> {
    let (cpu, wall) = (limits.cpu.as_secs_f64(), limits.wall.as_secs_f64());
    let (memory, output) = (limits.memory >> 20, limits.output >> 10);
    let mut failure = match seen.end {
        End::Stopped => return None,
        End::Exit(status) => {
            let expected = exit.filter(|expected| *expected != status)?;
            crash::of_exit(status, &seen.stderr).unwrap_or_else(|| {
                let advice = format!("The program must end with status {expected}.");
                Failure::new(format!("exit status {status}")).advise(advice)
            })
        }
        End::Signal(signal) => crash::of_signal(signal, &seen.stderr),
        End::CpuLimit => Failure::new("ran out of time")
            .advise(format!("It was stopped after {cpu} s of CPU time. Does every loop end?")),
        End::WallLimit => Failure::new("ran out of time while waiting")
            .advise(format!("It was still sleeping or waiting after {wall} s.")),
        End::MemoryLimit => Failure::new("ran out of memory")
            .advise(format!("It may use {memory} MiB. Does some data grow without limit?")),
        End::OutputLimit if seen.wrote_too_much() => {
            Failure::new("wrote too much to files").advise("Does an infinite loop write to a file?")
        }
        End::OutputLimit => Failure::new("printed too much")
            .advise(format!("It was stopped at {output} KiB. Does an infinite loop print?")),
    };
    if !seen.stderr.trim_ascii().is_empty() {
        failure = failure.show(Evidence::text(Role::ErrorOutput, &seen.stderr));
    }
    Some((verdict_of_end(seen.end), failure))
}

/// The verdict on a failed case whose run ended in this way. Any exit counts as an error.
pub fn verdict_of_end(end: End) -> Verdict {
    match end {
        End::Stopped => Verdict::WrongOutput,
        End::Exit(_) | End::Signal(_) => Verdict::Error,
        End::CpuLimit | End::WallLimit => Verdict::TimeLimit,
        End::MemoryLimit => Verdict::MemoryLimit,
        End::OutputLimit => Verdict::OutputLimit,
    }
}
