//! A drawing as separate strokes, dots and fills, without the aspects that a case ignores.

use std::f64::consts::TAU;

use super::format::{Color, Drawing, Item, Text, Vertex};
use super::geometry::{Bounds, Point, crossing, edges};
use super::options::{Aspect, Ignored};

/// No window shows more than this many pixels to each side of its centre.
const WINDOW: f64 = 2000.0;
/// Equal steps with turns of at most this many degrees are taken for a curve.
const CURVE_TURN: f64 = 20.5;
/// A larger dot is treated as a filled circle, and a smaller one as a stroke.
const SMALL_DOT: f64 = 12.0;
/// Without colours, all fills have this one.
const PLAIN_FILL: Color = Color([190; 3]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Stroke,
    Dot,
    Fill,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Curve {
    Straight,
    /// Made by `circle` or `dot`.
    Arc,
    /// Made by the program's own loop, with steps of this length.
    Steps(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub form: Form,
    /// `None` for the background's colour: the shape can only erase.
    pub color: Option<Color>,
    pub width: f64,
    pub curve: Curve,
    /// The corners of a fill, or else two ends.
    pub points: Vec<Point>,
    pub bounds: Bounds,
}

impl Shape {
    pub fn new(form: Form, color: Option<Color>, width: f64, points: Vec<Point>) -> Self {
        let bounds = Bounds::of(points.iter().copied()).expect("a path has a point");
        let curve = if form == Form::Dot { Curve::Arc } else { Curve::Straight };
        Self { form, color, width, curve, points, bounds: bounds.grown(width / 2.0) }
    }

    pub fn is_area(&self) -> bool {
        self.form == Form::Fill || self.form == Form::Dot && self.width > SMALL_DOT
    }

    /// Whether it paints within `margin` of `point`.
    pub fn covers(&self, point: Point, margin: f64) -> bool {
        let reach = margin + self.width / 2.0;
        let to_right = || edges(&self.points).filter(|&it| crossing(it, point.y) > Some(point.x));
        self.bounds.grown(margin).contains(point)
            && (edges(&self.points)
                .any(|(from, to)| (point - point.nearest_on_segment(from, to)).length() <= reach)
                || self.form == Form::Fill && to_right().count() % 2 == 1)
    }

    /// The border of a fill or a dot, as thin strokes.
    fn outline(&self) -> Vec<Self> {
        let corners = match self.form {
            Form::Dot => circle(self.points[0], self.width / 2.0),
            _ => self.points.clone(),
        };
        let stroke = |(from, to)| Self::new(Form::Stroke, Some(Color::BLACK), 1.0, vec![from, to]);
        edges(&corners).map(|edge| Self { curve: self.curve, ..stroke(edge) }).collect()
    }
}

pub fn circle(centre: Point, radius: f64) -> Vec<Point> {
    const CORNERS: u8 = 90;
    let angles = (0..CORNERS).map(|step| TAU * f64::from(step) / f64::from(CORNERS));
    angles.map(|angle| centre + Point::new(angle.cos(), angle.sin()) * radius).collect()
}

#[derive(Clone, Debug)]
pub struct Scene {
    pub background: Color,
    /// From the bottom to the top.
    pub shapes: Vec<Shape>,
    /// Each with the number of shapes beneath it.
    pub texts: Vec<(Text, usize)>,
}

impl Scene {
    /// Keeps the colours and the position, whatever is `ignored`.
    pub fn of(drawing: &Drawing, ignored: &Ignored) -> Self {
        let background = drawing.background;
        let mut scene = Self { background, shapes: Vec::new(), texts: Vec::new() };
        let visible = |color: Color| Some(color).filter(|it| !it.matches(background));
        for item in &drawing.items {
            match item {
                Item::Line { color, width, path } => {
                    let pen = if ignored.contains(&Aspect::Width) { 1.0 } else { width.max(1.0) };
                    scene.add_line(visible(*color), (pen, *width), path);
                }
                Item::Fill { color, path } if !ignored.contains(&Aspect::Fills) => {
                    scene.add_fill(visible(*color), path);
                }
                Item::Text(text) if !ignored.contains(&Aspect::Text) => {
                    let is_below = |it: &Shape| it.color.is_some() && it.bounds.contains(text.at);
                    let mut nearest = scene.shapes.iter().rev().take(1000);
                    if visible(text.color).is_some() || nearest.any(is_below) {
                        scene.texts.push((text.clone(), scene.shapes.len()));
                    }
                }
                _ => {}
            }
        }
        mark_stepped_curves(&mut scene.shapes);
        scene
    }

    fn add_line(&mut self, color: Option<Color>, (pen, dot): (f64, f64), path: &[Vertex]) {
        let strokes = strokes(color, pen, path);
        // A thin pen that goes to where it already is leaves no mark worth comparing.
        if strokes.is_empty() && dot > 1.0 {
            self.shapes.push(Shape::new(Form::Dot, color, dot, vec![path[0].at; 2]));
        }
        self.shapes.extend(strokes);
    }

    fn add_fill(&mut self, color: Option<Color>, path: &[Vertex]) {
        let mut sides = strokes(color, 0.0, path);
        mark_stepped_curves(&mut sides);
        let curves = sides.iter().map(|side| side.curve);
        let curve = curves.fold(Curve::Straight, |most, it| if it > most { it } else { most });
        let corners = path.iter().map(|vertex| vertex.at).collect();
        self.shapes.push(Shape { curve, ..Shape::new(Form::Fill, color, 0.0, corners) });
    }

    pub fn visible_shapes(&self) -> impl Iterator<Item = &Shape> {
        self.shapes.iter().filter(|shape| shape.color.is_some())
    }

    pub fn is_blank(&self) -> bool {
        self.extent().is_none() && self.texts.is_empty()
    }

    /// The part of the window that the shapes paint.
    pub fn extent(&self) -> Option<Bounds> {
        let shapes = self.visible_shapes().filter_map(|it| it.bounds.intersection(window()));
        shapes.reduce(Bounds::union)
    }

    pub fn moved(&self, by: Point) -> Self {
        let mut scene = self.clone();
        for Shape { points, bounds, .. } in &mut scene.shapes {
            points
                .iter_mut()
                .chain([&mut bounds.min, &mut bounds.max])
                .for_each(|it| *it = *it + by);
        }
        scene.texts.iter_mut().for_each(|(text, _)| text.at = text.at + by);
        scene
    }

    /// In black and grey. Each area gets an outline, so that one on top of another still shows.
    /// Shapes of the background's colour become visible, unless `can_erase` is set.
    pub fn without_colors(&self, can_erase: bool) -> Self {
        let mut scene = Self { background: Color::WHITE, shapes: Vec::new(), texts: Vec::new() };
        let mut counts = vec![0];
        for shape in &self.shapes {
            let is_area = shape.is_area();
            let color = Some(if is_area { PLAIN_FILL } else { Color::BLACK });
            let color = color.filter(|_| shape.color.is_some() || !can_erase);
            scene.shapes.push(Shape { color, ..shape.clone() });
            if is_area && color.is_some() {
                scene.shapes.extend(shape.outline());
            }
            counts.push(scene.shapes.len());
        }
        let black = |(text, below): &(Text, usize)| {
            (Text { color: Color::BLACK, ..text.clone() }, counts[*below])
        };
        Self { texts: self.texts.iter().map(black).collect(), ..scene }
    }
}

pub fn window() -> Bounds {
    Bounds::at(Point::default()).grown(WINDOW)
}

fn strokes(color: Option<Color>, width: f64, path: &[Vertex]) -> Vec<Shape> {
    let moves = path.windows(2).filter(|pair| pair[0].at != pair[1].at);
    let stroke = |pair: &[Vertex]| Shape {
        curve: if pair[1].is_on_arc { Curve::Arc } else { Curve::Straight },
        ..Shape::new(Form::Stroke, color, width, vec![pair[0].at, pair[1].at])
    };
    moves.map(stroke).collect()
}

fn mark_stepped_curves(shapes: &mut [Shape]) {
    for at in 1..shapes.len() {
        let [first, second] = &mut shapes[at - 1..=at] else { continue };
        let is_step = |it: &Shape| it.form == Form::Stroke && it.curve != Curve::Arc;
        if !is_step(first) || !is_step(second) || first.points[1] != second.points[0] {
            continue;
        }
        let [one, other] = [&first, &second].map(|it| it.points[1] - it.points[0]);
        let (short, long) = (one.length().min(other.length()), one.length().max(other.length()));
        // Rounding to a hundredth of a pixel turns a straight line by less than this.
        let noise = (0.03 / short).to_degrees().min(0.9);
        if short > 0.85 * long && (noise..=CURVE_TURN).contains(&one.angle_to(other)) {
            (first.curve, second.curve) = (Curve::Steps(long), Curve::Steps(long));
        }
    }
}
