//! Compares what two scenes write. There are no fonts, so only the same call is known to look the same.

use std::collections::{BTreeSet, HashMap};

use super::format::Text;
use super::scene::{Form, Scene, Shape};
use super::shapes::Likeness;

/// Pixels.
const ROUNDING: f64 = 1.5;
/// Of many texts with the same words, or many later shapes, only this many are looked at.
const MAX_SEARCHED: usize = 2000;

/// For each scene, the texts that the other lacks, each with the number of shapes beneath it.
pub fn unmatched(scenes: [&Scene; 2]) -> [Vec<&(Text, usize)>; 2] {
    [0, 1].map(|side| {
        let mut by_words: HashMap<&str, Vec<&Text>> = HashMap::new();
        for (text, _) in &scenes[1 - side].texts {
            by_words.entry(&text.words).or_default().push(text);
        }
        let has_match = |text: &Text| {
            let mut others = by_words.get(&*text.words).into_iter().flatten().take(MAX_SEARCHED);
            others.any(|other| looks_same(text, other))
        };
        scenes[side].texts.iter().filter(|(text, _)| !has_match(text)).collect()
    })
}

fn looks_same(one: &Text, other: &Text) -> bool {
    (&one.font, one.align) == (&other.font, other.align)
        && one.color.matches(other.color)
        && (one.at - other.at).length() <= ROUNDING
}

pub fn compare(scenes: [&Scene; 2]) -> Likeness {
    let left = unmatched(scenes);
    if left.iter().all(Vec::is_empty) || scenes[0].texts == scenes[1].texts {
        return Likeness::Same;
    }
    // The same letters may be written in pieces, in another font, or from another end.
    let letters = |side: usize, with_covered: bool| {
        let texts =
            left[side].iter().filter(|it| with_covered || !may_be_covered(scenes[side], it));
        let each = texts.flat_map(|(text, _)| text.words.chars().flat_map(char::to_lowercase));
        BTreeSet::from_iter(each.filter(|letter| letter.is_alphanumeric()))
    };
    let is_within = |side: usize| letters(side, false).is_subset(&letters(1 - side, true));
    let has_colors = |side: usize| {
        let colors = Vec::from_iter(left[1 - side].iter().take(MAX_SEARCHED).map(|it| it.0.color));
        let mut texts = left[side].iter().filter(|it| !may_be_covered(scenes[side], it));
        texts.all(|(text, _)| colors.iter().any(|color| color.matches(text.color)))
    };
    let is_near = [0, 1].into_iter().all(|side| is_within(side) && has_colors(side));
    if is_near { Likeness::Near } else { Likeness::Different }
}

/// Programs erase a text by painting over it.
fn may_be_covered(scene: &Scene, (text, below): &(Text, usize)) -> bool {
    let is_area = |shape: &Shape| shape.form == Form::Fill || shape.width > text.size;
    let mut later = scene.shapes[*below..].iter().take(MAX_SEARCHED);
    later.any(|shape| is_area(shape) && shape.bounds.grown(text.size).contains(text.at))
}
