//! The code that a rule binds: a file or a function, with all that it calls.

use std::collections::{BTreeMap, HashSet};

use super::config::Rule;
use crate::syntax::outline::{Doubt, Fact, Import, Shape, What};
use crate::syntax::project::{Callee, FunctionId, Project, Region};
use crate::syntax::work;

/// A line of one of the project's sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub source: usize,
    pub line: usize,
}

/// Something in the scope.
pub struct Sight<'a> {
    pub spot: Spot,
    pub region: Region,
    /// False where the code that holds it, or the thing itself, may be something else.
    pub certain: bool,
    pub seen: Seen<'a>,
}

pub enum Seen<'a> {
    Shape(Shape),
    Use { callee: Callee, called: bool },
    Import(&'a Import),
    Doubt(Doubt),
}

pub struct Scope<'a> {
    pub project: &'a Project<'a>,
    pub rule: &'a Rule,
    /// The function that the rule names, with its overloads. `None` for a rule on a file.
    pub roots: Option<Vec<FunctionId>>,
    /// In the order of files and lines.
    pub sights: Vec<Sight<'a>>,
}

impl<'a> Scope<'a> {
    pub fn of_file(project: &'a Project, rule: &'a Rule) -> Self {
        let mut scope = Self { project, rule, roots: None, sights: Vec::new() };
        scope.gather(vec![Region { source: 0, index: None }]);
        scope
    }

    /// `None` if there is no such function.
    pub fn of_function(project: &'a Project, rule: &'a Rule, name: &str) -> Option<Self> {
        let top = Region { source: 0, index: None };
        let outline = &project.sources[0].outline;
        let (mut roots, mut sights) = (Vec::new(), Vec::new());
        let export = outline.exports.get(name);
        let starred = outline.starred(name);
        for target in export.map_or(&starred, |export| &export.targets) {
            for (callee, certain) in project.callees(top, target) {
                match (callee, export) {
                    (Callee::Own(id), _) => roots.push(id),
                    // `largest = max` is a function that does nothing but call the built-in.
                    (callee, Some(export)) => {
                        let spot = Spot { source: 0, line: export.line };
                        let seen = Seen::Use { callee, called: true };
                        sights.push(Sight { spot, region: top, certain, seen });
                    }
                    _ => {}
                }
            }
        }
        if roots.is_empty() {
            roots = project.functions_named(name.rsplit('.').next().unwrap_or_default());
            roots.retain(|&id| project.function(id).answers_to(name));
            if !roots.is_empty() {
                sights.clear();
            }
            if roots.iter().any(|id| id.source == 0) {
                roots.retain(|id| id.source == 0);
            }
        }
        if roots.is_empty() && sights.is_empty() {
            return None;
        }
        let regions = roots.iter().map(|&id| id.into()).collect();
        let mut scope = Self { project, rule, roots: Some(roots), sights };
        scope.gather(regions);
        Some(scope)
    }

    /// The first line of the function that the rule names.
    pub fn heading(&self) -> Option<Spot> {
        let id = *self.roots.as_ref()?.first()?;
        Some(Spot { source: id.source, line: self.project.function(id).line })
    }

    pub fn is_apart(&self, id: FunctionId) -> bool {
        self.rule.except.iter().any(|name| self.project.function(id).answers_to(name))
    }

    fn gather(&mut self, start: Vec<Region>) {
        let project = self.project;
        let mut facts: BTreeMap<Region, Vec<&Fact>> = BTreeMap::new();
        let mut inner: BTreeMap<Region, Vec<FunctionId>> = BTreeMap::new();
        for (source, file) in project.sources.iter().enumerate() {
            for fact in &file.outline.facts {
                facts.entry(Region { source, index: fact.owner }).or_default().push(fact);
            }
            for (index, function) in file.outline.functions.iter().enumerate() {
                let region = Region { source, index: function.within };
                inner.entry(region).or_default().push(FunctionId { source, index });
            }
        }
        // Each region that is reached, with whether it surely is.
        let mut reached: BTreeMap<Region, bool> = BTreeMap::new();
        let mut pending: Vec<(Region, bool)> = start.into_iter().map(|at| (at, true)).collect();
        let mut sights: BTreeMap<Region, Vec<Sight>> = BTreeMap::new();
        while let Some((region, certain)) = pending.pop() {
            if reached.get(&region).is_some_and(|&before| before >= certain) {
                continue;
            }
            reached.insert(region, certain);
            let own = facts.get(&region).into_iter().flatten();
            let here: Vec<Sight> = own.flat_map(|fact| self.see(region, fact, certain)).collect();
            let called = here.iter().filter_map(|sight| match sight.seen {
                Seen::Use { callee: Callee::Own(id), .. } if self.rule.helpers => {
                    Some((id, sight.certain))
                }
                _ => None,
            });
            let nested = inner.get(&region).into_iter().flatten().map(|&id| (id, certain));
            let next = called.chain(nested).filter(|&(id, _)| !self.is_apart(id));
            pending.extend(next.map(|(id, certain)| (id.into(), certain)));
            sights.insert(region, here);
        }
        self.sights.extend(sights.into_values().flatten());
        self.add_imports(&reached, &facts);
        self.sights.sort_by_key(|sight| sight.spot);
    }

    /// Adds the imports at the top of each file that the scope's code stands in or imports.
    /// A Python function is bound only by the modules that it uses.
    fn add_imports(
        &mut self,
        reached: &BTreeMap<Region, bool>,
        facts: &BTreeMap<Region, Vec<&'a Fact>>,
    ) {
        let project = self.project;
        let only_used = project.grammar.imports_by_use() && self.roots.is_some();
        let imported = |sight: &Sight| match sight.seen {
            Seen::Import(import) => project.imported_files(sight.spot.source, import),
            _ => Vec::new(),
        };
        let mut pending: Vec<&str> =
            reached.keys().map(|r| project.sources[r.source].path).collect();
        pending.extend(self.sights.iter().flat_map(imported));
        let mut done = vec![false; project.sources.len()];
        while let Some(path) = pending.pop() {
            let Some(source) = project.source_at(path) else { continue };
            let top = Region { source, index: None };
            if std::mem::replace(&mut done[source], true) || reached.contains_key(&top) {
                continue;
            }
            let regions = reached.keys().filter(|region| region.source == source);
            let inside = regions.filter_map(|region| facts.get(region)).flatten();
            let used: HashSet<_> =
                inside.filter_map(|fact| Some(fact.target()?.package())).collect();
            for &fact in facts.get(&top).into_iter().flatten() {
                let counts = match &fact.what {
                    What::Import(import) => !only_used || used.contains(&import.package()),
                    What::Doubt(Doubt::Import) => !only_used,
                    What::Doubt(Doubt::Unread) => true,
                    _ => false,
                };
                let sights = if counts { self.see(top, fact, true) } else { Vec::new() };
                pending.extend(sights.iter().flat_map(imported));
                self.sights.extend(sights);
            }
        }
    }

    fn see(&self, region: Region, fact: &'a Fact, reached: bool) -> Vec<Sight<'a>> {
        let spot = Spot { source: region.source, line: fact.line };
        let sight = |seen, certain| {
            work::spend(work::RESULT / 2);
            Sight { spot, region, certain: reached && certain, seen }
        };
        match &fact.what {
            What::Shape(shape) => vec![sight(Seen::Shape(*shape), true)],
            What::Import(import) => vec![sight(Seen::Import(import), true)],
            What::Doubt(doubt) => vec![sight(Seen::Doubt(*doubt), true)],
            What::Use(found) => {
                let callees = self.project.callees(region, &found.target).into_iter();
                let see = |(callee, certain)| {
                    sight(Seen::Use { callee, called: found.called }, certain && found.certain)
                };
                callees.map(see).collect()
            }
        }
    }
}
