//! Finds what each mention of a name means, by Python's scoping rules.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::module::*;
use crate::syntax::names::{is_python_builtin, is_python_method};
use crate::syntax::outline::{Export, Fact, Gap, Import, Kind, Outline, Target, Use, join};
use crate::syntax::work;

/// A name that is bound more often than this may have any of its values at every mention.
/// All those mentions then share one search.
const MAX_ORDERED: usize = 32;
/// A longer path, such as repeated `node = node.next` makes, is read as any object's attribute.
const MAX_ATTRIBUTES: usize = 4;

pub(super) fn finish(mut module: Module) -> Outline {
    let mut methods: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, function) in module.outline.functions.iter().enumerate() {
        if function.class.is_some() {
            methods.entry(&function.name).or_default().push(index);
        }
    }
    let (cache, summaries) = Default::default();
    let resolver = Resolver { module: &module, methods, cache, summaries };
    // In the order of the file, so that each alias finds the answer for the one before it.
    let mut globals = Vec::from_iter(&module.scopes[GLOBAL].bindings);
    globals.sort_by_key(|(name, bindings)| (bindings.first().map(|first| first.from), *name));
    let end = Place { scope: GLOBAL, at: (usize::MAX, 0), in_loop: false };
    let exports = globals.into_iter().map(|(name, bindings)| {
        let path = Path { root: Root::Name(name.clone()), attributes: Vec::new() };
        let uses = resolver.resolve(path, end, true);
        let targets = uses.into_iter().map(|found| found.target).collect();
        (name.clone(), Export { line: bindings.last().map_or(1, |last| last.from.0), targets })
    });
    let exports = exports.collect();
    let facts: Vec<Fact> = module.mentions.iter().flat_map(|m| resolver.facts(m)).collect();
    module.outline.exports = exports;
    module.outline.facts.extend(facts);
    module.outline
}

struct Resolver<'a> {
    module: &'a Module,
    /// The functions of the file's classes, by name.
    methods: HashMap<&'a str, Vec<usize>>,
    /// The result of each finished search.
    cache: RefCell<HashMap<Start<'a>, Vec<Use>>>,
    summaries: RefCell<HashMap<(usize, &'a str), Summary>>,
}

/// Where a search starts: a variable, the attributes taken from it, and whether that is called.
type Start<'a> = (Variable<'a>, Vec<String>, bool);

/// A name in a scope, with the values that it may have at some place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variable<'a> {
    scope: usize,
    name: &'a str,
    /// How many of its bindings may have run.
    bound: usize,
}

/// What is true of all bindings of a name.
#[derive(Clone, Copy)]
struct Summary {
    harmless: bool,
    /// None is a definition, an import or a parameter.
    assigned: bool,
}

/// The search for the possible targets of one mention.
#[derive(Default)]
struct Search<'a> {
    called: bool,
    found: Vec<Use>,
    /// Paths yet to follow.
    pending: Vec<(Path, Place)>,
    /// Each visited variable with its first attribute. This ends cycles such as `a = b; b = a`.
    seen: HashSet<(Variable<'a>, Option<String>)>,
    start: Option<Start<'a>>,
}

impl Search<'_> {
    fn add(&mut self, target: Target, certain: bool) {
        work::spend(work::RESULT);
        self.found.push(Use { target, called: self.called, certain });
    }

    /// Adds a function of this file as a certain target, if there is one.
    fn add_own(&mut self, function: Option<usize>) {
        function.into_iter().for_each(|index| self.add(Target::Own(index), true));
    }
}

impl<'a> Resolver<'a> {
    fn facts(&self, mention: &Mention) -> Vec<Fact> {
        let mut kinds = Vec::new();
        for found in self.resolve(mention.path.clone(), mention.place, mention.argument.is_some()) {
            kinds.extend(self.dynamic_facts(&found.target, mention));
            kinds.push(Kind::Use(found));
        }
        let fact = |kind| Fact { owner: mention.owner, line: mention.place.at.0, kind };
        kinds.into_iter().map(fact).collect()
    }

    /// What a use of `eval`, `getattr` or a similar function imports or hides.
    fn dynamic_facts(&self, target: &Target, mention: &Mention) -> Vec<Kind> {
        let (Target::Builtin(name) | Target::Imported(name)) = target else { return Vec::new() };
        let text =
            if let Some(Argument::Text(text)) = &mention.argument { Some(text) } else { None };
        let gaps: &[Gap] = match name.as_str() {
            "__import__" | "importlib.import_module" | "importlib.__import__" => match text {
                Some(module) => return vec![Kind::Import(Import::of(module.clone()))],
                None => &[Gap::DynamicImport],
            },
            "importlib.util.module_from_spec" => &[Gap::DynamicImport],
            "runpy.run_module" | "imp.load_module" => &[Gap::DynamicImport],
            "eval" | "exec" if self.is_harmless(mention) => &[],
            "exec" if text.is_some_and(|code| !code.contains("import")) => &[Gap::DynamicCode],
            "eval" if !self.module.import_in_string => &[Gap::DynamicCode],
            "eval" | "exec" | "execfile" => &[Gap::DynamicCode, Gap::DynamicImport],
            "getattr" if text.is_none() => &[Gap::DynamicName],
            "globals" | "locals" | "vars" | "operator.methodcaller" => &[Gap::DynamicName],
            "builtins" | "__dict__" | "sys.modules" => &[Gap::DynamicName],
            _ => &[],
        };
        gaps.iter().copied().map(Kind::Gap).collect()
    }

    /// `eval(input())` is how many beginners read a list, and it hides none of their code.
    fn is_harmless(&self, mention: &Mention) -> bool {
        let harmless = |name: &str| Some(self.summary(name, mention.place.scope)?.harmless);
        match &mention.argument {
            Some(Argument::Input(names)) => names.iter().all(|name| harmless(name) == Some(true)),
            Some(Argument::Text(text)) => !text.contains(char::is_alphabetic),
            _ => false,
        }
    }

    fn summary(&self, name: &str, start: usize) -> Option<Summary> {
        let (scope, name, bindings) = self.lookup(name, start)?;
        let all = |test: fn(&Value) -> bool| bindings.iter().all(|binding| test(&binding.value));
        Some(*self.summaries.borrow_mut().entry((scope, name)).or_insert_with(|| Summary {
            harmless: all(|value| matches!(value, Value::Harmless)),
            assigned: all(|value| matches!(value, Value::Alias(_) | Value::Harmless)),
        }))
    }

    fn resolve(&self, path: Path, place: Place, called: bool) -> Vec<Use> {
        let mut search = Search { called, pending: vec![(path, place)], ..Search::default() };
        while let Some((Path { root, attributes }, place)) = search.pending.pop() {
            work::spend(1 + attributes.len());
            let attributes = attributes.strip_suffix(&["__call__".into()]).unwrap_or(&attributes);
            match &root {
                Root::Name(_) if attributes.len() > MAX_ATTRIBUTES && search.start.is_some() => {
                    self.any_object(attributes, &mut search);
                }
                Root::Name(name) => self.name(name, attributes, place, &mut search),
                Root::Module(module) => imported(module, attributes, &mut search),
                Root::Lambda(at) => search.add_own(self.module.lambdas.get(at).copied()),
                Root::Result(name) => self.result(name, attributes, place, &mut search),
                Root::Literal => self.library_method(attributes, true, &mut search),
                Root::Other => self.any_object(attributes, &mut search),
            }
        }
        let mut distinct = HashSet::new();
        search.found.retain(|found| distinct.insert(found.clone()));
        self.cache.borrow_mut().extend(search.start.map(|start| (start, search.found.clone())));
        search.found
    }

    /// The scope that holds `name` as seen from `scope`, with its bindings there.
    fn lookup(&self, name: &str, start: usize) -> Option<(usize, &'a str, &'a [Binding])> {
        let mut index = start;
        loop {
            work::spend(1);
            let scope = &self.module.scopes[index];
            let visible = index == start || !matches!(scope.kind, ScopeKind::Class(..));
            if let Some((name, bindings)) = scope.bindings.get_key_value(name).filter(|_| visible) {
                return Some((index, name, bindings));
            }
            index = scope.nonlocals.get(name).copied().filter(|&to| to < index).or(scope.parent)?;
        }
    }

    fn name(&self, name: &str, attributes: &[String], place: Place, search: &mut Search<'a>) {
        let Some((scope, name, bindings)) = self.lookup(name, place.scope) else {
            return self.unbound(name, attributes, search);
        };
        let here = scope == place.scope && !place.in_loop;
        let has_run = |binding: &&Binding| !here || binding.from <= place.at;
        let ordered = bindings.len() <= MAX_ORDERED;
        let earlier = bindings.iter().take(MAX_ORDERED).filter(has_run).count();
        let called = search.called && attributes.is_empty();
        if earlier == 0 {
            // In a function that would be an error, unless it means to call the built-in.
            let in_function = self.module.scopes[scope].kind != ScopeKind::Module;
            return match in_function && !called {
                true => self.any_object(attributes, search),
                false => self.unbound(name, attributes, search),
            };
        }
        let variable =
            Variable { scope, name, bound: if ordered { earlier } else { bindings.len() } };
        if !search.seen.insert((variable, attributes.first().cloned())) {
            return;
        }
        let key = (variable, attributes.to_vec(), search.called);
        if let Some(known) = self.cache.borrow().get(&key) {
            return known.iter().for_each(|found| search.add(found.target.clone(), found.certain));
        }
        search.start.get_or_insert(key);
        work::spend(variable.bound);
        let mut bindings: Vec<&Binding> =
            bindings.iter().filter(|binding| !ordered || has_run(binding)).collect();
        let defines = |b: &&Binding| b.unconditional && matches!(b.value, Value::Function(_));
        if let Some(last) = bindings.iter().rposition(defines) {
            bindings.drain(..last);
        }
        // After a top-level `max, at = ...`, `max(xs)` in a function may still mean the built-in.
        if called && scope == GLOBAL && bindings.iter().all(|b| self.is_plain_data(&b.value)) {
            self.unbound(name, attributes, search);
        }
        match self.enclosing_class(scope).filter(|_| matches!(name, "self" | "cls")) {
            Some(class) if attributes.len() == 1 => self.member(class, attributes, search),
            _ => bindings.iter().for_each(|binding| self.value(&binding.value, attributes, search)),
        }
    }

    fn is_plain_data(&self, value: &Value) -> bool {
        match value {
            Value::Alias(paths) => paths.iter().all(|alias| match &alias.path.root {
                _ if alias.through_call => true,
                Root::Lambda(_) | Root::Module(_) => false,
                Root::Name(name) => {
                    self.summary(name, alias.place.scope).is_some_and(|it| it.assigned)
                }
                _ => true,
            }),
            Value::Harmless | Value::Data => true,
            Value::Function(_) | Value::Class(_) | Value::Import(_) => false,
        }
    }

    fn unbound(&self, name: &str, attributes: &[String], search: &mut Search) {
        match name {
            "__builtins__" => imported("builtins", attributes, search),
            _ if !is_python_builtin(name) => {
                for module in &self.module.outline.wildcards {
                    imported(&join(module, name), attributes, search);
                }
                self.any_object(attributes, search);
            }
            _ if attributes.is_empty() => search.add(Target::Builtin(name.to_owned()), true),
            _ => self.library_method(attributes, true, search),
        }
    }

    fn value(&self, value: &Value, attributes: &[String], search: &mut Search) {
        match value {
            Value::Function(index) if attributes.is_empty() => search.add_own(Some(*index)),
            Value::Class(class) if attributes.is_empty() => {
                search.add_own(self.method(*class, "__init__").filter(|_| search.called));
            }
            Value::Class(class) => self.member(*class, attributes, search),
            Value::Import(module) => imported(module, attributes, search),
            Value::Alias(paths) => {
                let called = search.called && attributes.is_empty();
                let before = search.pending.len();
                work::spend(paths.len());
                for alias in paths.iter().filter(|alias| called || !alias.through_call) {
                    let mut path = alias.path.clone();
                    path.attributes.extend_from_slice(attributes);
                    search.pending.push((path, alias.place));
                }
                if search.pending.len() == before {
                    self.any_object(attributes, search);
                }
            }
            Value::Harmless => self.library_method(attributes, true, search),
            Value::Function(_) | Value::Data => self.any_object(attributes, search),
        }
    }

    /// An attribute of the result of `name(...)`, or that value itself.
    fn result(&self, name: &str, attributes: &[String], place: Place, search: &mut Search) {
        let bindings = self.lookup(name, place.scope).map(|(_, _, bindings)| bindings);
        match (bindings.and_then(<[Binding]>::last).map(|binding| &binding.value), attributes) {
            (Some(Value::Class(class)), [_]) => self.member(*class, attributes, search),
            // What a function returns may be one that is written inside it.
            (Some(Value::Function(index)), []) if search.called => {
                let functions = self.module.outline.functions.iter().enumerate().skip(*index + 1);
                let inner = functions.take_while(|(_, function)| function.within >= Some(*index));
                inner.for_each(|(inner, _)| search.add(Target::Own(inner), false));
            }
            (None, [_]) if name == "super" => {
                let bases = self.enclosing_class(place.scope).map(|class| self.bases(class));
                let found =
                    bases.and_then(|b| b.iter().find_map(|&b| self.method(b, &attributes[0])));
                match found {
                    Some(index) => search.add(Target::Own(index), true),
                    None if attributes[0] == "__init__" => {}
                    None => self.library_method(attributes, true, search),
                }
            }
            (None, [_]) if is_python_builtin(name) => self.library_method(attributes, true, search),
            _ => self.any_object(attributes, search),
        }
    }

    fn enclosing_class(&self, scope: usize) -> Option<usize> {
        let scopes = &self.module.scopes;
        std::iter::successors(Some(scope), |&index| scopes[index].parent)
            .inspect(|_| work::spend(1))
            .find(|&index| matches!(scopes[index].kind, ScopeKind::Class(..)))
    }

    fn bases(&self, class: usize) -> Vec<usize> {
        let ScopeKind::Class(_, names) = &self.module.scopes[class].kind else { return Vec::new() };
        let bindings = names.iter().filter_map(|name| self.lookup(name, class));
        let base = |binding: &Binding| match binding.value {
            Value::Class(base) if base < class => Some(base),
            _ => None,
        };
        let bindings = bindings.inspect(|(_, _, bindings)| work::spend(bindings.len()));
        bindings.filter_map(|(_, _, bindings)| bindings.iter().rev().find_map(base)).collect()
    }

    fn method(&self, class: usize, name: &str) -> Option<usize> {
        let mut classes = vec![class];
        while let Some(class) = classes.pop() {
            work::spend(1);
            let last = self.module.scopes[class].bindings.get(name).and_then(|all| all.last());
            if let Some(Binding { value: Value::Function(index), .. }) = last {
                return Some(*index);
            }
            classes.extend(self.bases(class).into_iter().rev());
        }
        None
    }

    fn member(&self, class: usize, attributes: &[String], search: &mut Search) {
        match self.method(class, &attributes[0]).filter(|_| attributes.len() == 1) {
            Some(index) => search.add(Target::Own(index), true),
            None => self.any_object(attributes, search),
        }
    }

    /// An attribute of an object whose class is not known.
    fn any_object(&self, attributes: &[String], search: &mut Search) {
        let Some(name) = attributes.last() else { return };
        let own = self.methods.get(name.as_str()).map_or(&[][..], Vec::as_slice);
        let also_builtin = is_python_method(name);
        for &index in own {
            search.add(Target::Own(index), own.len() == 1 && !also_builtin);
        }
        if own.is_empty() || also_builtin {
            self.library_method(attributes, own.is_empty(), search);
        }
    }

    fn library_method(&self, attributes: &[String], certain: bool, search: &mut Search) {
        let Some(name) = attributes.last() else { return };
        let is_method = match (self.module.fields.contains(name), search.called) {
            (false, true) => true,
            (true, false) => false,
            _ => is_python_method(name),
        };
        if is_method {
            search.add(Target::Method(name.clone()), certain);
        }
    }
}

fn imported(module: &str, attributes: &[String], search: &mut Search) {
    let path = attributes.iter().fold(module.to_owned(), |path, name| join(&path, name));
    let path = path.replacen("__builtin__", "builtins", 1);
    let target = match path.strip_prefix("builtins.").map(|name| (name, name.rsplit_once('.'))) {
        Some((name, _)) if name.starts_with("__dict__") => Target::Imported("builtins".into()),
        Some((name, None)) => Target::Builtin(name.to_owned()),
        Some((_, Some((_, method)))) => Target::Method(method.to_owned()),
        None => Target::Imported(path),
    };
    search.add(target, true);
}
