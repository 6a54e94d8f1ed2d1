//! Resolves names to functions, and imports to files, across the files of a submission.

use std::collections::{BTreeSet, HashMap};

use super::grammar::Grammar;
use super::outline::{Fact, Function, Gap, Import, Kind, Named, Outline, Receiver, Target, join};
use super::tree::{ParseError, Tree};
use super::{braces, python, work};
use crate::model::{Files, path};
use crate::notebook::Listing;

/// The most files that are read for one rule.
const MAX_FILES: usize = 200;

/// The file that a rule names, and the other files that may belong to its program.
pub struct Project<'a> {
    pub grammar: Grammar,
    /// The named file comes first.
    pub sources: Vec<Source<'a>>,
    files: &'a Files,
    by_name: HashMap<String, Vec<FunctionId>>,
}

pub struct Source<'a> {
    pub path: &'a str,
    pub outline: Outline,
    imports: Vec<Import>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId {
    pub source: usize,
    pub index: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    Own(FunctionId),
    /// Something that the student did not write, with as much of its dotted name as is known.
    Library {
        path: String,
        method: bool,
    },
}

impl<'a> Source<'a> {
    fn new(path: &'a str, outline: Outline) -> Self {
        let imports = outline.facts.iter().filter_map(|fact| match &fact.kind {
            Kind::Import(import) => Some(import.clone()),
            _ => None,
        });
        Self { path, imports: imports.collect(), outline }
    }
}

impl<'a> Project<'a> {
    /// `grammar` must support rules. `grammar_of` gives a file's grammar from its name: except in
    /// Python, all files with the same grammar are linked into one program.
    pub fn read(
        files: &'a Files,
        main: &'a str,
        grammar: Grammar,
        grammar_of: fn(&str) -> Option<Grammar>,
    ) -> Result<Self, ParseError> {
        let outline = read_outline(grammar, files.get(main).ok_or(ParseError::Missing)?)?;
        let is_linked = |path: &&String| !grammar.is_python() && grammar_of(path) == Some(grammar);
        let linked = Vec::from_iter(files.keys().filter(is_linked));
        Ok(Self::new(files, Source::new(main, outline), grammar, &linked))
    }

    /// The program whose main file is a notebook with this code.
    pub fn of_cells(files: &'a Files, main: &'a str, code: &Listing) -> Result<Self, ParseError> {
        let outline = with_lines(python::outline_of_cells(code)?, &code.text());
        Ok(Self::new(files, Source::new(main, outline), Grammar::Python, &[]))
    }

    fn new(files: &'a Files, main: Source<'a>, grammar: Grammar, linked: &[&'a String]) -> Self {
        let mut project = Self { grammar, sources: vec![main], files, by_name: HashMap::new() };
        linked.iter().for_each(|path| project.add(path));
        let mut next = 0;
        while next < project.sources.len() {
            let imports = project.sources[next].imports.iter();
            let imported = imports.flat_map(|import| project.imported_files(next, import));
            imported.collect::<Vec<_>>().into_iter().for_each(|path| project.add(path));
            for (index, function) in project.sources[next].outline.functions.iter().enumerate() {
                let id = FunctionId { source: next, index };
                project.by_name.entry(function.name.clone()).or_default().push(id);
            }
            next += 1;
        }
        project
    }

    fn add(&mut self, path: &'a str) {
        if self.source_at(path).is_some() {
            return;
        }
        let file = self.files.get(path).filter(|_| self.sources.len() < MAX_FILES);
        let read = file.map_or(Err(ParseError::TooMuchWork), |it| read_outline(self.grammar, it));
        let outline = read.unwrap_or_else(|error| {
            log::debug!("rules cannot read {path}, because {error}");
            let fact = Fact { owner: None, line: 1, kind: Kind::Gap(Gap::UnreadableFile) };
            Outline { facts: vec![fact], ..Outline::default() }
        });
        self.sources.push(Source::new(path, outline));
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.sources[id.source].outline.functions[id.index]
    }

    pub fn source_at(&self, path: &str) -> Option<usize> {
        work::spend(1 + self.sources.len() / 16);
        self.sources.iter().position(|source| source.path == path)
    }

    /// Whether an import is of the submission's own code.
    pub fn is_own(&self, from: usize, import: &Import) -> bool {
        import.module.starts_with('.') || !self.imported_files(from, import).is_empty()
    }

    /// The submission's files that an import brings in.
    pub fn imported_files(&self, from: usize, import: &Import) -> Vec<&'a str> {
        work::spend(1 + import.members.len() + self.files.len() / 16);
        let has_name = |file: &&str| path::name(file) == path::name(&import.module);
        match self.grammar {
            Grammar::Python | Grammar::Python2 => {
                let members = import.members.iter().map(|name| join(&import.module, name));
                let modules = members.chain([import.module.clone()]);
                modules.filter_map(|module| self.module_file(from, &module)).collect()
            }
            _ if self.grammar.is_standard(&import.module) => Vec::new(),
            Grammar::Java => {
                let names = import.module.split('.').chain(import.members.iter().map(|m| &**m));
                let declares = |source: &&Source| {
                    source.outline.package.as_ref().is_some_and(|p| import.module.starts_with(p))
                        && names.clone().any(|name| source.outline.classes.contains(name))
                };
                self.sources.iter().filter(declares).map(|source| source.path).collect()
            }
            _ => Vec::from_iter(self.files.keys().map(String::as_str).find(has_name)),
        }
    }

    /// Python looks beside the program, or for a relative name beside the importing file.
    fn module_file(&self, from: usize, module: &str) -> Option<&'a str> {
        let name = module.trim_start_matches('.');
        let dots = module.len() - name.len();
        let mut folder: Vec<&str> =
            self.sources[if dots > 0 { from } else { 0 }].path.split('/').collect();
        folder.truncate(folder.len().saturating_sub(dots.max(1)));
        folder.extend(name.split('.').filter(|part| !part.is_empty()));
        let stem = folder.join("/");
        let names = [format!("{stem}.py"), format!("{stem}/__init__.py")];
        names.iter().find_map(|name| self.files.get_key_value(name)).map(|(path, _)| &**path)
    }

    /// Everything that a target may refer to, each with whether that is certain.
    pub fn callees(&self, from: Region, target: &Target) -> Vec<(Callee, bool)> {
        let mut pending = vec![(from.source, target.clone())];
        let (mut found, mut followed) = (Vec::new(), BTreeSet::new());
        while let Some((source, target)) = pending.pop() {
            work::spend(1);
            let callee = match target {
                Target::Own(index) => Callee::Own(FunctionId { source, index }),
                Target::Builtin(path) => Callee::Library { path, method: false },
                Target::Method(name) => {
                    found.extend(self.resolve_method(source, name));
                    continue;
                }
                Target::Named(named) => return self.named(from, &named),
                Target::Imported(path) => match self.exported(source, &path) {
                    Some(_) if followed.len() > MAX_FILES => continue,
                    Some(targets) => {
                        pending.extend(targets.into_iter().filter(|_| !followed.contains(&path)));
                        followed.insert(path);
                        continue;
                    }
                    None => Callee::Library { path, method: false },
                },
            };
            found.push((callee, true));
        }
        found
    }

    /// What a dotted name refers to, if it leads into one of the submission's modules.
    fn exported(&self, from: usize, path: &str) -> Option<Vec<(usize, Target)>> {
        let cuts = path.rmatch_indices('.').map(|(at, _)| (&path[..at], &path[at + 1..]));
        let (source, name) = [(path, "")].into_iter().chain(cuts).find_map(|(module, name)| {
            Some((self.source_at(self.module_file(from, module)?)?, name))
        })?;
        let outline = &self.sources[source].outline;
        let targets = match (outline.exports.get(name), name.rsplit_once('.')) {
            (Some(export), _) => export.targets.clone(),
            (None, Some((_, method))) => vec![Target::Method(method.to_owned())],
            (None, None) if name.is_empty() => Vec::new(),
            (None, None) => outline.wildcard_targets(name),
        };
        Some(targets.into_iter().map(|target| (source, target)).collect())
    }

    /// A Python method that its own file does not define may be defined in another file.
    fn resolve_method(&self, source: usize, name: String) -> Vec<(Callee, bool)> {
        let mut own = self.functions_named(&name);
        own.retain(|&id| id.source != source && self.function(id).class.is_some());
        let library = own.is_empty() || super::names::is_python_method(&name);
        candidates(own, library.then_some(Callee::Library { path: name, method: true }))
    }

    pub fn functions_named(&self, name: &str) -> Vec<FunctionId> {
        let found = self.by_name.get(name).cloned().unwrap_or_default();
        work::spend(found.len() * (1 + self.sources.len() / 16));
        found
    }

    fn named(&self, from: Region, named: &Named) -> Vec<(Callee, bool)> {
        let Named { receiver, name, arity } = named;
        let outlines = || self.sources.iter().map(|source| &source.outline);
        let is_own_class = |class: &str| outlines().any(|outline| outline.classes.contains(class));
        let is_variable = || outlines().any(|outline| outline.variables.contains(name));
        let class_of = |id: FunctionId| self.function(id).class.as_deref();
        let enclosing =
            from.index.and_then(|index| class_of(FunctionId { source: from.source, index }));
        let mut own = self.functions_named(name);
        own.retain(|&id| {
            let fits = self.function(id).arity.zip(*arity);
            fits.is_none_or(|((min, max), given)| (min..=max).contains(&given))
        });
        let library = |path: String, method| Some(Callee::Library { path, method });
        let (class, otherwise) = match receiver {
            Receiver::None if arity.is_none() && is_variable() => return Vec::new(),
            Receiver::None if is_own_class(name) => (Some(name.as_str()), None),
            Receiver::None => {
                let free = |id: &FunctionId| !class_of(*id).is_some_and(is_own_class);
                if enclosing.is_none() && self.grammar != Grammar::Java {
                    own.retain(free);
                }
                (enclosing, library(self.full_name(from.source, name), false))
            }
            Receiver::Object(Some(class)) if class == "super" => {
                own.retain(|&id| class_of(id) != enclosing);
                (None, library(name.clone(), true))
            }
            Receiver::Object(None) => {
                own.retain(|&id| class_of(id).is_some());
                return candidates(own, library(name.clone(), true));
            }
            Receiver::Path(path) | Receiver::Object(Some(path)) => {
                let class = path.rsplit('.').next().unwrap_or_default();
                let is_object = matches!(receiver, Receiver::Object(_));
                let is_own = is_own_class(class);
                own.retain(|&id| class_of(id).is_some_and(|of| is_own || of == class));
                let full = if class == name { path.clone() } else { join(path, name) };
                let method = is_object || self.grammar == Grammar::Java;
                (Some(class), library(full, method).filter(|_| !is_own))
            }
        };
        if own.iter().any(|&id| class_of(id) == class) {
            own.retain(|&id| class_of(id) == class);
        }
        if own.iter().any(|id| id.source == from.source) {
            own.retain(|id| id.source == from.source);
        }
        let otherwise = otherwise.filter(|_| own.is_empty());
        candidates(own, otherwise)
    }

    /// The full name of a library function that is called without a qualifier.
    fn full_name(&self, source: usize, name: &str) -> String {
        let imports = &self.sources[source].imports;
        let of_class = |import: &Import| match import.module.rsplit('.').next()? {
            last if last == name => Some(import.module.clone()),
            last if last.starts_with(char::is_uppercase) && !import.members.is_empty() => {
                Some(join(&import.module, name))
            }
            _ => None,
        };
        let full = match self.grammar {
            Grammar::Cpp => Some(join("std", name)),
            Grammar::Java => imports.iter().inspect(|_| work::spend(1)).find_map(of_class),
            _ => None,
        };
        full.unwrap_or_else(|| name.to_owned())
    }
}

/// A function of a file, or the file's top-level code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Region {
    pub source: usize,
    pub index: Option<usize>,
}

impl From<FunctionId> for Region {
    fn from(id: FunctionId) -> Self {
        Self { source: id.source, index: Some(id.index) }
    }
}

fn read_outline(grammar: Grammar, bytes: &[u8]) -> Result<Outline, ParseError> {
    let tree = Tree::new(grammar, bytes)?;
    let outline =
        if grammar.is_python() { python::outline(&tree)? } else { braces::outline(&tree) };
    Ok(with_lines(outline, tree.source()))
}

fn with_lines(mut outline: Outline, source: &str) -> Outline {
    outline.facts.sort_by_key(|fact| fact.line);
    outline.lines = source.lines().map(str::to_owned).collect();
    outline
}

fn candidates(own: Vec<FunctionId>, library: Option<Callee>) -> Vec<(Callee, bool)> {
    let certain = own.len() + usize::from(library.is_some()) == 1;
    own.into_iter().map(Callee::Own).chain(library).map(|callee| (callee, certain)).collect()
}
