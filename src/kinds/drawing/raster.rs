//! Finds which shape is on top in each cell of a grid.

use std::cell::Cell;
use std::ops::Range;

use super::geometry::{Bounds, Point, crossing, edges};
use super::scene::{Form, Shape};

/// Limits the work on a drawing by counting steps, so that the result never depends on timing.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    pub fn spend(&self, steps: usize) {
        self.0.set(self.0.get().saturating_sub(steps));
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}

/// A rectangle divided into square cells. Row 0 is the lowest.
#[derive(Clone, Copy)]
pub struct Grid {
    pub bounds: Bounds,
    /// Cells for each pixel.
    pub scale: f64,
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    pub fn new(bounds: Bounds, scale: f64) -> Self {
        let Point { x, y } = bounds.size() * scale;
        Self { bounds, scale, columns: x.round() as usize, rows: y.round() as usize }
    }

    pub fn centre_of(&self, column: usize, row: usize) -> Point {
        self.bounds.min + Point::new(column as f64 + 0.5, row as f64 + 0.5) * (1.0 / self.scale)
    }

    /// The columns whose centres lie between two values of x.
    pub fn columns_in(&self, from: f64, to: f64) -> Range<usize> {
        let index = |x| self.index(x - self.bounds.min.x).min(self.columns);
        index(from)..index(to).max(index(from))
    }

    pub fn rows_in(&self, from: f64, to: f64) -> Range<usize> {
        let index = |y| self.index(y - self.bounds.min.y).min(self.rows);
        index(from)..index(to).max(index(from))
    }

    fn index(&self, distance: f64) -> usize {
        (distance * self.scale - 0.5).ceil() as usize
    }
}

pub struct Raster<'a> {
    shapes: &'a [Shape],
    /// Row by row: 0, or the number of a shape, counted from 1.
    pub cells: Vec<u32>,
}

impl<'a> Raster<'a> {
    /// Strokes and dots get at least `min_width`. Painting stops when the budget is spent.
    pub fn paint(shapes: &'a [Shape], grid: &Grid, min_width: f64, budget: &Budget) -> Self {
        let mut cells = vec![0; grid.columns * grid.rows];
        let mut ends = Vec::new();
        for (number, shape) in (1..).zip(shapes) {
            let Some(part) = shape.bounds.grown(min_width).intersection(grid.bounds) else {
                continue;
            };
            for row in grid.rows_in(part.min.y, part.max.y).take_while(|_| !budget.is_spent()) {
                let y = grid.centre_of(0, row).y;
                ends.clear();
                if shape.form == Form::Fill {
                    ends.extend(edges(&shape.points).filter_map(|edge| crossing(edge, y)));
                    ends.sort_by(f64::total_cmp);
                } else {
                    ends.extend(
                        stroke_span(shape, shape.width.max(min_width) / 2.0, y).iter().flatten(),
                    );
                }
                budget.spend(4 + shape.points.len() / 4 + ends.len());
                for &[from, to] in ends.as_chunks().0 {
                    let span = &mut cells[row * grid.columns..][grid.columns_in(from, to)];
                    span.fill(number);
                    budget.spend(span.len() / 32);
                }
            }
        }
        Self { shapes, cells }
    }

    pub fn top(&self, cell: usize) -> Option<&'a Shape> {
        match self.cells[cell] {
            0 => None,
            number => Some(&self.shapes[number as usize - 1]),
        }
    }
}

/// Where a stroke with round ends meets the horizontal line at `y`.
fn stroke_span(stroke: &Shape, radius: f64, y: f64) -> Option<[f64; 2]> {
    let (from, to) = (stroke.points[0], stroke.points[1]);
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    let mut include = |x: f64| (low, high) = (low.min(x), high.max(x));
    for end in [from, to] {
        let squared = radius * radius - (end.y - y) * (end.y - y);
        if squared > 0.0 {
            include(end.x - squared.sqrt());
            include(end.x + squared.sqrt());
        }
    }
    if from != to {
        let along = to - from;
        let side = Point::new(-along.y, along.x) * (radius / along.length());
        for edge in [(from + side, to + side), (from - side, to - side)] {
            crossing(edge, y).into_iter().for_each(&mut include);
        }
    }
    (low < high).then_some([low, high])
}
