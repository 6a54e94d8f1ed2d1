//! Follows a Python program's imports, to find its package and the folders that it imports from.
//!
//! Only imports count. An `__init__.py` or a folder that nothing imports changes nothing.

use std::collections::BTreeSet;

use crate::encoding;
use crate::languages::language::Info;
use crate::model::{Files, Program, path};
use crate::syntax::statements::is_standard_module;

/// The name for a package whose own folder was not submitted.
const UNNAMED: &str = "submission";

/// How many import statements of one file are followed.
const MAX_IMPORTS: usize = 500;

/// Moves the working folder up to the one that holds the main file's package.
pub fn start_above_package(program: &mut Program, python: &Info) {
    let mut imports = Imports::of(program, python);
    if let Some((folder, name)) = imports.missing_package.take() {
        let package = format!("{folder}{name}/");
        program.move_files(&folder, &package, |_| true);
        let working_folder = &mut program.recipe.layout.folder;
        if let Some(rest) = working_folder.strip_prefix(&folder).filter(|rest| !rest.is_empty()) {
            *working_folder = format!("{package}{rest}");
        }
        imports = Imports::of(program, python);
    }
    let layout = &mut program.recipe.layout;
    if let Some(root) = imports.root.filter(|root| layout.folder.starts_with(root)) {
        layout.folder = root;
    }
}

/// Fills in the module name and the import path.
pub fn resolve(program: &mut Program, python: &Info) {
    let Imports { root, mut folders, .. } = Imports::of(program, python);
    let layout = &mut program.recipe.layout;
    let module = root.and_then(|root| {
        let parts = program.main.strip_prefix(&root)?.strip_suffix(".py")?;
        let module = (!parts.contains('.')).then(|| parts.replace('/', "."));
        layout.import_path.push(root);
        module
    });
    if module.is_none() {
        folders.remove(path::folder(&program.main));
    }
    layout.import_path.extend(folders.into_iter().rev());
    layout.module = module;
}

/// Whether `source` imports only from the standard library and from the program's `files`.
pub fn are_standard_or_own(source: &[u8], files: &Files) -> bool {
    read(source).iter().all(|import| {
        let top = import.module.split('/').next().unwrap_or_default();
        import.level > 0 || is_standard_module(top) || files.contains_key(&format!("{top}.py"))
    })
}

pub struct Import {
    /// The offset of its statement, with any indentation, or of the `;` or `:` before it.
    pub start: usize,
    /// The number of leading dots.
    level: usize,
    /// With `/` between its parts.
    module: String,
    names: Vec<String>,
}

impl Import {
    /// The dotted names of all that it may load, with the packages above them. Those of a relative
    /// import start with a dot.
    pub fn modules(&self) -> impl Iterator<Item = String> {
        let module = ".".repeat(self.level) + &self.module.replace('/', ".");
        let above = module.match_indices('.').map(|(at, _)| module[..at].to_owned());
        let below = self.names.iter().map(|name| format!("{module}.{name}"));
        Vec::from_iter(above.chain([module.clone()]).chain(below)).into_iter()
    }

    /// Whether it is at the start of a line of `source`, and outside any long string.
    pub fn is_top_level(&self, source: &[u8]) -> bool {
        let (before, statement) = source.split_at(self.start);
        let is_closed =
            |quotes: &[u8]| before.windows(3).filter(|&it| it == quotes).count() % 2 == 0;
        !b" \t;:".contains(&statement[0]) && is_closed(b"'''") && is_closed(b"\"\"\"")
    }
}

#[derive(Default)]
struct Imports {
    /// The folder that holds the main file's package, if that is imported.
    root: Option<String>,
    /// The other folders in which an absolute import was found.
    folders: BTreeSet<String>,
    /// A folder whose files belong in a package, and the name of that package.
    missing_package: Option<(String, String)>,
}

impl Imports {
    fn of(program: &Program, python: &Info) -> Self {
        let mut imports = Self::default();
        let mut seen = BTreeSet::from([program.main.clone()]);
        let mut unread = vec![program.main.clone()];
        while let Some(file) = unread.pop() {
            for import in program.files.get(&file).map(|source| read(source)).unwrap_or_default() {
                let found = match import.level {
                    0 => imports.absolute(program, &file, &import, python),
                    _ => imports.relative(program, &file, &import),
                };
                unread.extend(found.into_iter().filter(|name| seen.insert(name.clone())));
            }
        }
        imports
    }

    fn absolute(
        &mut self,
        program: &Program,
        file: &str,
        import: &Import,
        python: &Info,
    ) -> Vec<String> {
        let main_folder = path::folder(&program.main);
        let top = import.module.split('/').next().unwrap_or_default();
        let is_standard = python.grammar.is_some_and(|grammar| grammar.is_standard(top));
        for base in path::ancestors(main_folder).take(if is_standard { 1 } else { usize::MAX }) {
            let found = modules(program, base, import);
            if found.iter().any(|name| name != file) {
                if main_folder.starts_with(&format!("{base}{top}/")) {
                    self.raise_root(base);
                } else {
                    self.folders.insert(base.to_owned());
                }
                return found;
            }
        }
        let is_installed = is_standard || program.recipe.packages.iter().any(|name| name == top);
        if !is_installed && names_own_folder(program, file, import) {
            self.missing_package = Some((main_folder.to_owned(), top.to_owned()));
        }
        Vec::new()
    }

    fn relative(&mut self, program: &Program, file: &str, import: &Import) -> Vec<String> {
        let package = path::ancestors(path::folder(file)).nth(import.level - 1);
        let Some(package) = package else { return Vec::new() };
        if program.main.starts_with(package) && (file == program.main || self.root.is_some()) {
            match path::parent(package) {
                Some(root) if !package[root.len()..].contains('.') => self.raise_root(root),
                _ => {
                    self.missing_package.get_or_insert((package.to_owned(), UNNAMED.to_owned()));
                }
            }
        }
        modules(program, package, import)
    }

    fn raise_root(&mut self, root: &str) {
        if self.root.as_ref().is_none_or(|known| root.len() < known.len()) {
            self.root = Some(root.to_owned());
        }
    }
}

/// Whether the import has the form `from PACKAGE.sibling import name`, in a folder that is a package.
fn names_own_folder(program: &Program, file: &str, import: &Import) -> bool {
    let main_folder = path::folder(&program.main);
    let Some((_, inner)) = import.module.split_once('/') else { return false };
    let sibling = format!("{main_folder}{inner}.py");
    let has_names = |source: &[u8]| {
        let source = encoding::guess(source);
        import.names.iter().all(|name| name == "*" || source.contains(name))
    };
    sibling != file
        && program.files.contains_key(&format!("{main_folder}__init__.py"))
        && program.files.get(&sibling).is_some_and(|source| has_names(source))
}

/// The program's files that an import loads when it is looked up in `base`.
fn modules(program: &Program, base: &str, import: &Import) -> Vec<String> {
    let module = format!("{base}{}", import.module);
    let package = if import.module.is_empty() { module.clone() } else { format!("{module}/") };
    let mut candidates = vec![format!("{module}.py"), format!("{package}__init__.py")];
    for name in &import.names {
        candidates.extend([format!("{package}{name}.py"), format!("{package}{name}/__init__.py")]);
    }
    candidates.retain(|name| program.files.contains_key(name));
    candidates
}

pub fn read(source: &[u8]) -> Vec<Import> {
    let mut imports = Vec::new();
    let statement = regex::bytes::regex!(
        r"(?m-u)(?:^|^\xef\xbb\xbf|[;:])[ \t]*(?:from[ \t]*(\.*)[ \t]*([\w.]*)[ \t]+)?import[ \t]+(\([^)]*\)|[\w.,* \t]+)"
    );
    for found in statement.captures_iter(source).take(MAX_IMPORTS) {
        let text =
            |group| String::from_utf8_lossy(found.get(group).map_or(&[], |it| it.as_bytes()));
        let (list, start) = (text(3), found.get_match().start());
        let names = list.trim_matches(['(', ')']).split(',');
        let names = names.filter_map(|entry| entry.split_whitespace().next());
        if found.get(1).is_some() {
            let (level, module) = (text(1).len(), text(2).replace('.', "/"));
            imports.push(Import { start, level, module, names: names.map(String::from).collect() });
        } else {
            let whole = |name: &str| Import {
                start,
                level: 0,
                module: name.replace('.', "/"),
                names: Vec::new(),
            };
            imports.extend(names.map(whole));
        }
    }
    imports
}
