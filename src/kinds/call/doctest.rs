//! Reads the examples of a doctest, and compares their output by the rules of Python's `doctest`.
//! The comparison is made here so that no expected output enters the sandbox.

use std::borrow::Cow;

use regex::regex;

const OPTIONS: [&str; 4] = ["ELLIPSIS", "IGNORE_EXCEPTION_DETAIL", "NORMALIZE_WHITESPACE", "SKIP"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    pub source: String,
    /// As it is written. Each line ends with a line feed.
    pub expected: String,
    options: Vec<&'static str>,
}

/// The examples that are not skipped. Text between them is ignored.
pub fn parse(text: &str) -> Result<Vec<Example>, String> {
    let mut lines = text.lines().zip(1..).peekable();
    let mut examples = Vec::new();
    while let Some((line, number)) = lines.next() {
        let Some(first) = line.trim_start().strip_prefix(">>>") else { continue };
        let indent = &line[..line.len() - line.trim_start().len()];
        let code = |rest: &str, number: usize| match rest.strip_prefix(' ') {
            None if !rest.is_empty() => Err(format!("line {number} has no space after its prompt")),
            code => Ok(format!("{}\n", code.unwrap_or_default())),
        };
        let (mut source, mut expected) = (code(first, number)?, String::new());
        while let Some((line, number)) = lines.next_if(|it| it.0.trim_start().starts_with("...")) {
            source += &code(&line.trim_start()[3..], number)?;
        }
        let is_output =
            |it: &(&str, _)| !it.0.trim().is_empty() && !it.0.trim_start().starts_with(">>>");
        while let Some((line, number)) = lines.next_if(is_output) {
            let outside = || format!("line {number} is indented less than its example");
            expected += &format!("{}\n", line.strip_prefix(indent).ok_or_else(outside)?);
        }
        let options = options(&source).map_err(|name| {
            format!("line {number} has the option {name}, which is not supported")
        })?;
        let has_code =
            source.lines().map(str::trim).any(|it| !it.is_empty() && !it.starts_with('#'));
        if has_code && !options.contains(&"SKIP") {
            examples.push(Example { source, expected, options });
        }
    }
    if examples.is_empty() { Err("this doctest has no example".to_owned()) } else { Ok(examples) }
}

/// The options that a `# doctest:` comment turns on, or the first unknown one.
fn options(source: &str) -> Result<Vec<&'static str>, String> {
    let comments = regex!(r#"(?m)#\s*doctest:\s*([^\n'"]*)$"#).captures_iter(source);
    let words = comments.flat_map(|it| it.extract::<1>().1[0].split([',', ' ']));
    let known = |name: &str| OPTIONS.into_iter().find(|it| *it == name).ok_or(name.to_owned());
    words.filter_map(|word| word.strip_prefix('+')).map(known).collect()
}

impl Example {
    /// The last part of an expected traceback: the exception's class and message.
    pub fn expected_exception(&self) -> Option<&str> {
        let traceback =
            regex!(r"(?ms)\ATraceback \((?:most recent call|innermost) last\):\s*$.*?^(\w.*)");
        Some(traceback.captures(&self.expected)?.get(1)?.as_str())
    }

    pub fn accepts_output(&self, printed: &str) -> bool {
        let end = if printed.is_empty() || printed.ends_with('\n') { "" } else { "\n" };
        self.expected_exception().is_none()
            && self.matches(&self.expected, &format!("{printed}{end}"))
    }

    /// `summary` is the last line of the traceback.
    pub fn accepts_exception(&self, summary: &str) -> bool {
        let class = |text: &str| {
            let name = text.split([':', '\n']).next().unwrap_or_default();
            name.rsplit('.').next().unwrap_or_default().to_owned()
        };
        self.expected_exception().is_some_and(|expected| {
            self.matches(expected, summary)
                || (self.options.contains(&"IGNORE_EXCEPTION_DETAIL")
                    && class(expected) == class(summary))
        })
    }

    fn matches(&self, expected: &str, actual: &str) -> bool {
        let expected = regex!(r"(?m)^<BLANKLINE>[^\S\n]*$").replace_all(expected, "");
        let actual = regex!(r"(?m)^[^\S\n]+$").replace_all(actual, "");
        let [expected, actual] = [expected, actual].map(|text| {
            let text = without_numpy_types(&text);
            match self.options.contains(&"NORMALIZE_WHITESPACE") {
                true => Vec::from_iter(text.split_whitespace()).join(" "),
                false => text.into_owned(),
            }
        });
        expected == actual
            || [("1\n", "True\n"), ("0\n", "False\n")].contains(&(&expected, &actual))
            || (self.options.contains(&"ELLIPSIS") && matches_with_ellipsis(&expected, &actual))
    }
}

/// NumPy 2 shows `np.float64(1.5)` and `np.True_` where NumPy 1 shows `1.5` and `True`. A mark
/// must not depend on which is installed, or on which kind of number a student's code uses.
fn without_numpy_types(text: &str) -> Cow<'_, str> {
    regex!(r"\bnp\.(?:(True|False)_|(?:u?int\d+|float\d+|str_)\(([^()]*)\))")
        .replace_all(text, "$1$2")
}

fn matches_with_ellipsis(expected: &str, actual: &str) -> bool {
    let [first, middle @ .., last] = &Vec::from_iter(expected.split("..."))[..] else {
        return false;
    };
    let inside = actual.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inside
        .and_then(|inside| {
            middle.iter().try_fold(inside, |rest, part| Some(rest.split_once(part)?.1))
        })
        .is_some()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn example(text: &str) -> Example {
        parse(text).unwrap().remove(0)
    }

    #[test]
    fn examples_are_separated_from_prose() {
        let text = "Intro\n  >>> for a in b:\n  ...     f(a)\n  1\n   2\n\nMore\n>>> # note\n\
                    >>> g() # doctest: +SKIP\n3\n>>> h()";
        let found =
            Vec::from_iter(parse(text).unwrap().into_iter().map(|it| it.source + &it.expected));
        assert_eq!(found, ["for a in b:\n    f(a)\n1\n 2\n", "h()\n"]);
    }

    #[test]
    fn mistakes_name_their_line() {
        for (text, error) in [
            ("f(1)", "no example"),
            ("\n>>>f(1)", "line 2 has no space"),
            (" >>> f(1)\n2", "line 2 is indented less"),
            (">>> f(1) # doctest: +FAST", "option FAST"),
        ] {
            assert!(parse(text).unwrap_err().contains(error), "{text}");
        }
    }

    #[test]
    fn output_is_compared_as_in_python() {
        for (text, printed, is_accepted) in [
            (">>> a\n1", "1", true),
            (">>> a\n1", "True\n", true),
            (">>> a\nTrue", "1\n", false),
            (">>> a\n1", "1 \n", false),
            (">>> a", "1\n", false),
            (">>> a\n1\n<BLANKLINE>\n2", "1\n\n2\n", true),
            (">>> a\n(True, 1.5)", "(np.True_, np.float64(1.5))\n", true),
            (">>> a\nnp.True_", "np.False_\n", false),
            (">>> a\n[1, ...]", "[1, 2]\n", false),
            (">>> a # doctest: +ELLIPSIS\n[1, ...3...]", "[1, 2, 3]\n", true),
            (">>> a # doctest: +ELLIPSIS\naa...aa", "aaa\n", false),
            (">>> a # doctest: +NORMALIZE_WHITESPACE\n1\n2", " 1  2\n", true),
        ] {
            assert_eq!(example(text).accepts_output(printed), is_accepted, "{text}");
        }
    }

    #[test]
    fn an_exception_is_compared_without_its_stack() {
        let traceback = "\nTraceback (most recent call last):\n  ...\nValueError: low";
        let exact = example(&format!(">>> a{traceback}"));
        assert!(
            exact.accepts_exception("ValueError: low\n")
                && !exact.accepts_exception("ValueError\n")
        );
        assert!(!exact.accepts_output(&traceback[1..]));
        let loose = example(&format!(">>> a # doctest: +IGNORE_EXCEPTION_DETAIL{traceback}"));
        assert!(
            loose.accepts_exception("ValueError\n") && !loose.accepts_exception("KeyError: low\n")
        );
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn an_example_accepts_its_own_output(text in "(>>> |\\.\\.\\.|é|a| |#|\n){0,16}") {
            for example in parse(&text).unwrap_or_default() {
                prop_assert!(example.accepts_output(&example.expected));
            }
        }
    }
}
