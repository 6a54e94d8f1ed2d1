//! Finds the student's source file when the suite's `program` is the instructor's driver.

use super::candidates::{drop_secondary_folders, drop_unless_all};
use super::name::{self, list, quote};
use super::work::{ReadError, Work};
use crate::languages;
use crate::model::{FilePattern, Found, Provided, path};

/// Finds a student's file that the driver `entry` uses. The driver is built in that file's folder.
pub fn locate(work: &mut Work, driver: &FilePattern, provided: &Provided) -> Found {
    let words = &provided.words;
    let is_candidate =
        |path: &&String| !provided.names.contains(path::name(path)) && is_of_language(path, driver);
    let unreadable = work.unreadable.iter();
    let mut unreadable =
        unreadable.filter(|(path, why)| matches!(why, ReadError::Archive(_)) || is_candidate(path));
    let mut paths: Vec<String> = work.files.keys().filter(is_candidate).cloned().collect();
    let is_named = |path: &str| words.contains(path::stem(path));
    drop_unless_all(&mut paths, |path| !is_named(path));
    let copies = drop_secondary_folders(&mut paths);
    drop_unless_all(&mut paths, |path| name::is_secondary(path) || languages::is_header(path));
    drop_unless_all(&mut paths, |path| work.source(path).contains("main("));

    let Some(found) = paths.iter().min_by_key(|path| path.matches('/').count()).cloned() else {
        return match unreadable.next() {
            Some((path, why)) => Found::NeedsReview(why.sentence(path)),
            None if work.files.keys().any(|path| path::name(path) == path::name(driver)) => {
                let reason =
                    "is replaced by the instructor's copy, and there is no other source file";
                Found::NeedsReview(format!("{} {reason}.", quote(driver)))
            }
            None => Found::Missing,
        };
    };
    if let Some(ambiguity) = work.ambiguities.get(&found) {
        return Found::NeedsReview(ambiguity.clone());
    }
    let conflicts = |path: &&String| {
        path::name(path) == path::name(&found)
            && !path.starts_with(path::folder(&found))
            && work.files[*path] != work.files[&found]
    };
    let others: Vec<&String> = paths.iter().filter(conflicts).collect();
    if !others.is_empty() {
        let paths = list([&found].into_iter().chain(others));
        return Found::NeedsReview(format!("More than one file could be the solution: {paths}."));
    }
    let used = format!("{} was used as the solution", quote(&found));
    if !copies.is_empty() {
        work.guesses.insert(driver.clone(), format!("{used} instead of {}", list(copies)));
    } else if !is_named(&found) && !words.contains("*") {
        let guess = format!("{used}, although {} does not mention it", quote(driver));
        work.guesses.insert(driver.clone(), guess);
    }
    Found::File(found)
}

/// Whether the driver could use the file. A script may drive a program in any language.
fn is_of_language(path: &str, driver: &str) -> bool {
    let links = languages::of_file(driver).and_then(|language| language.links_with(path));
    let extension = path::stem_and_extension(driver).1;
    links.unwrap_or_else(|| languages::is_source(path) || path::has_extension(path, &[extension]))
}
