//! Builds Java as an IDE does: a class is found by what its file declares, in any folder, and a
//! file that the program does not use can't break the build.
//!
//! The sources are copied to a source root of their own, each under the name that `javac` expects.

mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use super::code::words;
use crate::model::text::one_line;
use crate::model::{Blob, Files, Language, Program, path};
use source::Source;

/// The folder that `javac` writes to, within the working folder.
pub const CLASSES: &str = ".classes";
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
    /// Further files that it may need. The build is tried with them first.
    pub optional: Vec<String>,
    /// The submitted sources that the program does not use.
    pub unused: Vec<String>,
    /// Set where the program uses a class that two files declare, and nothing tells which is meant.
    pub guess: Option<String>,
}

impl Project {
    /// `listed` holds the files that the suite's `sources` match.
    pub fn of(program: &Program, listed: &[&String]) -> Self {
        let layout = &program.recipe.layout;
        let (priorities, sources): (Vec<_>, Vec<_>) = by_priority(program).into_iter().unzip();
        let mut owners: BTreeMap<(&str, &str), usize> = BTreeMap::new();
        for (index, source) in sources.iter().enumerate() {
            for name in &source.types {
                owners.entry((&source.package, name)).or_insert(index);
            }
        }
        let main = sources.iter().position(|source| source.path == program.main).unwrap_or(0);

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

        let commands = program.recipe.command_text();
        let commands: BTreeSet<&str> = words(&commands).collect();
        let is_listed = |source: &Source| listed.iter().any(|name| *name == source.path);
        let mut roots: BTreeSet<usize> = places.keys().copied().collect();
        roots.retain(|&index| {
            let source = &sources[index];
            index == main
                || commands.contains(&*source.name)
                || (is_listed(source) && layout.support.contains(source.path))
        });
        let (used, mut required) = follow(&sources, &owners, roots);
        required.remove(&main);

        let mentions = |word: &str| used.iter().any(|&index| sources[index].has_word(word));
        if mentions("getResource") || mentions("getResourceAsStream") || mentions("getBundle") {
            files.extend(resources(program, &sources[main]));
        }
        let quoted: String = match REFLECTION.into_iter().any(mentions) {
            true => {
                used.iter().map(|&at| String::from_utf8_lossy(&files[sources[at].path])).collect()
            }
            false => String::new(),
        };
        let is_optional = |source: &Source| {
            let is_test = source.has_word("junit");
            is_listed(source) || (!quoted.is_empty() && (quoted.contains(&source.name) || !is_test))
        };
        let optional =
            places.iter().filter(|(at, _)| !used.contains(at) && is_optional(&sources[**at]));
        let in_use: BTreeSet<&str> = used.iter().map(|&index| sources[index].path).collect();
        let is_unused = |name: &&String| {
            path::has_extension(name, &["java"])
                && !in_use.contains(&***name)
                && !layout.support.contains(*name)
        };
        let rival = |(&(package, name), &owner): (&(&str, &str), &usize)| {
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
        };
        Self {
            guess: owners.iter().find_map(rival),
            unused: program.files.keys().filter(is_unused).cloned().collect(),
            optional: optional.map(|(_, place)| place.clone()).collect(),
            required: required.iter().map(|index| places[index].clone()).collect(),
            main: places[&main].clone(),
            files,
        }
    }
}

/// What Markwell had to guess in order to build `program`, if that is in Java.
pub fn guess(program: &Program) -> Option<String> {
    let is_built_here =
        program.recipe.language == Some(Language::Java) && program.recipe.build.is_none();
    is_built_here.then(|| Project::of(program, &[]).guess)?
}

/// The program's sources, each with its rank. Of two that declare one class, the earlier counts.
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

/// The sources that `roots` use, directly or not; and those among them that must be named to
/// `javac`, which looks for a class only in the file of its name.
fn follow(
    sources: &[Source],
    owners: &BTreeMap<(&str, &str), usize>,
    roots: BTreeSet<usize>,
) -> (BTreeSet<usize>, BTreeSet<usize>) {
    let mut by_name: BTreeMap<&str, Vec<(&str, &str, usize)>> = BTreeMap::new();
    for (&(package, name), &owner) in owners {
        by_name.entry(name).or_default().push((package, name, owner));
    }
    let (mut used, mut required) = (roots.clone(), roots.clone());
    let mut unread = Vec::from_iter(roots);
    while let Some(user) = unread.pop() {
        let namesakes = sources[user].words.iter().filter_map(|word| by_name.get(&**word));
        for &(package, name, owner) in namesakes.flatten() {
            if sources[user].uses(package, name) {
                required.extend((sources[owner].name != name).then_some(owner));
                unread.extend(used.insert(owner).then_some(owner));
            }
        }
    }
    (used, required)
}

/// The files that an IDE copies beside the classes, at their places there.
fn resources(program: &Program, main: &Source) -> Files {
    let (classes, own) =
        (format!("{}{CLASSES}/", program.recipe.layout.folder), path::folder(main.path));
    let mut resources = Files::new();
    for (name, contents) in program.files.iter().filter(|(name, _)| !path::is_source(name)) {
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

/// The class path, from the working folder. Support jars come first. A jar of the student's is
/// left out if it is damaged, or is an earlier build of the program.
pub fn class_path(program: &Program) -> String {
    let layout = &program.recipe.layout;
    let own_class = format!("{}.class", path::stem(&program.main));
    let is_library = |contents: &[u8]| {
        zip::ZipArchive::new(Cursor::new(contents)).is_ok_and(|jar| {
            let is_own = |entry: &str| {
                let package = path::strip_tail(entry, &own_class).map(|it| it.replace('/', "."));
                package.is_some_and(|package| {
                    let main = Source::read(&program.main, &program.files[&program.main]);
                    package.trim_end_matches('.') == main.package
                })
            };
            !(0..jar.len()).any(|index| {
                jar.by_index_data(index)
                    .is_ok_and(|it| is_own(&String::from_utf8_lossy(it.name_raw())))
            })
        })
    };
    let jars = program.files.iter().filter(|(name, _)| path::has_extension(name, &["jar"]));
    let (support, own): (Vec<_>, Vec<_>) =
        jars.partition(|(name, _)| layout.support.contains(*name));
    let jars =
        support.into_iter().chain(own.into_iter().filter(|(_, contents)| is_library(contents)));
    let jars = jars.map(|(name, _)| path::relative(name, &layout.folder));
    let named = program.recipe.env.get("CLASSPATH").cloned();
    let entries = [CLASSES, "."].map(String::from).into_iter().chain(named).chain(jars);
    entries.collect::<Vec<_>>().join(if cfg!(windows) { ";" } else { ":" })
}

/// The full name of the class with a `main` that was compiled from the file `main`.
/// The one named after the file is preferred.
pub fn main_class(main: &str, folder: &str, files: &Files) -> String {
    let classes = files.iter().filter_map(|(file, bytes)| {
        let name = file.strip_prefix(folder)?.strip_suffix(".class")?;
        let name = name.strip_prefix(CLASSES).map_or(name, |name| name.trim_start_matches('/'));
        let has = |text| has_constant(bytes, text);
        let is_named = path::name(name) == path::stem(main);
        let in_package = main.ends_with(&format!("/{}{}", path::folder(name), path::name(main)));
        let starts = (has("main"), is_named, has("([Ljava/lang/String;)V"));
        Some(((has(path::name(main)), in_package, starts), name.replace('/', ".")))
    });
    classes.max().map_or_else(|| path::stem(main).to_owned(), |(_, name)| name)
}

/// A class file spells a text constant as the byte 1, a length of two bytes, and the text.
fn has_constant(class: &[u8], text: &str) -> bool {
    let entry = [&[1][..], &(text.len() as u16).to_be_bytes(), text.as_bytes()].concat();
    class.windows(entry.len()).any(|window| window == entry)
}

/// The compiler's messages, without the source root in their paths.
pub fn plain_paths(output: &[u8]) -> Vec<u8> {
    let root = format!("{SOURCES}{}", std::path::MAIN_SEPARATOR);
    String::from_utf8_lossy(output).replace(&root, "").replace(&format!("{SOURCES}/"), "").into()
}
