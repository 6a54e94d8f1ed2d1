//! Renders scenes, and the difference between two, as PNG files.

use std::io::Write;

use flate2::write::ZlibEncoder;
use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};

use super::format::{Color, Text};
use super::geometry::{Bounds, Point, edges};
use super::raster::{Budget, Grid, Raster};
use super::scene::{Form, Scene, Shape, circle, window};

/// The longer side of a picture, in its own pixels.
const SIDE: f64 = 320.0;
/// A small drawing is enlarged by at most this factor.
const MAX_ZOOM: f64 = 2.0;
/// Each pixel is the mean of a square of four cells.
const SAMPLES: usize = 2;
const STEPS: usize = 100_000_000;
/// A letter's width, as a share of its height.
const LETTER_WIDTH: f64 = 0.6;
const MAX_LETTERS: usize = 5000;

const MISSING: Color = Color([220, 20, 20]);
const EXTRA: Color = Color([0, 90, 230]);
pub const LEGEND: &str = "Difference: red is missing, blue is extra";

/// The part of the window that the pictures of one case show.
pub struct Frame {
    grid: Grid,
}

impl Frame {
    pub fn around(scenes: &[&Scene]) -> Self {
        let texts = scenes.iter().flat_map(|scene| &scene.texts).map(|(text, _)| text_bounds(text));
        let parts = scenes.iter().filter_map(|scene| scene.extent());
        let parts = parts.chain(texts.filter_map(|it| it.intersection(window())));
        let bounds = parts.reduce(Bounds::union).unwrap_or(Bounds::at(Point::default()));
        let Point { x, y } = bounds.size();
        let zoom = (0.9 * SIDE / x.max(y)).min(MAX_ZOOM);
        let height = (y * zoom + 0.1 * SIDE).clamp(SIDE / 3.0, SIDE).round();
        let half = Point::new(SIDE, height) * (0.5 / zoom);
        let bounds = Bounds { min: bounds.centre() - half, max: bounds.centre() + half };
        Self { grid: Grid::new(bounds, zoom * SAMPLES as f64) }
    }

    /// The size of one of the picture's pixels in the window.
    pub fn pixel(&self) -> f64 {
        SAMPLES as f64 / self.grid.scale
    }

    pub fn scene(&self, scene: &Scene) -> Vec<u8> {
        let mut cells = vec![scene.background; self.grid.columns * self.grid.rows];
        self.paint(&mut cells, &with_letters(scene), |shape| {
            shape.color.unwrap_or(scene.background)
        });
        self.png(&cells)
    }

    /// Both scenes in pale grey, with the `points` and `texts` of each that the other lacks.
    pub fn difference(
        &self,
        scenes: [&Scene; 2],
        points: &[Vec<Point>; 2],
        texts: [Vec<&Text>; 2],
    ) -> Vec<u8> {
        let mut cells = vec![Color::WHITE; self.grid.columns * self.grid.rows];
        for scene in scenes {
            let mut own = vec![Color::WHITE; cells.len()];
            self.paint(&mut own, &with_letters(scene), |shape| match (shape.color, shape.form) {
                (None, _) => Color::WHITE,
                (_, Form::Stroke) => Color([185; 3]),
                _ => Color([225; 3]),
            });
            cells.iter_mut().zip(own).for_each(|(cell, own)| cell.0 = cell.0.min(own.0));
        }
        for (side, color) in [(1, EXTRA), (0, MISSING)] {
            let dot = |&at: &Point| Shape::new(Form::Dot, None, 2.5 * self.pixel(), vec![at; 2]);
            let mut marks = Vec::from_iter(points[side].iter().map(dot));
            marks.extend(self.ring(&points[side]));
            marks.extend(texts[side].iter().flat_map(|text| letters(text)).take(MAX_LETTERS * 16));
            self.paint(&mut cells, &marks, |_| color);
        }
        self.png(&cells)
    }

    /// A circle around a difference that is too small to notice.
    fn ring(&self, points: &[Point]) -> Vec<Shape> {
        let radius = 14.0 * self.pixel();
        let small =
            Bounds::of(points.iter().copied()).filter(|it| it.size().length() < 1.5 * radius);
        let corners = small.map(|it| circle(it.centre(), radius)).unwrap_or_default();
        edges(&corners)
            .map(|(from, to)| Shape::new(Form::Stroke, None, 0.0, vec![from, to]))
            .collect()
    }

    fn paint(&self, cells: &mut [Color], shapes: &[Shape], color: impl Fn(&Shape) -> Color) {
        let raster = Raster::paint(shapes, &self.grid, 0.8 * self.pixel(), &Budget::new(STEPS));
        for (cell, &number) in cells.iter_mut().zip(&raster.cells) {
            if number != 0 {
                *cell = color(&shapes[number as usize - 1]);
            }
        }
    }

    fn png(&self, cells: &[Color]) -> Vec<u8> {
        let (width, height) = (self.grid.columns / SAMPLES, self.grid.rows / SAMPLES);
        let mut lines = Vec::with_capacity((3 * width + 1) * height);
        for rows in cells.rchunks_exact(SAMPLES * self.grid.columns) {
            // Each line starts with its filter, which is none.
            lines.push(0);
            let (lower, upper) = rows.split_at(self.grid.columns);
            for (&[a, b], &[c, d]) in lower.as_chunks().0.iter().zip(upper.as_chunks().0) {
                let mean = |at: usize| {
                    ((a.0[at] as u16 + b.0[at] as u16 + c.0[at] as u16 + d.0[at] as u16) / 4) as u8
                };
                lines.extend_from_slice(&[mean(0), mean(1), mean(2)]);
            }
        }
        encode_png([width as u32, height as u32], &lines)
    }
}

fn encode_png(size: [u32; 2], lines: &[u8]) -> Vec<u8> {
    const RGB_IN_8_BITS: [u8; 5] = [8, 2, 0, 0, 0];
    let header = [size.map(u32::to_be_bytes).as_flattened(), &RGB_IN_8_BITS].concat();
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    let data =
        encoder.write_all(lines).and_then(|()| encoder.finish()).expect("a Vec accepts all bytes");
    let mut png = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, body) in [(b"IHDR", header), (b"IDAT", data), (b"IEND", Vec::new())] {
        let (chunk, mut crc) = ([&name[..], &body].concat(), flate2::Crc::new());
        crc.update(&chunk);
        png.extend(
            [&(body.len() as u32).to_be_bytes()[..], &chunk, &crc.sum().to_be_bytes()].concat(),
        );
    }
    png
}

/// The scene's shapes, with the letters of its texts among them.
fn with_letters(scene: &Scene) -> Vec<Shape> {
    let (mut shapes, mut done, mut room) = (Vec::new(), 0, MAX_LETTERS);
    for (text, below) in &scene.texts {
        let Some(left) = room.checked_sub(text.words.len()) else { break };
        shapes.extend_from_slice(&scene.shapes[done..*below]);
        shapes.extend(letters(text));
        (done, room) = (*below, left);
    }
    shapes.extend_from_slice(&scene.shapes[done..]);
    shapes
}

fn text_bounds(text: &Text) -> Bounds {
    let longest = text.words.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    let size =
        Point::new(longest as f64 * LETTER_WIDTH, text.words.lines().count() as f64) * text.size;
    let min = text.at - Point::new(size.x * text.align, 0.0);
    Bounds { min, max: min + size }
}

/// The text in a plain font, as small filled squares. An unknown letter is a box.
fn letters(text: &Text) -> impl Iterator<Item = Shape> {
    const BOX: [u8; 8] = [0x7e, 0x42, 0x42, 0x42, 0x42, 0x42, 0x7e, 0];
    let (top_left, step) = (text_bounds(text).corners()[3], text.size / 8.0);
    let placed = text.words.lines().enumerate().flat_map(|(line, letters)| {
        letters.chars().enumerate().map(move |(column, letter)| (line, column, letter))
    });
    placed.flat_map(move |(line, column, letter)| {
        let rows = BASIC_FONTS.get(letter).or_else(|| LATIN_FONTS.get(letter)).unwrap_or(BOX);
        let dots = (0..8).flat_map(move |y| (0..8).map(move |x| (x, y)));
        dots.filter(move |&(x, y)| rows[y] >> x & 1 == 1).map(move |(x, y)| {
            let (x, y) = ((8 * column + x) as f64 * LETTER_WIDTH, (8 * line + y) as f64);
            let min = top_left + Point::new(x, -y - 1.0) * step;
            let square = Bounds { min, max: min + Point::new(LETTER_WIDTH, 1.0) * step };
            Shape::new(Form::Fill, Some(text.color), 0.0, square.corners().into())
        })
    })
}
