//! Recognises the messages that say that a test uses a name which the student's code lacks.

use regex::regex;

/// The name in the message of a compiler or a linker, if its first error is about one, and that
/// error alone. `is_test` tells the course's files from the student's.
pub fn in_build(output: &str, is_test: impl Fn(&str) -> bool) -> Option<(String, String)> {
    let output = output.replace(['‘', '’', '`'], "'");
    let first = regex!(
        r"(?m)^(?:(\S[^:\n]*):\d+(?::\d+)?: (?:fatal )?error: |.*undefined (?:reference|symbol))"
    );
    let first = first.captures(&output)?;
    if first.get(1).is_some_and(|file| !is_test(file.as_str())) {
        return None;
    }
    let name = regex!(
        r"(?x) \A.*? (?:
            cannot\ find\ symbol \n.*\n.*\n \s*symbol:\s+\w+\ (?:<[^>]*>)?([\w$]+)
          | (?:method|constructor)\ ([\w$]+)\ in\ \w+\ \S+\ cannot\ be\ applied
          | no\ suitable\ \w+\ found\ for\ ([\w$]+) | ([\w$]+)\(.*\)\ has\ private\ access
          | (?:no\ member\ named|implicit\ declaration\ of\ function|undeclared\ (?:identifier|function)
              |unknown\ type\ name|undefined\ reference\ to|no\ matching\ function\ for\ call\ to)
              \ '(?:[\w<>,\ ]+::)*(\w+)
          | undefined\ symbol:\ (?:\w+::)*(\w+)
          | '(?:\w+::)*(\w+)'\ (?:is\ not\ a\ member|was\ not\ declared|has\ not\ been\ declared
              |undeclared|does\ not\ name|in\ namespace)
        )"
    );
    let rest = &output[first.get(0)?.start()..];
    let name = name.captures(rest)?.iter().skip(1).flatten().next()?.as_str().to_owned();
    let details = rest.lines().skip(1).take_while(|line| line.starts_with(' '));
    Some((name, Vec::from_iter(rest.lines().take(1).chain(details)).join("\n")))
}

/// The name in the message of an exception that a line of a test raised.
pub fn in_exception(exception: &str, message: &str) -> Option<String> {
    let name = match exception {
        "ImportError" => regex!(r"\Acannot import name '(\w+)'"),
        "NameError" => regex!(r"\Aname '(\w+)' is not defined"),
        // With a built-in type, the student's code has returned the wrong value.
        "AttributeError" if !message.starts_with("'NoneType'") => regex!(
            r"\A(?:module '[\w.]+'|type object '\w+'|'[A-Z]\w*' object) has no attribute '(\w+)'"
        ),
        "TypeError" => regex!(r"([\w$]+)\)? is not a (?:function|constructor)"),
        "NoSuchMethodException" | "NoSuchMethodError" => regex!(r"\.([\w$]+)\("),
        _ => return None,
    };
    Some(name.captures(message)?[1].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_missing_only_if_the_first_error_is_in_a_test() {
        let java =
            "T.java:4: error: cannot find symbol\n  s.pop();\n   ^\n  symbol:   method pop()\n";
        for (output, expected) in [
            (java, Some("pop")),
            ("T.cpp:3:5: error: ‘class Stack’ has no member named ‘pop’", Some("pop")),
            ("T.cpp:3:5: error: 'pop' is not a member of 'stack'", Some("pop")),
            ("T.c:(.text+0x9): undefined reference to `ns::Stack::pop()'", Some("pop")),
            ("s.cpp:1:1: error: 'x' was not declared in this scope", None),
            ("T.c:1:1: error: expected ';'\nT.c:2:1: error: 'x' undeclared", None),
        ] {
            let found = in_build(output, |file| file.starts_with("T."));
            assert_eq!(found.as_ref().map(|it| &*it.0), expected, "{output}");
        }
    }

    #[test]
    fn a_wrong_value_is_no_missing_method() {
        let found = |message| in_exception("AttributeError", message);
        assert_eq!(found("'Stack' object has no attribute 'pop'").as_deref(), Some("pop"));
        assert_eq!(found("'NoneType' object has no attribute 'pop'"), None);
        assert_eq!(found("'list' object has no attribute 'keys'"), None);
    }
}
