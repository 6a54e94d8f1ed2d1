//! Decides which file stands for each one that the assignment wants.
//!
//! A file is used when its name leaves no doubt. Between two candidates, or where only
//! a file of another name could be meant, a person decides.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::name::{self, Likeness, list, quote, split, stem_and_extension};
use super::work::{Unread, Work};
use crate::model::Found;

/// Finds every entry of `wanted` in the work, and gives stray names the wanted ones.
pub fn claim(work: &mut Work, wanted: &[String]) -> BTreeMap<String, Found> {
    if let Some((path, why)) = work.unread.iter().find(|(_, why)| matches!(why, Unread::Fault(_))) {
        let fault = Found::Fault(format!("{}.", why.describe(path)));
        return wanted.iter().map(|entry| (entry.clone(), fault.clone())).collect();
    }
    let mut claims = Claims { work, wanted, found: BTreeMap::new(), taken: BTreeSet::new() };
    // A name, then the fussiest pattern, has the first pick.
    let mut order: Vec<&String> = wanted.iter().collect();
    order.sort_by_key(|entry| (is_pattern(first(entry)), Reverse(letters(first(entry)))));
    for search in [Claims::as_asked, Claims::by_likeness] {
        for entry in &order {
            if !claims.found.contains_key(*entry) {
                entry
                    .split('|')
                    .any(|choice| claims.settle(entry, choice, search(&claims, choice)));
            }
        }
    }
    for entry in order {
        if !claims.found.contains_key(entry) {
            let absent = claims.absent(entry);
            claims.found.insert(entry.clone(), absent);
        }
    }
    claims.found
}

struct Claims<'a> {
    work: &'a mut Work,
    wanted: &'a [String],
    found: BTreeMap<String, Found>,
    /// The paths that some entry uses or hesitates between.
    taken: BTreeSet<String>,
}

impl Claims<'_> {
    fn free(&self) -> impl Iterator<Item = &String> {
        self.work.files.keys().filter(|path| !self.taken.contains(*path))
    }

    /// The files that have the very name, or that fit the pattern.
    fn as_asked(&self, choice: &str) -> Vec<String> {
        if !is_pattern(choice) {
            return self
                .work
                .files
                .get_key_value(choice)
                .map(|(path, _)| path.clone())
                .into_iter()
                .collect();
        }
        let fits = |path: &&String| {
            name::fits(choice, if choice.contains('/') { path } else { split(path).1 })
        };
        let mut paths: Vec<&String> = self.free().filter(fits).collect();
        if paths.is_empty() && self.wanted.iter().any(|entry| entry == choice) {
            paths = self.work.files.keys().filter(fits).collect();
        }
        if paths.len() > 1 && !paths.iter().all(|path| self.is_helper(path, &paths)) {
            let all = paths.clone();
            paths.retain(|path| !self.is_helper(path, &all));
        }
        paths.into_iter().cloned().collect()
    }

    /// The files whose names are the wanted one in another spelling, folder or dress.
    fn by_likeness(&self, choice: &str) -> Vec<String> {
        let usable = |path: &&String| {
            has_extension(path, choice)
                && match resemblance(path, choice) {
                    Some(Likeness::Same) => true,
                    Some(Likeness::Holds) => !self.resembles_another(path, choice),
                    Some(Likeness::Aside) | None => false,
                }
        };
        // A near name must not stand in for the very one that could not be read.
        if self.work.unread.keys().any(|path| usable(&path)) {
            return Vec::new();
        }
        let mut paths: Vec<String> = self.free().filter(usable).cloned().collect();
        let very_name = |path: &String| path.ends_with(&format!("/{choice}"));
        if paths.iter().any(very_name) {
            paths.retain(very_name);
        }
        paths
    }

    /// Records what `paths` mean for the entry. False if there are none.
    fn settle(&mut self, entry: &str, choice: &str, paths: Vec<String>) -> bool {
        let Some(path) = paths.iter().min_by_key(|path| path.len()).cloned() else { return false };
        let files = &self.work.files;
        let found = if paths.iter().all(|other| files[other] == files[&path]) {
            self.misgiving(&path)
                .map_or_else(|| Found::File(self.adopt(path, choice)), Found::Unsure)
        } else {
            let (choice, paths) = (quote(choice), list(&paths));
            Found::Unsure(format!("More than one file could be {choice}: {paths}."))
        };
        self.taken.extend(paths);
        self.found.insert(entry.to_owned(), found);
        true
    }

    /// Gives a file the wanted name, by which compilers and the other files know it.
    fn adopt(&mut self, path: String, choice: &str) -> String {
        if path == choice || (is_pattern(choice) && name::fits(split(choice).1, split(&path).1)) {
            return path;
        }
        self.work.notes.push(format!("{} was used as {}.", quote(&path), quote(choice)));
        if is_pattern(choice) || split(&path).1 == split(choice).1 {
            return path;
        }
        let renamed = format!("{}{}", split(&path).0, split(choice).1);
        let blob = self.work.files[&path].clone();
        if !self.is_helper(&path, &self.work.files.keys().collect::<Vec<_>>()) {
            self.work.files.remove(&path);
        }
        self.work.files.insert(renamed.clone(), blob);
        self.taken.insert(renamed.clone());
        renamed
    }

    /// What to say of an entry that no file answers to.
    fn absent(&self, entry: &str) -> Found {
        let could_be = |path: &str| entry.split('|').any(|choice| self.could_be(path, choice));
        for (path, unread) in &self.work.unread {
            let reason = format!("{}.", unread.describe(path));
            match unread {
                Unread::File(_) if !could_be(path) => {}
                _ => return Found::Unsure(reason),
            }
        }
        let files = &self.work.files;
        let used: Vec<&String> =
            self.taken.iter().filter(|path| files.contains_key(*path)).collect();
        let spare = |path: &&String| {
            !self.is_helper(path, &used) && used.iter().all(|other| files[*other] != files[*path])
        };
        let paths: Vec<&String> = self.free().filter(|path| could_be(path)).filter(spare).collect();
        if paths.is_empty() {
            return Found::Missing;
        }
        let (wanted, paths) = (quote(first(entry)), list(paths));
        Found::Unsure(format!("No file is named {wanted}, but it could be among: {paths}."))
    }

    fn could_be(&self, path: &str, choice: &str) -> bool {
        let extension = stem_and_extension(path).1.to_lowercase();
        let wanted = stem_and_extension(choice).1;
        let any_kind = wanted.is_empty() || is_pattern(wanted);
        let may_hold_code = match extension.as_str() {
            "" | "txt" | "html" => !name::is_paperwork(path),
            other => other == "ipynb",
        };
        let kind_fits = match any_kind {
            true => !NEVER_AN_ANSWER.contains(&extension.as_str()),
            false => has_extension(path, choice) || may_hold_code,
        };
        resemblance(path, choice).is_some() || (kind_fits && !self.resembles_another(path, choice))
    }

    fn resembles_another(&self, path: &str, choice: &str) -> bool {
        let own = stem_and_extension(choice).0;
        let mut others = self.wanted.iter().flat_map(|entry| entry.split('|'));
        others.any(|other| stem_and_extension(other).0 != own && resemblance(path, other).is_some())
    }

    /// Whether one of `users` imports or includes the file.
    fn is_helper(&self, path: &str, users: &[&String]) -> bool {
        users.len() <= MAX_RIVALS && users.iter().any(|user| self.work.imports(user, path))
    }

    /// Why the file should not be run as it is, if there is a reason.
    fn misgiving(&self, path: &str) -> Option<String> {
        let mut unread = self.work.unread.iter();
        let needed = unread.find(|(other, _)| self.work.imports(path, other));
        let needed = needed.map(|(other, why)| format!("{}.", why.describe(other)));
        self.work.doubts.get(path).cloned().or(needed)
    }
}

/// Among more files than this, none is searched for imports: the cost grows as their square.
const MAX_RIVALS: usize = 100;

/// Extensions of what a program plays or a compiler writes.
const NEVER_AN_ANSWER: &[&str] = &["wav", "mp3", "aiff", "ogg", "pyc", "class", "o", "exe"];

fn first(entry: &str) -> &str {
    entry.split('|').next().unwrap_or(entry)
}

fn is_pattern(choice: &str) -> bool {
    choice.contains(['*', '?'])
}

fn letters(choice: &str) -> usize {
    choice.chars().filter(|c| !matches!(c, '*' | '?')).count()
}

/// Whether the file is of the wanted kind. Editors add `.txt` unasked.
fn has_extension(path: &str, choice: &str) -> bool {
    let wanted = stem_and_extension(choice).1;
    let (stem, extension) = stem_and_extension(path.trim_end());
    name::fits(wanted, extension)
        || (extension.eq_ignore_ascii_case("txt") && name::fits(wanted, stem_and_extension(stem).1))
}

fn resemblance(path: &str, choice: &str) -> Option<Likeness> {
    let wanted = stem_and_extension(choice).0;
    (!is_pattern(wanted)).then(|| name::likeness(stem_and_extension(path).0, wanted)).flatten()
}
