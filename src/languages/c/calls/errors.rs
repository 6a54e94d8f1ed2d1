//! Reads the errors of GCC, Clang and their linkers, and finds the call that caused each.

use regex::regex;

use crate::languages::calls::{BuildError, Problem};

/// The form of a call that the suite's `-Werror` does not apply to.
const IGNORING_WARNINGS: u8 = 1;
/// As above, for a call that also passes a `char **` as a `const char **`, or the reverse.
pub const IGNORING_CONST: u8 = 2;

/// `calls` has the call that each line of the harness belongs to.
pub fn read(output: &str, calls: &[Option<usize>]) -> Vec<BuildError> {
    let output = output.replace(['‘', '’'], "'");
    let located = regex!(r"^(.*?):(\d+):(?:\d+:)? +(?:(?:fatal )?(error|warning|note): )?(.*)");
    let mut errors: Vec<BuildError> = Vec::new();
    // The call that the next error comes from, and whether notes belong to the last error.
    let (mut origin, mut takes_notes) = (None, false);
    for line in output.lines() {
        if let Some(function) = regex!(r"(?:: [Ii]n function `|>>> .*:\()(.*)").captures(line) {
            let number = regex!(r"markwell_call_(\d+)").captures(&function[1]);
            origin = number.and_then(|found| found[1].parse().ok());
        } else if let Some(error) = link_error(line, origin) {
            errors.push(error);
            takes_notes = false;
        } else if let Some(found) = located.captures(line) {
            let (file, text) = (&found[1], found[4].replace("markwell_calls::", ""));
            let number =
                found[2].parse::<usize>().ok().filter(|_| file.contains("markwell-calls."));
            let call = number.and_then(|number| *calls.get(number.checked_sub(1)?)?);
            let place = match file.contains("markwell-") {
                true => String::new(),
                false => format!("{file}:{}: ", &found[2]),
            };
            match (found.get(3).map(|kind| kind.as_str()), errors.last_mut()) {
                (Some("error"), _) => {
                    // An error in `setup` or in a macro of the harness may not be the student's.
                    errors.push(BuildError {
                        call: call.or(origin.take()),
                        problem: if place.is_empty() && call.is_none() {
                            Problem::Unclear
                        } else {
                            Problem::Other
                        },
                        message: format!("{place}error: {text}"),
                        is_reported_once: call.is_none(),
                        is_late: text.contains("[-Werror"),
                    });
                    takes_notes = true;
                }
                (Some("note"), Some(last)) if takes_notes => {
                    last.call = last.call.or(call);
                    let is_useful = if place.is_empty() {
                        text.contains("type")
                    } else {
                        !file.starts_with('/')
                    };
                    if is_useful && !text.contains("MARKWELL_") {
                        last.message += &format!("\n{place}note: {text}");
                    }
                }
                (Some("warning"), _) => (origin, takes_notes) = (None, false),
                (None, _) if text.starts_with("required from") => origin = call.or(origin),
                _ => {}
            }
        }
    }
    for error in &mut errors {
        error.problem = problem(&error.message).unwrap_or(error.problem.clone());
    }
    errors
}

fn link_error(line: &str, call: Option<usize>) -> Option<BuildError> {
    let found = regex!(r": (undefined reference to|multiple definition of) [`']([^']*)'");
    let found = found.captures(line)?;
    let problem = match found[1].starts_with("undefined") {
        true => Problem::NoBody(function_name(&found[2])),
        false => Problem::Other,
    };
    let (message, is_late) = (found[0][2..].to_owned(), !found[2].contains("markwell"));
    Some(BuildError { call, problem, message, is_reported_once: true, is_late })
}

fn problem(message: &str) -> Option<Problem> {
    let first = message.lines().next().unwrap_or_default();
    let missing = regex!(
        r"(?x) '([\w:]+)'\ (?:undeclared|was\ not\ declared|has\ not\ been\ declared
            |is\ not\ a\ member|(?:in\ .*)?does\ not\ name\ a)
        | (?:declaration\ of\ function|undeclared\ \w+|unknown\ type\ name|no\ member\ named)\ '(\w+)'"
    );
    let arguments = regex!(
        r"(?x) (?:arguments\ to\ function|argument\ \d+\ of|for\ call\ to|no\ known\ conversion\ .*)
        \ '([^']+)'"
    );
    let name = |found: regex::Captures| {
        function_name(found.iter().skip(1).flatten().next().map_or("", |name| name.as_str()))
    };
    Some(if let Some(found) = missing.captures(first) {
        Problem::Missing(name(found))
    } else if let Some(found) = regex!(r"'([^']+)' is (?:a )?(?:private|protected)").captures(first)
    {
        Problem::Private(name(found))
    } else if let Some(found) = regex!(r"member function '([^']+)' without object").captures(first)
    {
        Problem::NotStatic(name(found))
    } else if first.contains("incompatible-pointer-types") && differs_only_in_const(message) {
        Problem::Retry(IGNORING_CONST)
    } else if first.contains("[-Werror")
        && !regex!(r"-pointer-types|int-conversion").is_match(first)
    {
        Problem::Retry(IGNORING_WARNINGS)
    } else if let Some(found) = arguments.captures(message) {
        Problem::Arguments(name(found))
    } else if regex!(r"error: (expected|stray|missing terminating) ").is_match(first) {
        // One of the student's macros may have changed the call.
        Problem::Unclear
    } else {
        return None;
    })
}

fn differs_only_in_const(message: &str) -> bool {
    let types = regex!(r"expected '([^']*)'.* but argument is of type '([^']*)'");
    let plain = |name: &str| regex!(r"\bconst\b|\s").replace_all(name, "").into_owned();
    types.captures(message).is_some_and(|found| plain(&found[1]) == plain(&found[2]))
}

/// The name in a signature such as `int shapes::area(int) const`.
fn function_name(signature: &str) -> String {
    let head = signature.split('(').next().unwrap_or_default();
    let head = regex!(r"<.*>|\[abi:\w+\]").replace_all(head, "");
    head.rsplit([' ', '*', '&']).next().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn errors_of_clang_are_read() {
        let output = "markwell-calls.c:2:9: error: use of undeclared identifier 'mean'\n\
            ./a.h:3:1: error: no member named 'x' in 'P'\n\
            markwell-calls.c:3:1: note: in instantiation of function template requested here\n";
        let found = read(output, &[None, Some(0), Some(1)]).into_iter();
        let missing = |name: &str| Problem::Missing(name.into());
        let found = Vec::from_iter(found.map(|error| (error.call, error.problem)));
        assert_eq!(found, [(Some(0), missing("mean")), (Some(1), missing("x"))]);
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn any_output_is_read(output in "((markwell-calls\\.c|é):[0-9]{1,22}:1: (error: |note: |)[a-c'( ]{0,9}\n){0,5}") {
            let errors = read(&output, &[None, Some(0)]);
            prop_assert_eq!(errors.len(), output.matches("error: ").count());
            prop_assert!(errors.iter().all(|error| !error.message.contains("markwell")));
        }
    }
}
