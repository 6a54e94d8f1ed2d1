//! Compares what two scenes show, cell by cell. So the order, direction and splitting of strokes
//! don't matter, and nor does anything that is covered or erased.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::sync::LazyLock;

use super::format::Color;
use super::geometry::{Bounds, Point};
use super::index::Index;
use super::raster::{Budget, Grid, Raster};
use super::scene::{Curve, Form, Scene, Shape};

/// Cells for each pixel.
const SCALE: f64 = 3.0;
/// The side of the squares that are compared one at a time. It limits the memory.
const TILE: f64 = 500.0;

/// These are in pixels. Anything may be off by this much, as after rounding to whole numbers.
const ROUNDING: f64 = 0.75;
/// A blank within a line that reaches further than this to each side is a missing stroke.
const GAP: f64 = 0.5;
/// The end of a line that is off by this much is a near miss.
const NEAR_END: f64 = 1.1;
/// `circle` draws a polygon, so two circles from different starts are this far apart.
const ARC_ROUNDING: f64 = 1.25;
/// A whole line that is off by this much is a near miss, as after cutting off fractions.
const NEAR_LINE: f64 = 1.5;
/// A circle of forward steps and turns lies half a step beside the true one, up to this limit.
const NEAR_STEPS: f64 = 10.0;
/// Pens that differ by less look the same.
const WIDTH_ROUNDING: f64 = 0.45;

/// The positions of all shapes in a scene.
const ALL: Range<usize> = 0..usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    /// A person must decide.
    Near,
    Different,
}

/// The cells around a cell, nearest first: the distance in pixels, the columns and the rows.
static AROUND: LazyLock<Vec<(f64, isize, isize)>> = LazyLock::new(|| {
    let reach = (NEAR_STEPS * SCALE) as isize;
    let all = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| (x, y)));
    let mut all = Vec::from_iter(all.map(|(x, y)| (((x * x + y * y) as f64).sqrt() / SCALE, x, y)));
    all.retain(|it| it.0 <= NEAR_STEPS);
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all
});

/// Means nothing if the budget is spent afterwards.
pub fn compare(scenes: [&Scene; 2], budget: &Budget) -> Likeness {
    if scenes[0].shapes == scenes[1].shapes {
        return Likeness::Same;
    }
    let has_steps = |scene: &&Scene| scene.shapes.iter().any(|it| it.curve > Curve::Arc);
    let reach = if scenes.iter().any(has_steps) { NEAR_STEPS } else { NEAR_LINE };
    let mut worst = Likeness::Same;
    let _ = each_difference(scenes, budget, |view, cell| {
        worst = worst.max(view.likeness(cell, reach));
        if worst == Likeness::Different {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    worst
}

/// For each scene, points that it shows and the other lacks, about `spacing` pixels apart.
pub fn unmatched(scenes: [&Scene; 2], spacing: f64, budget: &Budget) -> [Vec<Point>; 2] {
    let mut found = [Vec::new(), Vec::new()];
    let mut taken = HashSet::new();
    let _ = each_difference(scenes, budget, |view, cell| {
        let point = view.point(cell);
        let square =
            (view.side, (point.x / spacing).floor() as i32, (point.y / spacing).floor() as i32);
        if !taken.contains(&square) && view.likeness(cell, ARC_ROUNDING) != Likeness::Same {
            taken.insert(square);
            found[view.side].push(point);
        }
        ControlFlow::Continue(())
    });
    found
}

/// Visits each cell in which one scene shows a colour, and the other does not show that colour.
fn each_difference(
    scenes: [&Scene; 2],
    budget: &Budget,
    mut visit: impl FnMut(&View, usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let extent = scenes.iter().filter_map(|scene| scene.extent()).reduce(Bounds::union);
    for tile in extent.into_iter().flat_map(tiles) {
        let grid = Grid::new(tile.grown(NEAR_STEPS + 1.0), SCALE);
        let parts = scenes.map(|Scene { shapes, .. }| Part {
            shapes,
            raster: Raster::paint(shapes, &grid, 0.0, budget),
            index: OnceCell::new(),
        });
        let rasters = parts.each_ref().map(|part| &part.raster);
        let views = [0, 1].map(|side| View {
            side,
            grid,
            own: &parts[side],
            other: &parts[1 - side],
            budget,
        });
        let columns = grid.columns_in(tile.min.x, tile.max.x);
        for row in grid.rows_in(tile.min.y, tile.max.y) {
            let (mut last_pair, mut differs) = ((0, 0), false);
            let cells = row * grid.columns + columns.start..row * grid.columns + columns.end;
            let pairs =
                rasters[0].cells[cells.clone()].iter().zip(&rasters[1].cells[cells.clone()]);
            for (cell, (&one, &other)) in cells.zip(pairs) {
                if (one, other) != last_pair {
                    last_pair = (one, other);
                    differs = !same_color(color(rasters[0].top(cell)), color(rasters[1].top(cell)));
                }
                if differs {
                    let mut painted =
                        views.iter().filter(|it| color(it.own.raster.top(cell)).is_some());
                    painted.try_for_each(|view| visit(view, cell))?;
                    if budget.is_spent() {
                        break;
                    }
                }
            }
            budget.spend(columns.len() / 8);
            if budget.is_spent() {
                return ControlFlow::Break(());
            }
        }
    }
    ControlFlow::Continue(())
}

fn tiles(extent: Bounds) -> impl Iterator<Item = Bounds> {
    // The odd fraction keeps the centres of cells off the edges of ordinary lines.
    let start = Point::new(extent.min.x.floor() - 0.043, extent.min.y.floor() - 0.071);
    let size = extent.max - start;
    let starts =
        |length: f64| (0..).map(|step| f64::from(step) * TILE).take_while(move |&it| it < length);
    let corners = starts(size.y).flat_map(move |y| starts(size.x).map(move |x| Point::new(x, y)));
    corners.map(move |at| {
        let own = Point::new(TILE.min((size.x - at.x).ceil()), TILE.min((size.y - at.y).ceil()));
        Bounds { min: start + at, max: start + at + own }
    })
}

fn color(shape: Option<&Shape>) -> Option<Color> {
    shape?.color
}

fn same_color(one: Option<Color>, other: Option<Color>) -> bool {
    one.zip(other).map_or(one == other, |(one, other)| one.matches(other))
}

/// Whether `found` can stand for `shape`. A thinner pen can't, although it paints nearby.
fn can_replace(found: &Shape, shape: &Shape) -> bool {
    let are_strokes = found.form == Form::Stroke && shape.form == Form::Stroke;
    same_color(found.color, shape.color)
        && !(are_strokes && found.width < shape.width - WIDTH_ROUNDING)
}

fn is_thin(shape: &Shape) -> bool {
    shape.form == Form::Stroke && shape.width < 2.0
}

/// How far apart two shapes may be for a near miss.
fn near_distance(one: Curve, other: Curve) -> f64 {
    let of_steps = |curve| match curve {
        Curve::Steps(length) => (length / 2.0 + 2.0).clamp(3.0, NEAR_STEPS),
        _ => NEAR_LINE,
    };
    let are_curves = one != Curve::Straight && other != Curve::Straight;
    if are_curves { of_steps(one).max(of_steps(other)) } else { NEAR_LINE }
}

/// One scene within a tile.
struct Part<'a> {
    shapes: &'a [Shape],
    raster: Raster<'a>,
    index: OnceCell<Index>,
}

/// One tile, as seen from one of the scenes.
struct View<'a> {
    side: usize,
    grid: Grid,
    own: &'a Part<'a>,
    other: &'a Part<'a>,
    budget: &'a Budget,
}

impl View<'_> {
    fn point(&self, cell: usize) -> Point {
        self.grid.centre_of(cell % self.grid.columns, cell / self.grid.columns)
    }

    /// The cells within `reach` of `cell`, with their distances.
    fn around(&self, cell: usize, reach: f64) -> impl Iterator<Item = (f64, usize)> {
        let columns = self.grid.columns as isize;
        AROUND.iter().take_while(move |it| it.0 <= reach).map(move |&(distance, x, y)| {
            self.budget.spend(1);
            (distance, cell.wrapping_add_signed(y * columns + x))
        })
    }

    /// How well the other scene has what this one shows in `cell`.
    fn likeness(&self, cell: usize, reach: f64) -> Likeness {
        let Some(shape) = self.own.raster.top(cell) else { return Likeness::Same };
        if self.is_in_gap(shape, cell) {
            return Likeness::Different;
        }
        let reach = if shape.curve == Curve::Straight { reach.min(NEAR_LINE) } else { reach };
        let nearby = self.nearby(shape, cell, reach);
        if nearby == Likeness::Same { nearby } else { nearby.min(self.covered(shape, cell)) }
    }

    /// Looks for the shape beside its place.
    fn nearby(&self, shape: &Shape, cell: usize, reach: f64) -> Likeness {
        let mut best = Likeness::Different;
        for (distance, at) in self.around(cell, reach) {
            if best == Likeness::Near && distance > ARC_ROUNDING {
                break;
            }
            let Some(found) = self.other.raster.top(at).filter(|it| can_replace(it, shape)) else {
                continue;
            };
            // Where both scenes have a thin line, that line has not moved: a piece is absent.
            let has_moved =
                !is_thin(shape) || !same_color(color(self.own.raster.top(at)), shape.color);
            let is_curve = shape.curve != Curve::Straight || found.curve != Curve::Straight;
            if distance <= ROUNDING || has_moved && is_curve && distance <= ARC_ROUNDING {
                return Likeness::Same;
            }
            let near = if has_moved { near_distance(shape.curve, found.curve) } else { NEAR_END };
            if distance <= near {
                best = Likeness::Near;
            }
        }
        best
    }

    /// Whether `cell` is in a short gap of a thin, straight line, which rounding can't explain.
    fn is_in_gap(&self, shape: &Shape, cell: usize) -> bool {
        let has = |at: usize| self.other.raster.top(at).is_some_and(|it| can_replace(it, shape));
        let is_blank = |at: usize| color(self.own.raster.top(at)).is_none();
        let found = |reach| self.around(cell, reach).map(|(_, at)| at).filter(|&at| has(at));
        let on_axis = || self.point(cell).nearest_on_segment(shape.points[0], shape.points[1]);
        is_thin(shape)
            && shape.curve == Curve::Straight
            && color(self.other.raster.top(cell)).is_none()
            && found(GAP).next().is_none()
            && !found(NEAR_LINE).any(is_blank)
            && found(NEAR_LINE).any(|at| has(2 * cell - at))
            && !self.paints(self.other, ALL, shape, on_axis(), ROUNDING - 0.5)
    }

    /// Allows for the shape being there in the other scene too, but under something else.
    fn covered(&self, shape: &Shape, cell: usize) -> Likeness {
        let (point, cover) = (self.point(cell), self.other.raster.top(cell));
        let is_sliver = |cover: &Shape| {
            let mut around = self.around(cell, ARC_ROUNDING);
            around.any(|(_, at)| same_color(color(self.own.raster.top(at)), cover.color))
        };
        let paints = |part, layers, shape: &Shape| {
            let margin = if shape.curve == Curve::Straight { ROUNDING } else { ARC_ROUNDING };
            self.paints(part, layers, shape, point, margin)
        };
        let top = self.own.raster.cells[cell] as usize;
        let (below, above) = (0..top, top..usize::MAX);
        match cover {
            Some(cover) if shape.form == Form::Fill && is_sliver(cover) => Likeness::Same,
            _ if !paints(self.other, ALL, shape) => Likeness::Different,
            // It is covered just beside this cell.
            None => Likeness::Same,
            // Strokes may cross in any order.
            Some(cover) if !shape.is_area() && !cover.is_area() && cover.color.is_some() => {
                Likeness::Same
            }
            // It is almost covered here too.
            Some(cover) if paints(self.own, above, cover) => Likeness::Same,
            Some(cover)
                if !(shape.is_area() && cover.is_area()) && paints(self.own, below, cover) =>
            {
                Likeness::Near
            }
            Some(_) => Likeness::Different,
        }
    }

    /// Whether a shape in these `layers` is like `shape` and paints near `point`, even if covered.
    fn paints(
        &self,
        part: &Part,
        layers: Range<usize>,
        shape: &Shape,
        point: Point,
        margin: f64,
    ) -> bool {
        let index = part.index.get_or_init(|| Index::new(part.shapes, &self.grid, self.budget));
        index.near(point).filter(|at| layers.contains(at)).any(|at| {
            let other = &part.shapes[at];
            self.budget.spend(1 + other.points.len() / 2);
            can_replace(other, shape)
                && other.is_area() == shape.is_area()
                && other.covers(point, margin)
        })
    }
}
