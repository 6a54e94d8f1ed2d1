//! The random choices that produced one input, and how to shrink them.

/// A tree with the same structure as the template. A list has its count first, then its items.
#[derive(Clone, Debug, Default)]
pub struct Draws {
    /// The number, the character or the index of the option; 0 where nothing was drawn.
    pub(super) value: i64,
    /// Whether this draw, or one below it, may be the length of a list.
    pub(super) may_be_length: bool,
    is_list: bool,
    children: Vec<Draws>,
}

/// The child indexes that lead from the root to a draw.
pub type DrawPath = Vec<usize>;

impl Draws {
    /// The draws that can be shrunk. Lists come first, since removing items shrinks the most.
    pub fn places(&self) -> Vec<DrawPath> {
        let all = self.walk();
        let lists = all.iter().filter(|(_, draws)| draws.is_list);
        let values = all.iter().filter(|(_, draws)| draws.value != 0);
        lists.chain(values).map(|(place, _)| place.clone()).collect()
    }

    /// Copies that are simpler at `place`, with the largest change first.
    pub fn simpler<'a>(&'a self, place: &'a DrawPath) -> impl Iterator<Item = Self> + 'a {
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

    /// Removes runs of items from the list at `place`, and lowers each draw that may be its length.
    fn shorter<'a>(&'a self, place: &'a DrawPath, items: usize) -> impl Iterator<Item = Self> + 'a {
        let counts = if items == 0 { Vec::new() } else { self.counts(items as i64) };
        let lengths = (0..usize::BITS).map(move |halvings| items >> halvings);
        let runs = lengths.take_while(|length| *length > 0).flat_map(move |length| {
            (0..items / length).map(move |run| 1 + run * length..1 + (run + 1) * length)
        });
        runs.flat_map(move |run| {
            let usable = |count: &DrawPath| !count.starts_with(place) || count[place.len()] == 0;
            let counts: Vec<DrawPath> =
                counts.iter().filter(|count| *count != place && usable(count)).cloned().collect();
            counts.into_iter().map(move |count| {
                let mut copy = self.clone();
                copy.at(&count).value -= run.len() as i64;
                copy.at(place).children.drain(run.clone());
                copy
            })
        })
    }

    /// The draws that equal `value` and may be the length of a list.
    fn counts(&self, value: i64) -> Vec<DrawPath> {
        let mut found = Vec::new();
        for (start, top) in self.walk().into_iter().filter(|(_, draws)| draws.may_be_length) {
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
        self.child(0).may_be_length = true;
        self.children.truncate(items + 1);
    }

    fn at(&mut self, place: &DrawPath) -> &mut Self {
        place.iter().fold(self, |draws, index| draws.child(*index))
    }

    fn walk(&self) -> Vec<(DrawPath, &Self)> {
        let mut all = Vec::new();
        let mut stack = vec![(DrawPath::new(), self)];
        while let Some((place, draws)) = stack.pop() {
            let children = draws.children.iter().enumerate().rev();
            stack.extend(children.map(|(index, child)| ([&place[..], &[index]].concat(), child)));
            all.push((place, draws));
        }
        all
    }
}
