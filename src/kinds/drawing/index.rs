//! Finds the shapes near a point, whether or not they are on top.

use super::geometry::Point;
use super::raster::{Budget, Grid};
use super::scene::Shape;

/// The side of a square, in pixels.
const SIDE: f64 = 12.0;
/// A search may look this far from its point.
const MAX_MARGIN: f64 = 3.0;

pub struct Index {
    grid: Grid,
    /// For each square, the positions of the shapes that may paint near it.
    squares: Vec<Vec<u32>>,
}

impl Index {
    /// Serves the points of `area`. It is incomplete if the budget is spent.
    pub fn new(shapes: &[Shape], area: &Grid, budget: &Budget) -> Self {
        let grid = Grid::new(area.bounds.grown(SIDE), 1.0 / SIDE);
        let mut squares = vec![Vec::new(); grid.columns * grid.rows];
        // A little more than half a square's diagonal.
        let reach = 0.71 * SIDE + MAX_MARGIN;
        for (position, shape) in (0..).zip(shapes).take_while(|_| !budget.is_spent()) {
            let bounds = shape.bounds.grown(reach);
            for row in grid.rows_in(bounds.min.y, bounds.max.y) {
                for column in grid.columns_in(bounds.min.x, bounds.max.x) {
                    budget.spend(16);
                    if shape.is_area() || shape.covers(grid.centre_of(column, row), reach) {
                        squares[row * grid.columns + column].push(position);
                    }
                }
            }
        }
        Self { grid, squares }
    }

    pub fn near(&self, point: Point) -> impl Iterator<Item = usize> {
        let Point { x, y } = (point - self.grid.bounds.min) * self.grid.scale;
        let square = self.squares.get(y as usize * self.grid.columns + x as usize);
        square.into_iter().flatten().map(|&position| position as usize)
    }
}
