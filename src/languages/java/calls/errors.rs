//! Reads the errors of `javac`, and finds the call that caused each.

use regex::regex;

use crate::languages::calls::{BuildError, Problem};
use crate::model::path;

/// The forms of a call that can't be in a lambda, since `prepare` changes a variable that it uses.
pub const AS_VALUE: u8 = 1;
pub const AS_STATEMENT: u8 = 2;

/// `calls` has the call that each line of the file `harness` belongs to.
pub fn read(output: &str, harness: &str, calls: &[Option<usize>]) -> Vec<BuildError> {
    let mut errors = Vec::new();
    let mut lines = output.lines().peekable();
    while let Some(line) = lines.next() {
        let Some(found) = regex!(r"^(.*\.java):(\d+): error: (.*)").captures(line) else {
            continue;
        };
        let details =
            std::iter::from_fn(|| lines.next_if(|it| !regex!(r"^\S*\.java:\d+: ").is_match(it)));
        // The first lines quote the source, and point into it.
        let details = details.skip_while(|line| line.trim() != "^").skip(1);
        let class = path::stem(harness);
        let details = details.filter(|line| line.starts_with(' ') && !line.contains(class));
        let file = found[1].replace('\\', "/");
        let is_harness = path::name(&file) == harness;
        let head = if is_harness { format!("error: {}", &found[3]) } else { line.to_owned() };
        let message = details.fold(head, |message, line| message + "\n" + line);
        let number = found[2].parse::<usize>().ok().filter(|_| is_harness);
        let call = number.and_then(|number| *calls.get(number.checked_sub(1)?)?);
        let problem = match problem(&message) {
            _ if !is_harness => Problem::Broken(path::stem(&file).into()),
            // The error is in `setup`.
            Problem::Other if call.is_none() => Problem::Unclear,
            problem => problem,
        };
        errors.push(BuildError { call, problem, message, is_reported_once: false, is_late: false });
    }
    errors
}

fn problem(message: &str) -> Problem {
    let name = |pattern: &regex::Regex| {
        let found = pattern.captures(message)?;
        Some(found.iter().skip(1).flatten().next()?.as_str().to_owned())
    };
    let missing = regex!(r"symbol: +\w+ (?:<.*>)?([\w$]+)|error: package ([\w$.]+) does not exist");
    let arguments = regex!(
        r"(?:method|constructor) ([\w$]+) in .* cannot be applied|no suitable \w+ found for ([\w$]+)"
    );
    let syntax = regex!(
        r"^error: (.*\bexpected$|illegal (start|char)|not a statement|unclosed|code too large|integer number)"
    );
    if message.contains("referenced from a lambda expression must be final") {
        Problem::Retry(AS_VALUE)
    } else if message.contains("'void' type not allowed here") {
        Problem::Retry(AS_STATEMENT)
    } else if let Some(name) = name(missing) {
        Problem::Missing(name)
    } else if let Some(name) = name(arguments).filter(|name| !name.starts_with("markwell")) {
        Problem::Arguments(name)
    } else if let Some(name) = name(regex!(r"error: (?:<.*>)?([\w$.]+).* has private access")) {
        Problem::Private(name)
    } else if let Some(name) = name(regex!(r"non-static \w+ (?:<.*>)?([\w$]+).* cannot be ref")) {
        Problem::NotStatic(name)
    } else if syntax.is_match(message.lines().next().unwrap_or_default()) {
        Problem::Invalid
    } else {
        Problem::Other
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn any_output_is_read(output in "(([AB]\\.java:[0-9]{1,22}: error: | |  \\^)[a-cé ]{0,9}\n){0,6}") {
            let errors = read(&output, "A.java", &[None, Some(0)]);
            prop_assert_eq!(errors.len(), output.matches("error: ").count());
            prop_assert!(errors.iter().all(|error| !error.message.contains("A.java")));
        }
    }
}
