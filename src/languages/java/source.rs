//! What one Java file declares and mentions. The file need not be valid.

use std::collections::BTreeSet;

use regex::regex;

use crate::languages::scan::{is_word_character, without_comments, words};
use crate::model::path;

pub struct Source<'a> {
    pub path: &'a str,
    /// Empty for the default package.
    pub package: String,
    /// The name that `javac` requires the file to have, without `.java`.
    pub name: String,
    /// Its top-level types.
    pub types: Vec<String>,
    /// Every type that it declares, at any depth.
    pub declared: BTreeSet<String>,
    pub imports: Vec<String>,
    pub words: BTreeSet<String>,
    code: String,
}

impl<'a> Source<'a> {
    pub fn read(path: &'a str, bytes: &[u8]) -> Self {
        let code = String::from_utf8_lossy(&without_comments(bytes)).into_owned();
        let package = regex!(r"\bpackage\s+([\w$.\s]+);").captures(&code);
        let package = package.map(|it| words(&it[1]).collect::<Vec<_>>().join("."));
        let (mut types, mut declared, mut public) = (Vec::new(), BTreeSet::new(), None);
        let (mut depth, mut is_public) = (0_usize, false);
        // A brace, the end of a statement, `public`, or the declaration of a type with its name.
        let structure =
            regex!(r"[{};]|\bpublic\b|\.\s*class\b|\b(?:class|interface|enum|record)\s+([\w$]+)");
        for found in structure.captures_iter(&code) {
            match (&found[0], found.get(1).map(|name| name.as_str().to_owned())) {
                (_, Some(name)) => {
                    if depth == 0 {
                        public = public.or(is_public.then(|| name.clone()));
                        types.push(name.clone());
                    }
                    declared.insert(name);
                    is_public = false;
                }
                ("public", _) => is_public = true,
                ("{", _) => (depth, is_public) = (depth + 1, false),
                ("}", _) => (depth, is_public) = (depth.saturating_sub(1), false),
                _ => is_public = false,
            }
        }
        let stem = path::stem(path);
        let is_identifier = stem.chars().all(is_word_character) && !stem.is_empty();
        let name = public
            .or_else(|| is_identifier.then(|| stem.to_owned()))
            .or_else(|| types.first().cloned())
            .unwrap_or_else(|| "Main".to_owned());
        if types.is_empty() {
            types.push(name.clone());
        }
        let import = regex!(r"\bimport\s+(?:static\s+)?([\w$.*]+)");
        Self {
            path,
            package: package.unwrap_or_default(),
            name,
            types,
            declared,
            imports: import.captures_iter(&code).map(|found| found[1].to_owned()).collect(),
            words: words(&code).map(String::from).collect(),
            code,
        }
    }

    /// The package as a folder.
    pub fn package_folder(&self) -> String {
        words(&self.package).map(|step| format!("{step}/")).collect()
    }

    /// The folder that its package starts in, or its own folder if the two don't match.
    pub fn root(&self) -> &'a str {
        let folder = path::folder(self.path);
        path::strip_tail(folder, &self.package_folder()).unwrap_or(folder)
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether it uses the top-level type `name` of `package`.
    pub fn uses(&self, package: &str, name: &str) -> bool {
        if !self.has_word(name) {
            return false;
        }
        let is_qualified = !package.is_empty() && self.code.contains(&format!("{package}.{name}"));
        let is_shadowed = self.declared.contains(name)
            || self.imports.iter().any(|import| import.rsplit('.').next() == Some(name));
        let is_visible = self.package == package || self.imports.contains(&format!("{package}.*"));
        is_qualified || (is_visible && !is_shadowed)
    }
}

#[cfg(test)]
mod tests {
    use super::Source;

    #[test]
    fn declarations_and_uses_are_read() {
        let text = "/* package no; */ package uni . lab; import java.util.List;
            class Dog { public class Tail {} Object kind = Dog.class; Cat cat; List list; }
            @Deprecated public final class Zoo { String text = \"class Fake {\"; }";
        let source = Source::read("zoo (1).java", text.as_bytes());
        assert_eq!((&*source.package, &*source.name), ("uni.lab", "Zoo"));
        assert_eq!(source.types, ["Dog", "Zoo"]);
        let used = ["Cat", "Tail", "List", "Fake"].map(|name| source.uses("uni.lab", name));
        assert_eq!(used, [true, false, false, false]);
        assert!(!source.uses("", "Cat"));
    }
}
