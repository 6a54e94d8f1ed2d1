//! The layout that example inputs have in common.

use std::collections::BTreeMap;
use std::ops::Range;

use super::field::{Field, History, Sampler, Value};
use super::node::{List, Node, UNIT, Vocabulary};
use crate::model::group;

/// With more fields, the examples are too different to have a common layout.
const MAX_FIELDS: usize = 200;
/// How many items may come before the repeated part of a list: with a count, and without.
const MAX_COUNTED_HEAD: usize = 12;
const MAX_PLAIN_HEAD: usize = 2;
/// How many items one repetition may have.
const MAX_STRIDE: usize = 3;
const MAX_DRAWN_ITEMS: i128 = 100;
const MAX_DRAWN_BYTES: usize = 16 << 10;

#[derive(Clone, Debug)]
pub enum Shape {
    Fixed(String),
    /// The index of a field.
    Value(usize),
    Sequence(Vec<Shape>),
    /// Alternatives, by [`Node::kind`].
    Choice(BTreeMap<String, Shape>),
    /// Alternatives, by list length.
    ByLength(BTreeMap<usize, Shape>),
    List {
        head: Vec<Shape>,
        repeat: Option<Repeat>,
        tail: Vec<Shape>,
        separator: &'static str,
    },
}

/// The part of a list whose length varies.
#[derive(Clone, Debug)]
pub struct Repeat {
    /// The field that has the number of repetitions.
    times: usize,
    body: Vec<Shape>,
    /// The fields of `body`.
    inner: Range<usize>,
}

/// How many items come before a list's repeated part, in one repetition, and after it.
#[derive(Clone, Copy)]
struct Layout {
    head: usize,
    stride: usize,
    tail: usize,
}

/// The shape of all `examples`, and its fields.
pub fn common(examples: &[Node], vocabulary: Vocabulary) -> Option<(Shape, Vec<Field>)> {
    let mut builder = Builder { fields: Vec::new(), vocabulary };
    let shape = builder.shape(&examples.iter().collect::<Vec<_>>())?;
    Some((shape, builder.fields))
}

struct Builder<'a> {
    fields: Vec<Field>,
    vocabulary: Vocabulary<'a>,
}

impl Builder<'_> {
    fn shape(&mut self, nodes: &[&Node]) -> Option<Shape> {
        let mut kinds: BTreeMap<String, Vec<&Node>> = BTreeMap::new();
        for node in nodes {
            kinds.entry(node.kind()).or_default().push(node);
        }
        if kinds.len() > 1 {
            let options = kinds.into_iter().map(|(kind, nodes)| Some((kind, self.shape(&nodes)?)));
            return options.collect::<Option<_>>().map(Shape::Choice);
        }
        let (mut numbers, mut texts, mut rows, mut lists) = (vec![], vec![], vec![], vec![]);
        for node in nodes {
            match node {
                Node::Fixed(text) => return Some(Shape::Fixed(text.clone())),
                Node::Number(number) => numbers.push(*number),
                Node::Text(text) => texts.push(text.as_str()),
                Node::Sequence(parts) => rows.push(parts.as_slice()),
                Node::List(list) => lists.push(list),
            }
        }
        match nodes.first()? {
            Node::Number(_) => self.add(Field::of_numbers(&numbers)).map(Shape::Value),
            Node::Text(_) => self.add(Field::of_texts(&texts, self.vocabulary)).map(Shape::Value),
            Node::Sequence(_) => self.columns(&rows).map(Shape::Sequence),
            _ => self.list(&lists),
        }
    }

    fn add(&mut self, field: Field) -> Option<usize> {
        self.fields.push(field);
        Some(self.fields.len() - 1).filter(|index| *index < MAX_FIELDS)
    }

    /// A shape for each position of `rows`, which are equally long.
    fn columns(&mut self, rows: &[&[Node]]) -> Option<Vec<Shape>> {
        let column = |at: usize| rows.iter().map(|row| &row[at]).collect::<Vec<_>>();
        (0..rows.first()?.len()).map(|at| self.shape(&column(at))).collect()
    }

    fn list(&mut self, lists: &[&List]) -> Option<Shape> {
        let (separator, bracketed) = (lists[0].separator, lists[0].bracketed);
        let rows: Vec<&[Node]> = lists.iter().map(|list| list.items.as_slice()).collect();
        let same_length = rows.iter().all(|row| row.len() == rows[0].len());
        if same_length && !(bracketed && are_interchangeable(rows.iter().copied().flatten())) {
            let head = self.columns(&rows)?;
            return Some(Shape::List { head, repeat: None, tail: Vec::new(), separator });
        }
        let whole = bracketed.then_some(Layout { head: 0, stride: 1, tail: 0 });
        let Layout { head, stride, tail } = match whole.or_else(|| counted(&rows)) {
            Some(layout) => layout,
            None => {
                let by_length = lists.iter().map(|list| (list.items.len(), *list));
                let (layout, groups) = (uncounted(&rows), BTreeMap::from_iter(group(by_length)));
                if are_separate_layouts(&groups, layout) {
                    let options = groups.iter().map(|(len, lists)| Some((*len, self.list(lists)?)));
                    return options.collect::<Option<_>>().map(Shape::ByLength);
                }
                layout?
            }
        };
        let bodies: Vec<&[Node]> = rows.iter().map(|row| &row[head..row.len() - tail]).collect();
        let head = self.columns(&rows.iter().map(|row| &row[..head]).collect::<Vec<_>>())?;
        let times = self.add(Field::of_lengths(bodies.iter().map(|body| body.len() / stride)))?;
        let body =
            self.columns(&bodies.iter().flat_map(|body| body.chunks(stride)).collect::<Vec<_>>())?;
        let repeat = Some(Repeat { times, body, inner: times + 1..self.fields.len() });
        let tail =
            self.columns(&rows.iter().map(|row| &row[row.len() - tail..]).collect::<Vec<_>>())?;
        Some(Shape::List { head, repeat, tail, separator })
    }
}

/// Whether lists without a count are better read as a few fixed layouts: they have only two
/// lengths, or no item repeats. Mixing such layouts would give invalid inputs.
fn are_separate_layouts(groups: &BTreeMap<usize, Vec<&List>>, layout: Option<Layout>) -> bool {
    let longest = groups.keys().last().copied().unwrap_or_default();
    (groups.len() == 2 && groups.values().all(|lists| lists.len() > 1))
        || layout.is_some_and(|layout| longest - layout.head - layout.tail < 2)
}

/// The layout of lists in which an earlier number counts the repetitions.
fn counted(rows: &[&[Node]]) -> Option<Layout> {
    let shortest = rows.iter().map(|row| row.len()).min()?;
    let heads = |tail| 1..=shortest.saturating_sub(tail).min(MAX_COUNTED_HEAD);
    let ends = (0..=MAX_PLAIN_HEAD).flat_map(|tail| heads(tail).map(move |head| (head, tail)));
    let strides = |(head, tail)| (1..=MAX_STRIDE).map(move |stride| Layout { head, stride, tail });
    ends.flat_map(strides).find(|&Layout { head, stride, tail }| {
        // The count is in the last item of the head: the line or the word before the list.
        let counts: Vec<Vec<i128>> = rows.iter().map(|row| row[head - 1].numbers()).collect();
        let is_count = |at: usize| {
            rows.iter().zip(&counts).all(|(row, counts)| {
                let items = (row.len() - head - tail) as i128 * UNIT;
                counts.get(at).is_some_and(|count| count * stride as i128 == items)
            })
        };
        (0..counts[0].len()).any(is_count)
    })
}

/// The layout of lists of similar items, which may all end in the same marker.
fn uncounted(rows: &[&[Node]]) -> Option<Layout> {
    let shortest = rows.iter().map(|row| row.len()).min()?;
    let tail = usize::from(rows.iter().all(|row| row.last() == rows[0].last()));
    let items = |head: usize| rows.iter().flat_map(move |row| &row[head..row.len() - tail]);
    let mut heads = 0..=shortest.checked_sub(tail)?.min(MAX_PLAIN_HEAD);
    let head = heads.find(|head| are_interchangeable(items(*head)))?;
    Some(Layout { head, stride: 1, tail })
}

/// Whether the items can come in any order. Commands can, and so can lines of words. Lines of
/// numbers must be equally long, or else one of them may be a count for the next.
fn are_interchangeable<'a>(items: impl Iterator<Item = &'a Node>) -> bool {
    let is_text = |item: &Node| matches!(item, Node::Text(_));
    let mut kinds = items.map(|item| match item {
        Node::List(List { command: Some(_), .. }) => "command".to_owned(),
        Node::List(list) if list.items.iter().all(is_text) => "words".to_owned(),
        Node::List(list) => list.items.iter().map(Node::kind).collect(),
        other => other.kind(),
    });
    kinds.next().is_some_and(|first| kinds.all(|kind| kind == first))
}

impl Shape {
    /// Records how the values of one example, which has this shape, relate to one another.
    pub fn learn(&self, node: &Node, fields: &mut [Field], history: &mut History) {
        match (self, node) {
            (Self::Choice(options), _) => options[&node.kind()].learn(node, fields, history),
            (Self::ByLength(options), Node::List(list)) => {
                options[&list.items.len()].learn(node, fields, history);
            }
            (Self::Value(field), Node::Number(number)) => {
                history.learn(fields, *field, Value::Number(number.value));
            }
            (Self::Value(field), Node::Text(text)) => {
                history.learn(fields, *field, Value::Text(text.clone()));
            }
            (Self::Sequence(all), Node::Sequence(parts)) => learn_each(all, parts, fields, history),
            (Self::List { head, repeat, tail, .. }, Node::List(List { items, .. })) => {
                let (first, rest) = items.split_at(head.len());
                let (middle, last) = rest.split_at(rest.len() - tail.len());
                learn_each(head, first, fields, history);
                if let Some(Repeat { times, body, inner }) = repeat {
                    let count = (middle.len() / body.len()) as i128;
                    history.learn(fields, *times, Value::Number(count * UNIT));
                    history.forget(inner.clone());
                    learn_each(body, middle, fields, history);
                }
                learn_each(tail, last, fields, history);
            }
            _ => {}
        }
    }

    /// Adds an input of this shape to `out`. `None` if the values drawn so far allow none.
    pub fn draw(&self, sampler: &mut Sampler, out: &mut String) -> Option<()> {
        match self {
            Self::Fixed(text) => out.push_str(text),
            Self::Value(field) => *out += &sampler.fields[*field].text(&sampler.value(*field)?),
            Self::Sequence(parts) => parts.iter().try_for_each(|part| part.draw(sampler, out))?,
            Self::Choice(options) => sampler.rng.choice(options.values())?.draw(sampler, out)?,
            Self::ByLength(options) => sampler.rng.choice(options.values())?.draw(sampler, out)?,
            Self::List { head, repeat, tail, separator } => {
                let mut before = "";
                let mut add = |items: &[Self], sampler: &mut Sampler| {
                    items.iter().try_for_each(|item| {
                        out.push_str(std::mem::replace(&mut before, separator));
                        item.draw(sampler, out)
                    })
                };
                add(head, sampler)?;
                if let Some(Repeat { times, body, inner }) = repeat {
                    let count = sampler.value(*times)?.number()? / UNIT;
                    sampler.history.forget(inner.clone());
                    (count <= MAX_DRAWN_ITEMS).then_some(())?;
                    (0..count).try_for_each(|_| add(body, sampler))?;
                }
                add(tail, sampler)?;
            }
        }
        (out.len() <= MAX_DRAWN_BYTES).then_some(())
    }
}

/// `shapes` are repeated if there are more `nodes`.
fn learn_each(shapes: &[Shape], nodes: &[Node], fields: &mut [Field], history: &mut History) {
    shapes.iter().cycle().zip(nodes).for_each(|(shape, node)| shape.learn(node, fields, history));
}
