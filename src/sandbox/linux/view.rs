//! Decides which of the machine's files a program may read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::sandbox::Plan;

/// What any program or compiler may need.
const SYSTEM: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];

/// Only entries of `/etc` that start with these or [`Plan::settings`] are readable. None is secret.
const SETTINGS: [&str; 11] = [
    "alternatives",
    "crypto-policies",
    "fonts",
    "ld.so.",
    "ld-musl",
    "localtime",
    "mime.types",
    "os-release",
    "protocols",
    "services",
    "timezone",
];

/// Node.js will not start if this exists and cannot be read.
const OPENSSL: &str = "/etc/ssl/openssl.cnf";

pub const DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// The kernel's own limit on links in a path.
const MAX_LINKS: usize = 40;

#[derive(Default)]
pub struct View {
    /// Readable with everything below them. They are canonical paths, and none is inside another.
    pub roots: Vec<PathBuf>,
    /// The links that lead to them from outside, with their targets.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl View {
    pub fn of(plan: &Plan) -> Self {
        let is_setting = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let mut starts = plan.settings.iter().map(String::as_str).chain(SETTINGS);
            starts.any(|start| name.starts_with(start))
        };
        let system = SYSTEM.into_iter().chain([OPENSSL]).map(PathBuf::from);
        let settings = entries("/etc".as_ref()).filter(is_setting);
        Self::of_paths(system.chain(settings).chain(plan.readable.clone()), &plan.private)
    }

    fn of_paths(requested: impl Iterator<Item = PathBuf>, private: &[PathBuf]) -> Self {
        let mut view = Self::default();
        let mut pending: Vec<_> = requested.filter_map(|path| view.resolve(&path)).collect();
        let mut roots = BTreeSet::new();
        while let Some(path) = pending.pop() {
            if let Ok(target) = fs::read_link(&path) {
                view.links.insert(path, target);
            } else if !private.iter().any(|secret| secret.starts_with(&path)) {
                roots.insert(path);
            } else if !private.contains(&path) && path.parent().is_some() {
                // Landlock cannot exclude a subfolder, so the entries are granted one by one.
                pending.extend(entries(&path));
            }
        }
        for root in roots {
            if !view.roots.last().is_some_and(|last| root.starts_with(last)) {
                view.roots.push(root);
            }
        }
        view.links.retain(|link, _| !view.roots.iter().any(|root| link.starts_with(root)));
        view
    }

    /// The canonical path, if it exists. Each link on the way is recorded.
    fn resolve(&mut self, path: &Path) -> Option<PathBuf> {
        let mut path = path.to_owned();
        'again: for _ in 0..MAX_LINKS {
            let (mut real, mut steps) = (PathBuf::new(), path.components());
            while let Some(step) = steps.next() {
                if step == Component::ParentDir {
                    real.pop();
                    continue;
                }
                real.push(step);
                if let Ok(target) = fs::read_link(&real) {
                    path = real.parent()?.join(&target).join(steps);
                    self.links.insert(real, target);
                    continue 'again;
                }
            }
            return (real.is_absolute() && real.exists()).then_some(real);
        }
        None
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_folder_is_excluded_from_a_toolchain_and_links_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        for name in ["real/bin", "real/src/course/cases", "real/src/other", "home/venv"] {
            fs::create_dir_all(top.join(name)).unwrap();
        }
        std::os::unix::fs::symlink("real", top.join("alias")).unwrap();
        let paths = ["alias", "alias/bin", "home", "home/venv", "absent"].map(|it| top.join(it));
        let private = [top.join("real/src/course"), top.join("home")];
        let view = View::of_paths(paths.into_iter(), &private);
        assert_eq!(view.roots, ["home/venv", "real/bin", "real/src/other"].map(|it| top.join(it)));
        assert_eq!(view.links, BTreeMap::from([(top.join("alias"), "real".into())]));
    }
}
