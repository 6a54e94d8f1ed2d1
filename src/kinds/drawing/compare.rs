//! Decides whether two drawings are the same, and names what differs.

use std::collections::HashSet;

use super::format::Drawing;
use super::geometry::{Bounds, Point};
use super::options::{Aspect, Ignored};
use super::raster::Budget;
use super::scene::Scene;
use super::shapes::{self, Likeness};
use super::texts;

/// About a second's work in an optimised build.
const STEPS: usize = 300_000_000;

pub struct Comparison {
    /// `None` if the drawings are too complex to compare.
    pub likeness: Option<Likeness>,
    /// The expected and the actual drawing as they were compared, without the ignored aspects.
    pub scenes: [Scene; 2],
}

pub fn compare(expected: &Drawing, actual: &Drawing, ignored: &Ignored) -> Comparison {
    let [expected, actual] = [expected, actual].map(|drawing| Scene::of(drawing, ignored));
    let shifts = match ignored.contains(&Aspect::Position) {
        true => shifts(&expected, &actual),
        false => vec![Point::default()],
    };
    let budget = Budget::new(STEPS);
    let mut best: Option<(Likeness, [Scene; 2])> = None;
    for shift in shifts {
        for (at_best, scenes) in readings([expected.clone(), actual.moved(shift)], ignored) {
            let found = best.as_ref().map(|(likeness, _)| *likeness);
            if found.is_none_or(|found| found > at_best) {
                let likeness = likeness(scenes.each_ref(), ignored, &budget).max(at_best);
                best = best.filter(|(found, _)| *found <= likeness).or(Some((likeness, scenes)));
            }
        }
    }
    let (likeness, scenes) = best.expect("there is a shift and a reading");
    Comparison { likeness: Some(likeness).filter(|_| !budget.is_spent()), scenes }
}

/// The ways to look at two scenes, each with the best result that it can give.
fn readings(scenes: [Scene; 2], ignored: &Ignored) -> Vec<(Likeness, [Scene; 2])> {
    if !ignored.contains(&Aspect::Color) {
        return vec![(Likeness::Same, scenes)];
    }
    let plain = |can_erase| scenes.each_ref().map(|scene| scene.without_colors(can_erase));
    // White may be meant as a colour like any other, or to erase.
    let has_white = scenes.iter().any(|it| it.visible_shapes().count() < it.shapes.len());
    let is_drawn = !scenes[1].is_blank();
    let with_white = (has_white && is_drawn).then(|| (Likeness::Near, plain(false)));
    [(Likeness::Same, plain(true)), (Likeness::Same, scenes)]
        .into_iter()
        .chain(with_white)
        .collect()
}

fn likeness(scenes: [&Scene; 2], ignored: &Ignored, budget: &Budget) -> Likeness {
    let has_background =
        !ignored.contains(&Aspect::Background) && !ignored.contains(&Aspect::Color);
    match texts::compare(scenes) {
        _ if has_background && !scenes[0].background.matches(scenes[1].background) => {
            Likeness::Different
        }
        Likeness::Different => Likeness::Different,
        of_texts => of_texts.max(shapes::compare(scenes, budget)),
    }
}

/// The moves that may put `actual` on `expected`, the likeliest first. With a part missing, a
/// corner lines up better than the centre does.
fn shifts(expected: &Scene, actual: &Scene) -> Vec<Point> {
    let points = |scene: &Scene| {
        let shapes = scene.visible_shapes().flat_map(|shape| shape.points.iter().copied());
        Vec::from_iter(shapes.chain(scene.texts.iter().map(|(text, _)| text.at)))
    };
    let extent = |scene: &Scene| {
        let shapes = scene.visible_shapes().map(|shape| shape.bounds).reduce(Bounds::union);
        shapes.or_else(|| Bounds::of(points(scene)))
    };
    let Some((to, from)) = extent(expected).zip(extent(actual)) else {
        return vec![Point::default()];
    };
    let rounded = |point: Point| (point.x.round() as i64, point.y.round() as i64);
    let (targets, sources) =
        (HashSet::<_>::from_iter(points(expected).into_iter().map(rounded)), points(actual));
    let hits = |shift: &Point| {
        sources.iter().filter(|&&it| targets.contains(&rounded(it + *shift))).count()
    };
    let centred = to.centre() - from.centre();
    let corners = to.corners().into_iter().zip(from.corners()).map(|(to, from)| to - from);
    let best = corners.chain([Point::default(), centred]).max_by_key(hits).unwrap_or(centred);
    let mut shifts = vec![best, centred, Point::default()];
    shifts.dedup();
    shifts
}

/// The one aspect in which two drawings differ, if they are otherwise the same.
pub fn only_difference(expected: &Drawing, actual: &Drawing, ignored: &Ignored) -> Option<Aspect> {
    use Aspect::{Background, Color, Fills, Position, Text, Width};
    let explains = |aspect: &Aspect| {
        let ignored = ignored.iter().chain([aspect]).copied().collect();
        compare(expected, actual, &ignored).likeness == Some(Likeness::Same)
    };
    let [one, other] = [expected, actual].map(|drawing| Scene::of(drawing, ignored));
    let any = |test: &dyn Fn(&Scene) -> bool| test(&one) || test(&other);
    let may_differ = |aspect: &Aspect| match aspect {
        _ if ignored.contains(aspect) => false,
        Background => !one.background.matches(other.background),
        Text => any(&|scene| !scene.texts.is_empty()),
        Width => any(&|scene| scene.shapes.iter().any(|shape| shape.width > 1.0)),
        Fills => any(&|scene| scene.shapes.iter().any(|shape| shape.width == 0.0)),
        Position | Color => true,
    };
    [Background, Text, Position, Color, Width, Fills].into_iter().filter(may_differ).find(explains)
}
