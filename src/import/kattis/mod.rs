//! Reads a Kattis problem package, in the legacy format or that of 2025.

mod flags;
mod package;
mod scoring;

use std::path::{Path, PathBuf};

pub use package::PROBLEM;

use super::draft::{Draft, DraftCase};
use super::input::CaseFolder;
use super::options::Options;
use super::pairs;
use crate::diag::Result;
use package::Package;

/// The parent folder if `path` is a package's `data` folder, and otherwise `path`.
pub fn package_root(path: &Path) -> PathBuf {
    let real = path.canonicalize().unwrap_or_default();
    match real.parent() {
        Some(parent) if real.ends_with("data") && parent.join(PROBLEM).is_file() => parent.into(),
        _ => path.to_owned(),
    }
}

pub fn recognises(folder: &CaseFolder) -> bool {
    let has_answers = |group| folder.under(group).any(|path| path.ends_with(".ans"));
    let groups = ["data/secret/", "data/sample/", "secret/", "sample/"];
    let grouped = |path: &str| groups.iter().any(|group| path.starts_with(group));
    let mut inputs = folder.under("").filter(|path| path.ends_with(".in"));
    folder.paths.contains(PROBLEM) || groups.into_iter().any(has_answers) && inputs.all(grouped)
}

pub fn read(folder: &CaseFolder, options: &Options) -> Result<Draft> {
    let package = Package::open(folder)?;
    package.check_type()?;
    let mut draft = Draft { origin: "a Kattis package".to_owned(), ..Draft::default() };
    package.describe(&mut draft)?;

    let (sample, secret) = (package.group("sample"), package.group("secret"));
    let paths = folder.under(package.data).filter(|path| !path.contains(".files/"));
    let (paths, others): (Vec<&str>, Vec<&str>) =
        paths.partition(|path| path.starts_with(&sample) || path.starts_with(&secret));
    let ungrouped = others.iter().filter(|path| path.ends_with(".in"));
    draft.left_out.extend(ungrouped.map(|path| format!("{path}: not in sample/ or secret/")));
    let pairs = pairs::find(folder, paths.into_iter(), &mut draft.left_out)?;
    let cases: Result<Vec<DraftCase>, _> = pairs.iter().map(|pair| package.case(pair)).collect();
    scoring::add_parts(&package, cases?, options.program()?, &mut draft);
    Ok(draft)
}
