//! The options of AddressSanitizer, and its log.

use std::collections::HashMap;

use regex::regex;

use super::report::{Event, Finding, Frame, Report};
use crate::model::MemoryCause;

/// `log_threads` makes the search for leaks write a line even if it finds none. Each call of a deep
/// recursion searches the whole stack for use after return, so that stack is kept small.
pub const OPTIONS: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=1:halt_on_error=1:exitcode=0:symbolize=1:color=never:print_legend=0:\
         allocator_may_return_null=1:detect_stack_use_after_return=1:detect_odr_violation=0:\
         verify_asan_link_order=0:max_uar_stack_size_log=16:malloc_context_size=50:\
         stack_trace_format='#%n|%m|%s|%l|%o|%f'",
    ),
    ("LSAN_OPTIONS", "log_threads=1:exitcode=0"),
];

/// The functions with which a program configures the sanitizer.
const HOOKS: [&str; 6] = [
    "__asan_default_options",
    "__asan_default_suppressions",
    "__asan_on_error",
    "__lsan_default_options",
    "__lsan_default_suppressions",
    "__lsan_is_turned_off",
];

/// The compiler's flags. A hook is renamed, so the sanitizer never calls it.
pub fn flags() -> impl Iterator<Item = String> {
    let renamed = HOOKS.iter().map(|hook| format!("-D{hook}=markwell{hook}"));
    ["-fsanitize=address", "-Wl,--wrap=main"].map(String::from).into_iter().chain(renamed)
}

/// Reads the log of one process.
pub fn parse(log: &str) -> Report {
    let (mut report, lines) = (Report::default(), looked_up(log));
    // What the frames that follow belong to. `None` skips them, as for the start of a thread.
    let mut event = None;
    for line in log.lines().map(str::trim) {
        if let Some((number, frame)) = frame(line, &lines) {
            if let (Some(event), Some(finding)) = (event, report.findings.last_mut()) {
                finding.stacks.extend((number == 0).then(|| (event, Vec::new())));
                finding.stacks.last_mut().into_iter().for_each(|it| it.1.push(frame.clone()));
            }
        } else if let Some(found) = regex!(r"^(?:Direct|Indirect) leak of (\d+) ").captures(line) {
            let bytes = found[1].parse().ok();
            report.findings.push(Finding { bytes, ..Finding::new(MemoryCause::Leak) });
            event = Some(Event::Allocated);
        } else if let Some((_, error)) = line.split_once("ERROR: AddressSanitizer: ") {
            let cause = cause(error);
            report.findings.extend(cause.map(Finding::new));
            event = cause.map(|_| Event::Error);
        } else if regex!(r"^==\d+==Processing thread \d+").is_match(line) {
            report.complete = true;
        } else if is_tool_error(line) {
            let message = regex!(r"^==\d+==").replace(line, "");
            report.tool_error.get_or_insert_with(|| message.into_owned());
            event = None;
        } else if let Some(finding) = report.findings.last_mut().filter(|_| event.is_some()) {
            add_access(finding, line);
            event = next_event(line).unwrap_or(event);
        }
    }
    report
}

/// The file and the line of each object and offset that `run.sh` looked up.
type Lines<'a> = HashMap<(&'a str, u64), (&'a str, u32)>;

fn looked_up(log: &str) -> Lines<'_> {
    let entries = regex!(r"(?m)^@line\|([^|\n]*)\|0x(\w+)\|(.+):([1-9]\d*)").captures_iter(log);
    let entries = entries.filter_map(|found| {
        let [object, offset, file, line] = found.extract().1;
        Some(((object, u64::from_str_radix(offset, 16).ok()?), (file, line.parse().ok()?)))
    });
    entries.collect()
}

fn frame(text: &str, lines: &Lines) -> Option<(u32, Frame)> {
    let found = regex!(r"^#(\d+)\|([^|]*)\|(.*?)\|(\d+)\|0x(\w+)\|(.*)$").captures(text)?;
    let [number, object, file, line, offset, function] = found.extract().1;
    let (file, line) = match file {
        "<null>" => {
            let offset = u64::from_str_radix(offset, 16).ok()?;
            lines.get(&(object, offset)).copied().unwrap_or_default()
        }
        _ => (file, line.parse().ok()?),
    };
    let (object, function, file) = (object.to_owned(), function.to_owned(), file.to_owned());
    Some((number.parse().ok()?, Frame { object, function, file, line }))
}

/// `None` for a program that ran out of stack or memory, which the sanitizer itself may cause.
fn cause(error: &str) -> Option<MemoryCause> {
    let has = |words: &[&str]| words.iter().any(|word| error.contains(word));
    Some(match () {
        () if has(&["stack-overflow", "out of memory", "out-of-memory"]) => return None,
        () if has(&["heap-use-after-free"]) => MemoryCause::UseAfterFree,
        () if has(&["double-free"]) => MemoryCause::DoubleFree,
        () if has(&["attempting free"]) => MemoryCause::InvalidFree,
        () if has(&["alloc-dealloc-mismatch", "type-mismatch"]) => MemoryCause::MismatchedFree,
        () if has(&["param-overlap"]) => MemoryCause::Overlap,
        () if has(&["FPE on", "ILL on", "ABRT on"]) => return None,
        () if has(&[" on address", " on unknown address"]) => MemoryCause::InvalidAccess,
        () => MemoryCause::Other,
    })
}

fn is_tool_error(line: &str) -> bool {
    [
        "LeakSanitizer has encountered a fatal error",
        "Sanitizer failed to",
        "Shadow memory range",
        "ReserveShadowMemoryRange",
    ]
    .iter()
    .any(|sign| line.contains(sign))
}

fn add_access(finding: &mut Finding, line: &str) {
    let access = regex!(r"^(READ|WRITE) of size (\d+)|caused by a (READ|WRITE) memory access");
    let Some(found) = access.captures(line) else { return };
    finding.bytes = found.get(2).and_then(|size| size.as_str().parse().ok());
    if finding.cause == MemoryCause::InvalidAccess {
        let reads = found[0].contains("READ");
        finding.cause = if reads { MemoryCause::InvalidRead } else { MemoryCause::InvalidWrite };
    }
}

/// The event of the next stack, if `line` introduces one.
fn next_event(line: &str) -> Option<Option<Event>> {
    if line.starts_with("freed by ") {
        Some(Some(Event::Freed))
    } else if line.contains("allocated by ") {
        Some(Some(Event::Allocated))
    } else if line.contains("is located in stack of") {
        Some(Some(Event::Created))
    } else {
        (line.contains(" created by ") || line.starts_with("SUMMARY")).then_some(None)
    }
}
