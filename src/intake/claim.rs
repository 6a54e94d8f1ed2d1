//! Decides which file stands for each one that the assignment wants.
//!
//! A file is used when its name leaves no doubt. Between two candidates, or where only
//! a file of another name could be meant, a person decides. A file that is renamed, or
//! preferred to another that could be meant, is recorded as a guess.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::driver;
use super::name::{self, Likeness, describe, list, quote, split, stem_and_extension};
use super::rivals::{self, MAX_RIVALS};
use super::work::{Unread, Work};
use crate::model::text::wanted_file;
use crate::model::{FilePattern, Found, Language, Provided, Rubric, path};

/// Finds every entry of `wanted` in the work, and gives stray names the wanted ones.
pub fn claim(work: &mut Work, rubric: &Rubric) -> BTreeMap<FilePattern, Found> {
    let Rubric { wanted, provided, .. } = rubric;
    if let Some((path, why)) =
        work.unread.iter().find(|(_, why)| matches!(why, Unread::GraderError(_)))
    {
        let fault = Found::GraderError(format!("{}.", why.describe(path)));
        return wanted.iter().map(|entry| (entry.clone(), fault.clone())).collect();
    }
    let mut claims =
        Claims { work, wanted, provided, found: BTreeMap::new(), taken: BTreeSet::new() };
    // A name, then the fussiest pattern, has the first pick.
    let (drivers, mut order): (Vec<&FilePattern>, Vec<&FilePattern>) =
        wanted.iter().partition(|entry| rubric.is_driver(entry));
    order.sort_by_key(|entry| (is_pattern(first(entry)), Reverse(letters(first(entry)))));
    for search in [Claims::as_asked, Claims::by_likeness] {
        for entry in &order {
            if !claims.found.contains_key(*entry) {
                entry
                    .split('|')
                    .any(|choice| claims.settle(entry, choice, search(&claims, entry, choice)));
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
        let found = driver::claim(claims.work, entry, &provided[entry]);
        claims.found.insert(entry.clone(), found);
    }
    claims.found
}

struct Claims<'a> {
    work: &'a mut Work,
    wanted: &'a [FilePattern],
    provided: &'a BTreeMap<FilePattern, Provided>,
    found: BTreeMap<FilePattern, Found>,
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

    /// Whether the file is a copy of one that the entry's suites provide.
    fn is_provided(&self, entry: &str, path: &str) -> bool {
        self.provided.get(entry).is_some_and(|provided| provided.names.contains(split(path).1))
    }

    /// The files that have the very name, in any folder, or that fit the pattern.
    fn as_asked(&self, entry: &str, choice: &str) -> Vec<String> {
        if !is_pattern(choice) {
            return self.named(choice);
        }
        let fits = |path: &&String| self.fits(path, choice) && !self.is_provided(entry, path);
        let mut paths: Vec<&String> = self.free().filter(fits).collect();
        if paths.is_empty() && self.wanted.iter().any(|entry| entry == choice) {
            paths = self.work.files.keys().filter(fits).collect();
        }
        paths.into_iter().cloned().collect()
    }

    /// The files whose paths end in `choice`. One that lies above another counts before it.
    fn named(&self, choice: &str) -> Vec<String> {
        let is_named = |path: &str, choice: &str| path::strip_tail(path, choice).is_some();
        let is_anothers = |path: &str| {
            let mut others = self.wanted.iter().flat_map(FilePattern::choices);
            others.any(|other| other.len() > choice.len() && is_named(path, other))
        };
        let unread = self.work.unread.keys();
        let paths = self.work.files.keys().chain(unread).filter(|path| is_named(path, choice));
        let paths: BTreeSet<&str> = paths.filter(|it| !is_anothers(it)).map(|it| &**it).collect();
        let is_highest = |path: &&str| {
            let mut above = path::ancestors(&path[..path.len() - choice.len()]).skip(1);
            !above.any(|folder| paths.contains(&*format!("{folder}{choice}")))
        };
        let highest: Vec<String> =
            paths.iter().copied().filter(is_highest).map(String::from).collect();
        let is_read = highest.iter().all(|path| self.work.files.contains_key(path));
        if is_read { highest } else { Vec::new() }
    }

    /// The files whose names are the wanted one in another spelling, folder or dress.
    fn by_likeness(&self, _entry: &str, choice: &str) -> Vec<String> {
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
        self.free().filter(usable).cloned().collect()
    }

    /// Records what `paths` mean for the entry. False if there are none.
    fn settle(&mut self, entry: &str, choice: &str, mut paths: Vec<String>) -> bool {
        let mut rivals = rivals::drop_side_folders(&mut paths);
        if is_pattern(choice) {
            rivals.extend(rivals::drop_helpers(self.work, &mut paths));
        }
        let Some(path) = paths.iter().min_by_key(|path| path.len()).cloned() else { return false };
        rivals.retain(|rival| self.work.files[rival] != self.work.files[&path]);
        // Beside a backup that has the right name, the work itself may have another.
        if let Some(backup) =
            path::ancestors(split(&path).0).filter(|it| path::is_backup(it)).last()
        {
            let outside =
                self.free().filter(|it| !it.starts_with(backup) && has_extension(it, choice));
            rivals.extend(outside.cloned());
        }
        // With a choice of languages, the order of the choices says nothing of the student's.
        let is_other_language = |other: &&str| {
            let languages = [other, choice].map(Language::of_file);
            languages[0].is_some() && languages[1].is_some() && languages[0] != languages[1]
        };
        for other in entry.split('|').filter(is_other_language) {
            let mut both = [vec![path.clone()], self.as_asked(entry, other)].concat();
            rivals::drop_side_folders(&mut both);
            rivals.extend(both.into_iter().filter(|other| *other != path));
        }
        if !rivals.is_empty() {
            let guess =
                format!("{} was taken for the program, and not {}", quote(&path), list(rivals));
            self.work.guesses.insert(entry.to_owned(), guess);
        }
        let files = &self.work.files;
        let found = if paths.iter().all(|other| files[other] == files[&path]) {
            self.misgiving(&path)
                .map_or_else(|| Found::File(self.adopt(path, entry, choice)), Found::NeedsReview)
        } else {
            let (choice, paths) = (describe(choice), list(&paths));
            Found::NeedsReview(format!("More than one file could be {choice}: {paths}."))
        };
        self.taken.extend(paths);
        self.found.insert(entry.into(), found);
        true
    }

    /// Gives a file the wanted name, by which compilers and the other files know it.
    fn adopt(&mut self, path: String, entry: &str, choice: &str) -> String {
        let namesakes = self.wanted.iter().filter(|it| split(first(it)).1 == split(choice).1);
        if !is_pattern(choice) && namesakes.count() > 1 && path::strip_tail(&path, choice).is_none()
        {
            let guess = format!("{} was taken for {}", quote(&path), quote(choice));
            self.work.guesses.insert(entry.to_owned(), guess);
        }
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
                _ => return Found::NeedsReview(reason),
            }
        }
        let files = &self.work.files;
        let used: Vec<&String> =
            self.taken.iter().filter(|path| files.contains_key(*path)).collect();
        let spare = |path: &&String| {
            !self.is_helper(path, &used)
                && !self.is_build_product(path)
                && !self.is_provided(entry, path)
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
        Found::NeedsReview(format!("{lack}, but it could be among: {}.", list(paths)))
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
        let mut others = self.wanted.iter().flat_map(FilePattern::choices);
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
