//! Reads a piece of C, C++ or Java without parsing it. The code need not be valid.

use std::collections::BTreeSet;

use regex::regex;

use crate::languages::scan::{is_word_character, without_comments, words};

/// The code with its comments and literals blanked out. Every other byte keeps its offset.
pub fn bare(source: impl AsRef<[u8]>) -> String {
    let bytes = without_comments(source.as_ref());
    String::from_utf8(bytes).unwrap_or_else(|error| {
        error.as_bytes().iter().map(|&byte| if byte < 128 { byte as char } else { ' ' }).collect()
    })
}

/// The identifiers, keywords and numbers outside comments and literals.
pub fn words_of(source: impl AsRef<[u8]>) -> BTreeSet<String> {
    words(&bare(source)).map(String::from).collect()
}

/// Describes a bracket, quote or comment that is not closed. It would break the calls after it.
pub fn unbalanced(source: &str) -> Option<String> {
    let token = regex!(
        r#"(?xs) //[^\n]* | /\*.*?\*/ | """.*?""" | \bR"\(.*?\)" | [0-9]'[0-9a-fA-F]{2}
        | "(\\.|[^"\\\n])*" | '(\\.|[^'\\\n])*' | /\* | ["'()\[\]{}]"#
    );
    let mut open = Vec::new();
    for found in token.find_iter(source).map(|found| found.as_str()) {
        match found {
            "(" | "[" | "{" => open.push(found),
            ")" | "]" | "}" => match open.pop() {
                Some(last) if ["()", "[]", "{}"].contains(&&*format!("{last}{found}")) => {}
                Some(last) => return Some(format!("`{last}` is closed by `{found}`")),
                None => return Some(format!("`{found}` closes nothing")),
            },
            "\"" | "'" | "/*" => return Some(format!("`{found}` is not closed")),
            _ => {}
        }
    }
    open.pop().map(|last| format!("`{last}` is not closed"))
}

/// The names that the code uses only as in `name(...)`, with no object, scope or type before them.
pub fn called_names(source: &str) -> BTreeSet<String> {
    let code = bare(source);
    let (mut called, mut others) = (BTreeSet::new(), BTreeSet::new());
    for name in regex!(r"[\w$]+").find_iter(&code) {
        let (before, after) = (code[..name.start()].trim_end(), code[name.end()..].trim_start());
        let follows_name = before.ends_with(is_word_character)
            && !["return", "else"].iter().any(|keyword| before.ends_with(keyword));
        let is_call = after.starts_with('(')
            && !regex!(r"^\(\s*\*\s*\w*\s*\)\s*[(\[]").is_match(after)
            && !follows_name
            && !before.ends_with(['.', '>'])
            && !before.ends_with("::");
        if is_call { &mut called } else { &mut others }.insert(name.as_str());
    }
    let keywords = "if for while switch return sizeof alignof typeof asm defined else do case \
                    void char short int long float double signed unsigned const catch ARRAY";
    others.extend(keywords.split(' '));
    called.difference(&others).filter(|name| !name.starts_with('_')).map(|&it| it.into()).collect()
}

/// False only if the [`bare`] code does no more than declare or call the function `name`.
pub fn may_define(code: &str, name: &str) -> bool {
    code.match_indices(name).any(|(at, _)| {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        if before.ends_with(is_word_character) || after.starts_with(is_word_character) {
            return false;
        }
        let (after, mut depth) = (after.trim_start(), 0);
        let end = after.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth <= 0
        });
        let rest = end.filter(|_| after.starts_with('(')).map(|end| after[end + 1..].trim_start());
        let is_use =
            rest.is_some_and(|rest| regex!(r"^([;,<=!+*/%?]|\)[\s)]*[;,<=!+*/%?])").is_match(rest));
        !is_use || before.trim_end().ends_with("define")
    })
}

/// The code without the values of its literals. Calls of one shape use the same functions.
pub fn shape(source: &str) -> String {
    let literal = regex!(r#""(\\.|[^"\\])*"|'(\\.|[^'\\])*'|(<\s*\d+|\d+\s*>)|-?\b\d{1,9}\b|\s+"#);
    let plain = literal.replace_all(source, |found: &regex::Captures| match found[0].as_bytes() {
        // An argument of a template is part of a type.
        _ if found.get(3).is_some() => found[0].to_owned(),
        [quote @ (b'"' | b'\''), ..] => char::from(*quote).to_string(),
        _ if found[0].trim().is_empty() => String::new(),
        _ => "0".to_owned(),
    });
    let list = regex!(r#"\{(0\.0|[0"'])(,(0\.0|[0"']))+\}"#);
    list.replace_all(&plain, "{$1,}").into_owned()
}

/// A directive, a declaration, a definition or a statement that is in no block.
pub struct Item<'a> {
    pub text: &'a str,
    /// Its bare code, up to its first block.
    pub head: String,
    /// Whether it defines a function, a type or a namespace.
    pub is_definition: bool,
}

impl Item<'_> {
    /// The function that it declares or defines.
    pub fn function(&self) -> Option<&str> {
        let head = self.head.trim_start();
        let annotations = regex!(r"^(@[\w.]+(\([^)]*\))?\s*)*").find(head)?.end();
        let (before, _) = head[annotations..].split_once('(')?;
        let is_other = regex!(r"^#|=|::\s*~?\w+\s*$|\b(operator|record|typedef|__attribute__)\b");
        words(before).skip(1).last().filter(|_| !is_other.is_match(before))
    }
}

pub fn items(source: &str) -> Vec<Item<'_>> {
    let code = bare(source);
    let (mut items, mut start, mut depth, mut block) = (Vec::new(), 0, 0_usize, None);
    let statement = regex!(r"^\s*($|(if|else|for|while|do|switch|try|catch|finally)\b)|^[^(]*=");
    let is_definition = |head: &str| {
        !statement.is_match(head)
            && regex!(r"\)[^()]*$|\b(class|struct|union|enum|interface|namespace)\b").is_match(head)
    };
    let token = regex!(r"(?m)^[ \t]*#(\\\r?\n|.)*|[(){};]");
    for found in token.find_iter(&code) {
        let ends = match found.as_str() {
            "(" | "{" => {
                block = block.or((depth == 0 && found.as_str() == "{").then_some(found.start()));
                depth += 1;
                false
            }
            closing @ (")" | "}") => {
                depth = depth.saturating_sub(1);
                // A type of C goes on to its `;`.
                let rest = regex!(r"^[\w\s,*\[\]]*;").is_match(&code[found.end()..]);
                let head = block.map(|block| &code[start..block]).filter(|_| closing == "}");
                depth == 0
                    && head.is_some_and(|it| is_definition(it) && (it.contains('(') || !rest))
            }
            ";" => depth == 0,
            _ => depth == 0 && code[start..found.start()].trim().is_empty(),
        };
        if ends {
            let head = code[start..block.unwrap_or(found.end())].to_owned();
            let is_definition = block.take().is_some() && is_definition(&head);
            items.push(Item { text: &source[start..found.end()], head, is_definition });
            start = found.end();
        }
    }
    let head = code[start..].to_owned();
    items.push(Item { text: &source[start..], head, is_definition: false });
    items
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_plain_calls_are_listed() {
        let code = "op g = add; List xs(3); if (g(1) > 0) s.pop(\"no(\"); ns::h(f(sizeof(int)))";
        assert_eq!(Vec::from_iter(called_names(code)), ["f"]);
    }

    #[test]
    fn a_prototype_or_a_call_defines_nothing() {
        assert!(!may_define("int abs(int); int fabs() {} x = f(abs(g(1))) + abs(2);", "abs"));
        for code in ["int abs(int a) {}", "#define abs(a) *a", "auto abs = f;", "abs(a) int a; {}"]
        {
            assert!(may_define(code, "abs"), "{code}");
        }
    }

    #[test]
    fn a_shape_keeps_types_and_drops_values() {
        assert_eq!(shape("f({1, -2}, \"a\", 3)"), shape("f({7,8,9}, \"b\\\"\", 45)"));
        for other in ["f(1.5)", "f(1, 2)", "f('a')", "f(12345678901)", "g(1)"] {
            assert_ne!(shape("f(1)"), shape(other));
        }
    }

    #[test]
    fn what_is_left_open_is_named() {
        assert_eq!(unbalanced("f(\")\", '(', '1', 1'000) // it's"), None);
        for code in ["f(", "f)", "f(]", "f(\"a)", "f() /*"] {
            assert!(unbalanced(code).is_some(), "{code}");
        }
    }

    #[test]
    fn definitions_are_told_from_statements() {
        let code = "#include <a.h>\nint f(int);\ntypedef struct { int x; } P;\n\
                    static int *g(P p) { return 0; }\nint a[] = {1}; for (;;) { h(); }";
        let items = items(code);
        let defined = items.iter().filter(|item| item.is_definition);
        assert_eq!(Vec::from_iter(defined.map(Item::function)), [None, Some("g")]);
        assert_eq!(items[1].function(), Some("f"));
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn the_items_of_any_text_add_up_to_it(source in "[af1é#=@;(){}/*\"'\\\\\n ]{0,40}") {
            let items = items(&source);
            prop_assert_eq!(&String::from_iter(items.iter().map(|item| item.text)), &source);
            prop_assert!(items.iter().filter_map(Item::function).all(|it| source.contains(it)));
            prop_assert!(called_names(&source).iter().all(|name| source.contains(name)));
            prop_assert!(!may_define(&source, "f") || source.contains('f'));
            prop_assert!(shape(&source).len() <= source.len());
            prop_assert!(unbalanced(&source).is_none() || !source.trim().is_empty());
        }
    }
}
