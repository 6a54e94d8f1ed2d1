//! Finds the student's line in a tool's stacks, and words each error for the student.

use std::cmp::Reverse;

use super::report::{Event, Finding, Frame};
use super::run::Checked;
use crate::model::text::{count, one_line};
use crate::model::{MemoryCause, Program, group, path};

/// An error as the student reads it.
#[derive(Debug)]
pub struct Described {
    pub cause: MemoryCause,
    pub text: String,
    /// Whether it is certainly an error, and certainly the student's.
    pub is_certain: bool,
}

/// Whose source a frame is in.
#[derive(PartialEq)]
enum Owner {
    /// With the file and the line.
    Student(String),
    /// The instructor's, or a library's.
    Other,
    Unknown,
}

/// The errors that are not the instructor's: invalid accesses in the order in which they
/// happened, then leaks, the largest first. Leaks from one line are added up.
pub fn errors(program: &Program, checked: &Checked) -> Vec<Described> {
    let owners = Owners { program, checked };
    let (leaks, others): (Vec<_>, Vec<_>) =
        checked.report.findings.iter().partition(|it| it.cause == MemoryCause::Leak);
    let mut errors: Vec<Described> = Vec::new();
    for error in others.into_iter().map(|finding| owners.access(finding)) {
        if errors.iter().all(|known| known.text != error.text) {
            errors.push(error);
        }
    }
    let leaks: Vec<_> = leaks.iter().filter_map(|it| Some((owners.leak(it)?, it.bytes))).collect();
    let sum = |sizes: Vec<Option<u64>>| sizes.into_iter().flatten().fold(0, u64::saturating_add);
    let leaks = group(leaks.into_iter()).into_iter();
    let mut leaks = Vec::from_iter(leaks.map(|(place, sizes)| (Reverse(sum(sizes)), place)));
    leaks.sort();
    errors.extend(leaks.into_iter().map(|(Reverse(size), place)| Described {
        cause: MemoryCause::Leak,
        is_certain: place.is_some(),
        text: format!(
            "{} leaked, allocated at {}",
            bytes(size),
            place.as_deref().unwrap_or("an unknown line")
        ),
    }));
    errors
}

fn bytes(size: u64) -> String {
    count(usize::try_from(size).unwrap_or(usize::MAX), "byte")
}

struct Owners<'a> {
    program: &'a Program,
    checked: &'a Checked,
}

impl Owners<'_> {
    /// The student's line, if it is known. `None` for a leak that is not the student's.
    fn leak(&self, finding: &Finding) -> Option<Option<String>> {
        if let Some(place) = self.place(finding, Event::Allocated) {
            return Some(Some(place));
        }
        // The first frame is the allocator, which some compilers link into the program.
        let frames = || finding.stacks.iter().flat_map(|(_, frames)| frames.iter().skip(1));
        let is_known = frames().next().is_some() && frames().all(|it| self.of(it) == Owner::Other);
        (!(is_known && self.checked.has_whole_stacks)).then_some(None)
    }

    fn access(&self, finding: &Finding) -> Described {
        let Finding { cause, bytes: size, is_doubtful, .. } = *finding;
        let mut text = cause.phrase().to_owned();
        text.extend(size.map(|size| match cause {
            MemoryCause::UseAfterFree => format!(" ({})", bytes(size)),
            _ => format!(" of {}", bytes(size)),
        }));
        let place = self.place(finding, Event::Error);
        text +=
            &place.as_ref().map_or(" outside the submitted code".into(), |it| format!(" at {it}"));
        let mut is_own = place.is_some();
        let origin = if cause == MemoryCause::Uninitialised {
            "it comes from"
        } else {
            "the variable is in the function at"
        };
        let events = [
            (Event::Freed, "the block was freed at"),
            (Event::Allocated, "the block was allocated at"),
            (Event::Created, origin),
        ];
        for (event, words) in events {
            if let Some(place) = self.place(finding, event) {
                text += &format!("; {words} {place}");
                is_own = true;
            }
        }
        Described { cause, text, is_certain: is_own && !is_doubtful }
    }

    /// The innermost line of the student's own code in the stack of `event`.
    fn place(&self, finding: &Finding, event: Event) -> Option<String> {
        let (_, frames) = finding.stacks.iter().find(|(it, _)| *it == event)?;
        frames
            .iter()
            .find_map(|it| if let Owner::Student(at) = self.of(it) { Some(at) } else { None })
    }

    fn of(&self, frame: &Frame) -> Owner {
        // Templates and inline functions of the standard library are compiled into the program.
        let is_system = frame.file.starts_with("/usr/")
            || ["/include/c++/", "/lib/gcc/", "/lib/clang/"]
                .iter()
                .any(|it| frame.file.contains(it));
        let is_startup = ["_start", "(below main)"].contains(&frame.function.as_str());
        if !self.checked.is_in_program(frame) || is_system || is_startup {
            return Owner::Other;
        }
        match self.source(&frame.file) {
            Some(name) if self.program.recipe.layout.support.contains(name) => Owner::Other,
            Some(name) if frame.line > 0 => {
                Owner::Student(format!("{}:{}", one_line(name), frame.line))
            }
            _ => Owner::Unknown,
        }
    }

    /// The program's file that a path from the debug information names. The build may have been
    /// in another sandbox than the run, so only the ends of the paths can be compared.
    fn source(&self, file: &str) -> Option<&String> {
        let mut parts = Vec::new();
        for part in file.split('/').filter(|part| !["", "."].contains(part)) {
            match part {
                ".." => parts.truncate(parts.len().saturating_sub(1)),
                _ => parts.push(part),
            }
        }
        let names = self.program.files.keys().filter(|it| parts.last() == Some(&path::name(it)));
        names.max_by_key(|name| {
            let shared = name.rsplit('/').zip(parts.iter().rev()).take_while(|(a, b)| a == *b);
            (shared.count(), Reverse(name.len()))
        })
    }
}
