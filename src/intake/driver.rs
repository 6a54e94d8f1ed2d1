//! Finds the student's work where the suite's `program` is the instructor's own driver.

use super::name::{self, list, quote};
use super::rivals::{drop_side_folders, drop_unless_all};
use super::work::{Unread, Work};
use crate::model::{Found, Language, Provided, path};

/// The student's file that stands for the driver `entry`: one that the driver uses. The driver is
/// built in its folder.
pub fn claim(work: &mut Work, entry: &str, provided: &Provided) -> Found {
    let words = &provided.words;
    let is_work =
        |path: &&String| !provided.names.contains(path::name(path)) && is_of_language(path, entry);
    let unread = work.unread.iter();
    let mut unread =
        unread.filter(|(path, why)| matches!(why, Unread::Archive(_)) || is_work(path));
    let mut paths: Vec<String> = work.files.keys().filter(is_work).cloned().collect();
    let is_named = |path: &str| words.contains(path::stem(path));
    drop_unless_all(&mut paths, |path| !is_named(path));
    let copies = drop_side_folders(&mut paths);
    drop_unless_all(&mut paths, |path| name::is_aside(path) || path::is_header(path));
    drop_unless_all(&mut paths, |path| work.source(path).contains("main("));

    let Some(found) = paths.iter().min_by_key(|path| path.matches('/').count()).cloned() else {
        return match unread.next() {
            Some((path, why)) => Found::NeedsReview(format!("{}.", why.describe(path))),
            None if work.files.keys().any(|path| path::name(path) == path::name(entry)) => {
                let reason = "is replaced by the suite's own, and there is no other source file";
                Found::NeedsReview(format!("{} {reason}.", quote(entry)))
            }
            None => Found::Missing,
        };
    };
    if let Some(doubt) = work.doubts.get(&found) {
        return Found::NeedsReview(doubt.clone());
    }
    let is_rival = |path: &&String| {
        path::name(path) == path::name(&found)
            && !path.starts_with(path::folder(&found))
            && work.files[*path] != work.files[&found]
    };
    let rivals: Vec<&String> = paths.iter().filter(is_rival).collect();
    if !rivals.is_empty() {
        let paths = list([&found].into_iter().chain(rivals));
        return Found::NeedsReview(format!("More than one file could be the work: {paths}."));
    }
    if !copies.is_empty() {
        let guess = format!("{} was taken for the work, and not {}", quote(&found), list(copies));
        work.guesses.insert(entry.to_owned(), guess);
    } else if !is_named(&found) && !words.contains("*") {
        let guess = format!(
            "{} was taken for the work, though {} does not name it",
            quote(&found),
            quote(entry)
        );
        work.guesses.insert(entry.to_owned(), guess);
    }
    Found::File(found)
}

/// Whether the driver could use the file. A script may drive a program in any language.
fn is_of_language(path: &str, driver: &str) -> bool {
    let is_c = |language| matches!(language, Some(Language::C | Language::Cpp));
    match Language::of_file(driver) {
        language if is_c(language) => is_c(Language::of_file(path)) || path::is_header(path),
        Some(Language::Java) => Language::of_file(path) == Some(Language::Java),
        _ => {
            path::is_source(path)
                || path::has_extension(path, &[path::stem_and_extension(driver).1])
        }
    }
}
