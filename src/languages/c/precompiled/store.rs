//! The products that a class has, and the builds that wait to use them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::headers::{Header, Sequence, time_of};
use super::plan::{Demand, Survey};
use super::product::{Inputs, Product};
use crate::languages::build::Progress;
use crate::model::{Digest, Files};

/// The most sets of headers that are precompiled for a class.
const MAX_SETS: usize = 8;
/// A set is given up after this many failures, and two more for each success. A failure costs about
/// half of what a success saves.
const FIRST_CREDIT: u32 = 6;
/// Several submissions start together. The first waits this long to see if the others are built.
const FIRST_WAIT: Duration = Duration::from_millis(30);

/// The inputs of a header that a source could use, and the headers that it starts with.
pub type Request<'a> = (&'a Inputs, &'a Sequence);

/// `None` if it could not be built.
type Object = Option<Arc<Product>>;

#[derive(Default)]
pub struct Store {
    survey: Survey,
    state: Mutex<State>,
    turn_ended: Condvar,
    objects: Mutex<HashMap<Digest, Arc<OnceLock<Object>>>>,
}

#[derive(Default)]
struct State {
    groups: HashMap<Digest, Group>,
    turns: usize,
}

struct Group {
    started: Instant,
    demand: Demand,
    sets: Vec<Arc<Set>>,
}

pub struct Set {
    pub headers: Vec<Header>,
    /// Empty while it is built, and `None` if that failed.
    product: OnceLock<Option<Product>>,
    /// How many more compilations may fail with it.
    credit: AtomicU32,
}

impl Set {
    pub fn product(&self) -> Option<&Product> {
        self.product.get()?.as_ref().filter(|_| self.credit.load(Ordering::Relaxed) > 0)
    }

    pub fn record(&self, has_worked: bool) {
        let next =
            |it: u32| Some(if has_worked { it.saturating_add(2) } else { it.checked_sub(1)? });
        let _ = self.credit.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next);
    }
}

impl Store {
    pub fn new(submissions: &[Files]) -> Self {
        Self { survey: Survey::of(submissions), ..Self::default() }
    }

    /// Counts the sources of a build, and waits until fewer than `jobs` others are at work. The
    /// build would wait for a core anyway, and a header may be ready by then.
    pub fn wait_for_turn(&self, requests: &[Request], jobs: usize) -> Turn<'_> {
        let mut state = self.state.lock();
        let mut earliest = Instant::now();
        for (inputs, source) in requests {
            let new = Group { started: Instant::now(), demand: Demand::default(), sets: vec![] };
            let group = state.groups.entry(Digest::of_value(inputs)).or_insert(new);
            group.demand.add(source);
            earliest = earliest.max(group.started + FIRST_WAIT);
        }
        self.turn_ended.wait_while_until(&mut state, |_| true, earliest);
        self.turn_ended.wait_while(&mut state, |state| state.turns >= jobs);
        state.turns += 1;
        Turn(self)
    }

    /// The object file with these inputs. Only the first caller builds it.
    pub fn object(&self, inputs: Digest, build: impl FnOnce() -> Option<Product>) -> Object {
        let slot = self.objects.lock().entry(inputs).or_default().clone();
        slot.get_or_init(|| build().map(Arc::new)).clone()
    }
}

pub struct Turn<'a>(&'a Store);

impl Turn<'_> {
    /// The sets that a source can use, starting with the best. If a new one is worth its time,
    /// this builds it first. Other builds go ahead without it meanwhile.
    pub fn sets_for(
        &self,
        (inputs, source): Request,
        progress: Progress,
        build: impl FnOnce(&[Header]) -> Option<Product>,
    ) -> Vec<Arc<Set>> {
        let inputs = Digest::of_value(inputs);
        let mut state = self.0.state.lock();
        let count: usize = state.groups.values().map(|group| group.sets.len()).sum();
        let Some(Group { demand, sets, .. }) = state.groups.get_mut(&inputs) else { return vec![] };
        // What made one set useless would probably do the same to the next.
        let has_failed = sets.iter().any(|it| it.product.get().is_some() && it.product().is_none());
        let existing = Vec::from_iter(sets.iter().map(|set| &*set.headers));
        let may_add = count < MAX_SETS && !has_failed;
        let choose = || demand.best_new_set(source, &existing, &self.0.survey, progress);
        let headers = may_add.then(choose).flatten();
        let new = headers.map(|headers| {
            Arc::new(Set { headers, product: OnceLock::new(), credit: FIRST_CREDIT.into() })
        });
        demand.mark_started(source);
        sets.extend(new.clone());
        let mut sets =
            Vec::from_iter(sets.iter().filter(|it| source.accepts(&it.headers)).cloned());
        drop(state);
        if let Some(set) = new {
            set.product.get_or_init(|| build(&set.headers));
        }
        sets.sort_by(|a, b| time_of(&b.headers).total_cmp(&time_of(&a.headers)));
        sets
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.state.lock().turns -= 1;
        self.0.turn_ended.notify_all();
    }
}
