//! The record of what was drawn for one input, and the ways to make it simpler.

/// A tree in the shape of the template. A list has its count first, then its items.
#[derive(Clone, Debug, Default)]
pub struct Draws {
    /// The number, the character or the index of the option; 0 where nothing was drawn.
    pub(super) value: i64,
    /// Some list may take its length from this draw, or from one below it.
    pub(super) may_count: bool,
    is_list: bool,
    children: Vec<Draws>,
}

/// The way from the root to a draw.
pub type Place = Vec<usize>;

impl Draws {
    /// Every draw that could be simpler. Items of lists come first, as dropping gains most.
    pub fn places(&self) -> Vec<Place> {
        let all = self.walk();
        let lists = all.iter().filter(|(_, draws)| draws.is_list);
        let values = all.iter().filter(|(_, draws)| draws.value != 0);
        lists.chain(values).map(|(place, _)| place.clone()).collect()
    }

    /// Copies of this record that differ at `place`, boldest first.
    pub fn simpler<'a>(&'a self, place: &'a Place) -> impl Iterator<Item = Self> + 'a {
        let target = place.iter().try_fold(self, |draws, index| draws.children.get(*index));
        let value = target.map_or(0, |draws| draws.value);
        let steps = (0..63).map(move |halvings| value / (1 << halvings));
        let lower = steps.take_while(|step| *step != 0).map(move |step| {
            let mut copy = self.clone();
            copy.at(place).value -= step;
            copy
        });
        let items = target.filter(|draws| draws.is_list).map_or(0, |list| list.children.len() - 1);
        self.shorter(place, items).chain(lower)
    }

    /// Drops runs of items from the list at `place`, and lowers whatever may be its count.
    fn shorter<'a>(&'a self, place: &'a Place, items: usize) -> impl Iterator<Item = Self> + 'a {
        let counts = if items == 0 { Vec::new() } else { self.counts(items as i64) };
        let lengths = (0..usize::BITS).map(move |halvings| items >> halvings);
        let runs = lengths.take_while(|length| *length > 0).flat_map(move |length| {
            (0..items / length).map(move |run| 1 + run * length..1 + (run + 1) * length)
        });
        runs.flat_map(move |run| {
            let usable = |count: &Place| !count.starts_with(place) || count[place.len()] == 0;
            let counts: Vec<Place> =
                counts.iter().filter(|count| *count != place && usable(count)).cloned().collect();
            counts.into_iter().map(move |count| {
                let mut copy = self.clone();
                copy.at(&count).value -= run.len() as i64;
                copy.at(place).children.drain(run.clone());
                copy
            })
        })
    }

    /// The draws of `value` that may decide the length of a list.
    fn counts(&self, value: i64) -> Vec<Place> {
        let mut found = Vec::new();
        for (start, top) in self.walk().into_iter().filter(|(_, draws)| draws.may_count) {
            let equal = top.walk().into_iter().filter(|(_, draws)| draws.value == value);
            found.extend(equal.map(|(rest, _)| [start.clone(), rest].concat()));
        }
        found
    }

    pub(super) fn child(&mut self, index: usize) -> &mut Self {
        if self.children.len() <= index {
            self.children.resize_with(index + 1, Self::default);
        }
        &mut self.children[index]
    }

    pub(super) fn close_list(&mut self, items: usize) {
        self.is_list = true;
        self.child(0).may_count = true;
        self.children.truncate(items + 1);
    }

    fn at(&mut self, place: &Place) -> &mut Self {
        place.iter().fold(self, |draws, index| draws.child(*index))
    }

    fn walk(&self) -> Vec<(Place, &Self)> {
        let mut all = Vec::new();
        let mut waiting = vec![(Place::new(), self)];
        while let Some((place, draws)) = waiting.pop() {
            let children = draws.children.iter().enumerate().rev();
            waiting.extend(children.map(|(index, child)| ([&place[..], &[index]].concat(), child)));
            all.push((place, draws));
        }
        all
    }
}
