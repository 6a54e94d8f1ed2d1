//! Divides a suite's `setup` among the places in a harness where its parts are valid.

use regex::regex;

use super::code::{Item, items, words_of};
use super::{CallCode, joined};

#[derive(Default)]
pub struct Setup {
    /// Imports, and lines for the preprocessor.
    pub directives: String,
    /// What all the calls share, outside their functions.
    pub definitions: String,
    /// What each call starts with.
    pub statements: String,
}

impl Setup {
    /// A function that none of `calls` leads to is left out, since it may use one that is missing.
    pub fn for_calls(setup: &str, calls: &[CallCode]) -> Self {
        let items = items(setup);
        let has_definitions = items.iter().any(|item| item.is_definition);
        let helper = |item: &Item| item.function().filter(|_| item.is_definition).map(String::from);
        let mut kept: Vec<bool> = items.iter().map(|item| helper(item).is_none()).collect();
        let mut used = words_of(joined(calls));
        used.extend(
            items.iter().filter(|it| helper(it).is_none()).flat_map(|it| words_of(it.text)),
        );
        while let Some(at) = (0..items.len())
            .find(|&at| !kept[at] && helper(&items[at]).is_some_and(|name| used.contains(&name)))
        {
            kept[at] = true;
            used.extend(words_of(items[at].text));
        }
        let mut setup = Self::default();
        for (item, _) in items.iter().zip(kept).filter(|(_, is_kept)| *is_kept) {
            let part = if regex!(r"^\s*(#\s*(include|define)|import|using)\b").is_match(&item.head)
            {
                &mut setup.directives
            } else if has_definitions {
                &mut setup.definitions
            } else {
                &mut setup.statements
            };
            part.push_str(item.text);
        }
        setup
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_helpers_that_are_used_are_kept() {
        let text =
            "import a.B;\nint n = 1; int f() { return 1; } int g() { return f(); } int h() {}";
        let setup = Setup::for_calls(text, &[CallCode { prepare: "", expression: "g()", form: 0 }]);
        assert_eq!(setup.directives, "import a.B;");
        assert_eq!(setup.definitions, "\nint n = 1; int f() { return 1; } int g() { return f(); }");
        assert_eq!(Setup::for_calls("int n = 1; reset()", &[]).statements, "int n = 1; reset()");
    }
}
