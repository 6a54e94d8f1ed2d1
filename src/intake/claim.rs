//! Decides which file stands for each one that the assignment wants.
//!
//! A file is used when its name leaves no doubt. Between two candidates, or where only
//! a file of another name could be meant, a person decides. A file that is renamed, or
//! preferred to another that could be meant, is recorded as a guess.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::driver;
use super::name::{self, Likeness, describe, list, quote, split, stem_and_extension};
use super::work::{Unread, Work};
use crate::model::text::wanted_file;
use crate::model::{Found, Language, Provided, Rubric, path};

/// Finds every entry of `wanted` in the work, and gives stray names the wanted ones.
pub fn claim(work: &mut Work, rubric: &Rubric) -> BTreeMap<String, Found> {
    let Rubric { wanted, provided, .. } = rubric;
    if let Some((path, why)) = work.unread.iter().find(|(_, why)| matches!(why, Unread::Fault(_))) {
        let fault = Found::Fault(format!("{}.", why.describe(path)));
        return wanted.iter().map(|entry| (entry.clone(), fault.clone())).collect();
    }
    let mut claims =
        Claims { work, wanted, provided, found: BTreeMap::new(), taken: BTreeSet::new() };
    // A name, then the fussiest pattern, has the first pick.
    let (drivers, mut order): (Vec<&String>, Vec<&String>) =
        wanted.iter().partition(|entry| provided.drivers.contains_key(*entry));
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
    for entry in drivers {
        let found = driver::claim(claims.work, entry, provided);
        claims.found.insert(entry.clone(), found);
    }
    claims.found
}

struct Claims<'a> {
    work: &'a mut Work,
    wanted: &'a [String],
    provided: &'a Provided,
    found: BTreeMap<String, Found>,
    /// The paths that some entry uses or hesitates between.
    taken: BTreeSet<String>,
}

impl Claims<'_> {
    fn free(&self) -> impl Iterator<Item = &String> {
        self.work.files.keys().filter(|path| !self.taken.contains(*path))
    }

    /// Whether the file fits the pattern. A build product fits only a pattern for its extension.
    fn fits(&self, path: &str, pattern: &str) -> bool {
        let mut tails = path::ancestors(split(path).0).map(|folder| &path[folder.len()..]);
        let fits = match pattern.contains('/') {
            true => tails.any(|tail| name::fits(pattern, tail)),
            false => name::fits(pattern, split(path).1),
        };
        fits && !(is_pattern(stem_and_extension(pattern).1) && self.is_build_product(path))
    }

    fn is_build_product(&self, path: &str) -> bool {
        self.work.files.get(path).is_some_and(|contents| path::is_build_product(path, contents))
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
            self.fits(path, choice) && !self.provided.names.contains(split(path).1)
        };
        let mut paths: Vec<&String> = self.free().filter(fits).collect();
        if paths.is_empty() && self.wanted.iter().any(|entry| entry == choice) {
            paths = self.work.files.keys().filter(fits).collect();
        }
        paths.into_iter().cloned().collect()
    }

    /// Drops from the files that fit a pattern the tests, the earlier versions and the modules that
    /// the others import. Gives those of them that might have been the program.
    fn narrow(&self, paths: &mut Vec<String>) -> Vec<String> {
        let mut dropped = Vec::new();
        if paths.iter().all(|path| path::is_source(path)) {
            dropped = drop_unless_all(paths, |path| {
                name::is_aside(path) || split(path).1 == "__init__.py"
            });
        }
        let all = paths.clone();
        let all: Vec<&String> = all.iter().collect();
        let helpers = drop_unless_all(paths, |path| self.is_helper(path, &all));
        dropped.retain(|path| {
            let is_plainly_aside = name::words(stem_and_extension(path).0).len() > 1;
            !is_plainly_aside && !self.work.source(path).trim().is_empty()
        });
        let starts = |path: &String| {
            ["__main__", "main("].iter().any(|sign| self.work.source(path).contains(sign))
        };
        dropped.extend(helpers.into_iter().filter(starts));
        dropped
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
            // As at the top, the file of the very name counts before those in folders below it.
            let all = paths.clone();
            let is_above = |other: &String, path: &String| {
                other.len() < path.len() && path.starts_with(&other[..other.len() - choice.len()])
            };
            paths.retain(|path| !all.iter().any(|other| is_above(other, path)));
        }
        paths
    }

    /// Records what `paths` mean for the entry. False if there are none.
    fn settle(&mut self, entry: &str, choice: &str, mut paths: Vec<String>) -> bool {
        drop_unless_all(&mut paths, is_in_spare_folder);
        let mut rivals = if is_pattern(choice) { self.narrow(&mut paths) } else { Vec::new() };
        let Some(path) = paths.iter().min_by_key(|path| path.len()).cloned() else { return false };
        // With a choice of languages, the order of the choices says nothing of the student's.
        let is_other_language = |other: &&str| {
            let languages = [other, choice].map(Language::of_file);
            languages[0].is_some() && languages[1].is_some() && languages[0] != languages[1]
        };
        for other in entry.split('|').filter(is_other_language) {
            rivals.extend(self.as_asked(other).into_iter().filter(|it| !is_in_spare_folder(it)));
        }
        if !rivals.is_empty() {
            let guess =
                format!("{} was taken for the program, and not {}", quote(&path), list(rivals));
            self.work.guesses.insert(entry.to_owned(), guess);
        }
        let files = &self.work.files;
        let found = if paths.iter().all(|other| files[other] == files[&path]) {
            self.misgiving(&path)
                .map_or_else(|| Found::File(self.adopt(path, entry, choice)), Found::Unsure)
        } else {
            let (choice, paths) = (describe(choice), list(&paths));
            Found::Unsure(format!("More than one file could be {choice}: {paths}."))
        };
        self.taken.extend(paths);
        self.found.insert(entry.to_owned(), found);
        true
    }

    /// Gives a file the wanted name, by which compilers and the other files know it.
    fn adopt(&mut self, path: String, entry: &str, choice: &str) -> String {
        if path == choice || (is_pattern(choice) && name::fits(split(choice).1, split(&path).1)) {
            return path;
        }
        self.work.notes.push(format!("{} was used as {}.", quote(&path), describe(choice)));
        if is_pattern(choice) || split(&path).1 == split(choice).1 {
            return path;
        }
        if !self.differs_in_case_alone(&path, choice) {
            let guess = format!("{} was taken for {}", quote(&path), quote(choice));
            self.work.guesses.insert(entry.to_owned(), guess);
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

    /// Whether the two are one name on Windows and macOS, and no code depends on the spelling.
    fn differs_in_case_alone(&self, path: &str, choice: &str) -> bool {
        let (own, stem) = (split(path).1, stem_and_extension(path).0);
        let spelling = if stem == stem_and_extension(choice).0 { own } else { stem };
        let mut code =
            self.work.files.keys().filter(|it| path::is_source(it) || path::is_build_file(it));
        own.eq_ignore_ascii_case(split(choice).1)
            && !code.any(|file| self.work.source(file).contains(spelling))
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
            !self.is_helper(path, &used)
                && !self.is_build_product(path)
                && !self.provided.names.contains(split(path).1)
                && used.iter().all(|other| files[*other] != files[*path])
        };
        let paths: Vec<&String> = self.free().filter(|path| could_be(path)).filter(spare).collect();
        if paths.is_empty() {
            return Found::Missing;
        }
        let lack = match is_pattern(first(entry)) {
            true => format!("This needs {}. None was found", wanted_file(entry)),
            false => format!("No file is named {}", quote(first(entry))),
        };
        Found::Unsure(format!("{lack}, but it could be among: {}.", list(paths)))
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

/// Whether the file is in a folder of earlier versions or of build output.
pub fn is_in_spare_folder(path: &str) -> bool {
    path::is_backup(split(path).0) || path::is_output_folder(split(path).0)
}

/// Takes out the paths that `is_spare` selects, unless that would leave none, and gives them.
pub fn drop_unless_all(paths: &mut Vec<String>, is_spare: impl Fn(&str) -> bool) -> Vec<String> {
    if paths.len() < 2 || paths.iter().all(|path| is_spare(path)) {
        return Vec::new();
    }
    paths.extract_if(.., |path| is_spare(path)).collect()
}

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
