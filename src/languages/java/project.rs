//! Arranges Java sources as an IDE does: a class is found by what its file declares, in any folder,
//! and a file that the program does not use can't break the build.
//!
//! The sources are copied to a separate source root, each under the name that `javac` expects.

use std::collections::{BTreeMap, BTreeSet};

use super::classes::CLASSES;
use super::source::Source;
use crate::languages::scan::words;
use crate::model::text::one_line;
use crate::model::{Blob, Files, Program, path};

/// The source root, within the working folder.
pub const SOURCES: &str = ".sources";

/// Words with which a program loads a class that its code need not name.
const REFLECTION: [&str; 4] = ["forName", "loadClass", "ServiceLoader", "FXMLLoader"];

pub struct Project {
    /// The program's files, with the source root and the resources.
    pub files: Files,
    /// The main file, from the working folder.
    pub main: String,
    /// The files that the program needs, which `javac` might not find by itself.
    pub required: Vec<String>,
    /// Other files that it may need. The build is tried with them first.
    pub optional: Vec<String>,
    /// The submitted sources that the program does not use.
    pub unused: Vec<String>,
}

impl Project {
    /// `listed` holds the files that the suite's `sources` match.
    pub fn of(program: &Program, listed: &[&String], is_source: fn(&str) -> bool) -> Self {
        let layout = &program.recipe.layout;
        let (_, sources): (Vec<_>, Vec<_>) = by_priority(program).into_iter().unzip();
        let Usage { owners, main, used, required } = Usage::of(program, &sources, listed);

        let mut files = program.files.clone();
        files.insert(format!("{}{CLASSES}/.keep", layout.folder), Blob::default());
        let mut places: BTreeMap<usize, String> = BTreeMap::new();
        for index in owners.values().copied().chain([main]).collect::<BTreeSet<_>>() {
            let source = &sources[index];
            let owner = owners.get(&(&*source.package, &*source.name));
            let mut place = format!("{SOURCES}/{}{}.java", source.package_folder(), source.name);
            if owner.is_some_and(|owner| *owner != index)
                || files.contains_key(&format!("{}{place}", layout.folder))
            {
                place = format!("{SOURCES}/.{index}/{}.java", source.name);
            }
            files.insert(format!("{}{place}", layout.folder), program.files[source.path].clone());
            places.insert(index, place);
        }

        let mentions = |word: &str| used.iter().any(|&index| sources[index].has_word(word));
        if mentions("getResource") || mentions("getResourceAsStream") || mentions("getBundle") {
            files.extend(resources(program, &sources[main], is_source));
        }
        let used_code: String = match REFLECTION.into_iter().any(mentions) {
            true => {
                used.iter().map(|&at| String::from_utf8_lossy(&files[sources[at].path])).collect()
            }
            false => String::new(),
        };
        let is_optional = |source: &Source| {
            let is_test = source.has_word("junit");
            listed.iter().any(|name| *name == source.path)
                || (!used_code.is_empty() && (used_code.contains(&source.name) || !is_test))
        };
        let optional =
            places.iter().filter(|(at, _)| !used.contains(at) && is_optional(&sources[**at]));
        let in_use: BTreeSet<&str> = used.iter().map(|&index| sources[index].path).collect();
        let is_unused = |name: &&String| {
            path::has_extension(name, &["java"])
                && !in_use.contains(&***name)
                && !layout.support.contains(*name)
        };
        Self {
            unused: program.files.keys().filter(is_unused).cloned().collect(),
            optional: optional.map(|(_, place)| place.clone()).collect(),
            required: required.iter().map(|index| places[index].clone()).collect(),
            main: places[&main].clone(),
            files,
        }
    }
}

/// Describes a class that the program uses and that two files of equal priority declare.
pub fn guess(program: &Program) -> Option<String> {
    let (priorities, sources): (Vec<_>, Vec<_>) = by_priority(program).into_iter().unzip();
    let Usage { owners, used, .. } = Usage::of(program, &sources, &[]);
    owners.iter().find_map(|(&(package, name), &owner)| {
        let chosen = used.contains(&owner).then_some(&sources[owner])?;
        let equals =
            (owner + 1..sources.len()).take_while(|&at| priorities[at] == priorities[owner]);
        let other = equals.map(|at| &sources[at]).find(|other| {
            other.package == package
                && other.types.iter().any(|declared| declared == name)
                && program.files[other.path].digest() != program.files[chosen.path].digest()
        })?;
        let (chosen, other) = (one_line(chosen.path), one_line(other.path));
        Some(format!("`{chosen}` and `{other}` both declare `{name}`, and the first was used"))
    })
}

/// The program's sources with their priorities. If two declare one class, the earlier is used.
fn by_priority(program: &Program) -> Vec<(impl Ord + use<>, Source<'_>)> {
    let is_class_file = |name: &str| {
        path::has_extension(name, &["java"])
            && !["module-info", "package-info"].contains(&path::stem(name))
    };
    let files =
        program.files.iter().filter(|(name, _)| **name == program.main || is_class_file(name));
    let mut sources: Vec<Source> = files.map(|(name, text)| Source::read(name, text)).collect();
    let main = sources.iter().find(|source| source.path == program.main);
    let root = main.map_or("", Source::root);
    let is_support = |source: &Source| program.recipe.layout.support.contains(source.path);
    sources.retain(|source| {
        is_support(source) || !path::is_backup(&path::relative(source.root(), root))
    });
    let rank = |source: &Source| {
        let distance = path::relative(source.root(), root).matches('/').count();
        let is_misnamed = !source.types.iter().any(|name| name == path::stem(source.path));
        let is_backup = is_misnamed && path::is_backup(path::stem(source.path));
        (!is_support(source), source.path != program.main, is_backup, distance, is_misnamed)
    };
    let mut ranked: Vec<_> = sources.into_iter().map(|source| (rank(&source), source)).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked
}

/// Which sources the program uses. Each is given by its index.
struct Usage<'a> {
    /// The source that provides each type, by package and name.
    owners: BTreeMap<(&'a str, &'a str), usize>,
    main: usize,
    used: BTreeSet<usize>,
    /// Those that `javac` must be given, since it looks for a class only in the file of its name.
    required: BTreeSet<usize>,
}

impl<'a> Usage<'a> {
    fn of(program: &Program, sources: &'a [Source], listed: &[&String]) -> Self {
        let mut owners: BTreeMap<(&str, &str), usize> = BTreeMap::new();
        for (index, source) in sources.iter().enumerate() {
            for name in &source.types {
                owners.entry((&source.package, name)).or_insert(index);
            }
        }
        let mut by_name: BTreeMap<&str, Vec<(&str, &str, usize)>> = BTreeMap::new();
        for (&(package, name), &owner) in &owners {
            by_name.entry(name).or_default().push((package, name, owner));
        }
        let main = sources.iter().position(|source| source.path == program.main).unwrap_or(0);
        let commands = program.recipe.command_text();
        let is_root = |Source { name, path, .. }: &Source| {
            let is_support = program.recipe.layout.support.contains(*path);
            words(&commands).any(|word| word == name)
                || (is_support && listed.iter().any(|it| it == path))
        };
        let roots = owners.values().copied().filter(|&index| is_root(&sources[index]));
        let mut used: BTreeSet<usize> = roots.chain([main]).collect();
        let (mut required, mut unread) = (used.clone(), Vec::from_iter(used.clone()));
        while let Some(user) = unread.pop() {
            let candidates = sources[user].words.iter().filter_map(|word| by_name.get(&**word));
            for &(package, name, owner) in candidates.flatten() {
                if sources[user].uses(package, name) {
                    required.extend((sources[owner].name != name).then_some(owner));
                    unread.extend(used.insert(owner).then_some(owner));
                }
            }
        }
        required.remove(&main);
        Self { owners, main, used, required }
    }
}

/// The files that an IDE copies beside the classes, under their paths there.
fn resources(program: &Program, main: &Source, is_source: fn(&str) -> bool) -> Files {
    let (classes, own) =
        (format!("{}{CLASSES}/", program.recipe.layout.folder), path::folder(main.path));
    let mut resources = Files::new();
    for (name, contents) in program.files.iter().filter(|(name, _)| !is_source(name)) {
        let is_resource_root = |folder: &&str| {
            ["resources/", "res/"].iter().any(|it| path::strip_tail(folder, it).is_some())
        };
        let roots =
            path::ancestors(path::folder(name)).filter(is_resource_root).chain([main.root()]);
        let places = roots.filter_map(|root| name.strip_prefix(root)).map(String::from);
        let beside = name.strip_prefix(own).map(|rest| main.package_folder() + rest);
        for place in places.chain(beside) {
            resources.insert(format!("{classes}{place}"), contents.clone());
        }
    }
    resources
}

/// The compiler's messages, without the source root in their paths.
pub fn without_source_root(output: &[u8]) -> Vec<u8> {
    let root = format!("{SOURCES}{}", std::path::MAIN_SEPARATOR);
    String::from_utf8_lossy(output).replace(&root, "").replace(&format!("{SOURCES}/"), "").into()
}
