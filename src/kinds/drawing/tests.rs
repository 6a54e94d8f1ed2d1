use proptest::prelude::*;

use super::compare::compare;
use super::format::Drawing;
use super::judge::judge;
use super::options::Ignored;
use super::shapes::Likeness;

type Stroke = [(f64, f64); 2];

fn drawing(strokes: &[Stroke]) -> Drawing {
    let line = |[(a, b), (c, d)]: &Stroke| format!("line 000000 1 {a},{b} {c},{d}\n");
    Drawing::parse(String::from_iter(strokes.iter().map(line)).as_bytes()).unwrap()
}

fn likeness(expected: &[Stroke], actual: &[Stroke]) -> Likeness {
    compare(&drawing(expected), &drawing(actual), &Ignored::new()).likeness.unwrap()
}

fn strokes() -> impl Strategy<Value = Vec<Stroke>> {
    let point = || (-20.0..20.0, -20.0..20.0);
    prop::collection::vec([point(), point()], 1..6)
}

#[test]
fn a_gap_of_three_pixels_fails_at_any_angle() {
    for degrees in (0..180).step_by(7) {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let at = |length: f64| (length * cos, length * sin);
        let broken = [[at(0.0), at(10.0)], [at(13.0), at(30.0)]];
        assert_eq!(likeness(&[[at(0.0), at(30.0)]], &broken), Likeness::Different, "{degrees}");
    }
}

#[test]
fn invalid_lines_are_named() {
    for line in ["line 000000 1", "line red 1 0,0", "fill 000000 NaN,0", "fill 000000 1e10,0", "x"]
    {
        assert_eq!(Drawing::parse(format!("background ffffff\n{line}").as_bytes()), Err(2));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..crate::model::seeded() })]

    #[test]
    fn order_direction_splitting_and_noise_do_not_matter(all in strokes(), share in 0.1..0.9, noise in -0.2..0.2) {
        let halves = |&[(a, b), (c, d)]: &Stroke| {
            let middle = (a + (c - a) * share + noise, b + (d - b) * share - noise);
            [[(c + noise, d), middle], [(a, b + noise), middle]]
        };
        let redrawn = Vec::from_iter(all.iter().rev().flat_map(halves));
        prop_assert_eq!(likeness(&all, &redrawn), Likeness::Same);
    }

    #[test]
    fn one_more_small_stroke_fails_on_either_side(all in strokes(), y in -20.0..20.0) {
        let more = [&all[..], &[[(24.0, y), (25.0, y)]]].concat();
        prop_assert_eq!(likeness(&all, &more), Likeness::Different);
        prop_assert_eq!(likeness(&more, &all), Likeness::Different);
    }
}

#[test]
fn extreme_numbers_are_judged_and_shown() {
    let expected = drawing(&[[(0.0, 0.0), (9.0, 0.0)]]);
    for line in [
        "line ff0000 -5 1e9,-1e9 1e9,-999999999",
        "fill ff0000 0,0",
        "text ff0000 1e9 left a 0,0 é\u{1f422}\\n\\nx",
        "text ff0000 0 right a -1e9,0 x",
    ] {
        let actual = Drawing::parse(line.as_bytes()).unwrap();
        let failure = judge(&expected, &actual, &Ignored::new()).failure.unwrap();
        assert_eq!(failure.evidence.iter().filter(|it| it.artifact().is_some()).count(), 3);
    }
}
