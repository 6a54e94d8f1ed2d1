//! Compares the plots that were drawn with the expected ones.

use super::drawn::{self, Plot};
use super::keys::{Kind, Plots, Wanted};
use super::series::{self, spaced};
use crate::compare::pairing::pair;
use crate::kinds::call::data::{Mismatch, Rules};
use crate::kinds::call::judge::DriverReply;
use crate::model::text::words;
use crate::model::{Evidence, Failure};
use crate::runtime::Value;

/// What is wrong with the plots, if anything, and the pictures to show.
pub fn check(
    rules: Rules,
    wanted: &Plots,
    reply: &DriverReply,
) -> (Option<Mismatch>, Vec<Evidence>) {
    let plots = drawn::plots(reply);
    let (mut mismatch, mut figures) = compare(rules, &wanted.0, &plots);
    if let Some(mismatch) = mismatch.as_mut().filter(|_| !drawn::were_read(reply)) {
        mismatch.doubt = Some("some figures could not be read: they are too many or too large");
    }
    figures.sort_unstable();
    figures.dedup();
    (mismatch, drawn::pictures(reply, &figures))
}

/// Also gives the figures that the verdict is about.
fn compare(rules: Rules, wanted: &[Wanted], plots: &[Plot]) -> (Option<Mismatch>, Vec<usize>) {
    let no_plot = || {
        let advice = "Draw it with matplotlib, and show it, save it or return it.";
        Failure::new("no plot was drawn").advise(advice)
    };
    if wanted.is_empty() {
        let has_data = |it: &&Plot| !it.series.is_empty() || it.has_unknown;
        let own = Vec::from_iter(plots.iter().filter(|it| !it.is_elsewhere));
        let mismatch = (!own.iter().any(has_data)).then(|| {
            let has_text = own.iter().any(|it| !it.other_texts.is_empty());
            let failure =
                if own.is_empty() { no_plot() } else { Failure::new("the plot is empty") };
            Mismatch { failure, doubt: has_text.then_some("the plot has only text") }
        });
        return (mismatch, own.iter().map(|it| it.figure).collect());
    }
    // For each expected plot, what is wrong with each drawn one.
    let all = |wanted| Vec::from_iter(plots.iter().map(|plot| problems(rules, wanted, plot)));
    let mut found = Vec::from_iter(wanted.iter().map(all));
    let positions = Vec::from_iter(0..plots.len());
    let unpaired = |is_accepted: fn(&Mismatch) -> bool| {
        pair(&found, &positions, |_, _| false, |row, &at| row[at].iter().all(is_accepted))
    };
    let (exact, near) = (unpaired(|_| false), unpaired(|it| it.doubt.is_some()));
    let left = if near.expected.is_empty() { exact } else { near };
    let Some(&missing) = left.expected.first() else {
        let paired = positions.iter().filter(|at| !left.actual.contains(at));
        return (None, paired.map(|&at| plots[at].figure).collect());
    };
    let nearest = left.actual.iter().copied().min_by_key(|&at| distance(&found[missing][at]));
    let shown = |at: &usize| !plots[*at].is_elsewhere || distance(&found[missing][*at]).0 == 0;
    let Some(nearest) = nearest.filter(shown).or(left.actual.iter().copied().find(shown)) else {
        let own = Vec::from_iter(plots.iter().filter(|it| !it.is_elsewhere).map(|it| it.figure));
        let text = format!("expected {}, drawn {}", wanted.len(), own.len());
        let too_few = Failure::new("too few plots were drawn").show(Evidence::text("Plots", text));
        return (Some(if own.is_empty() { no_plot() } else { too_few }.into()), own);
    };
    let mut problems = found.swap_remove(missing).swap_remove(nearest);
    problems.sort_by_key(|it| it.doubt.is_some());
    let mut mismatch = problems.into_iter().reduce(|mut first, next| {
        first.failure.evidence.extend(next.failure.evidence);
        first
    });
    if let Some(mismatch) = mismatch.as_mut().filter(|_| wanted.len() > 1) {
        let place = format!("{} of {}", missing + 1, wanted.len());
        mismatch.failure.evidence.insert(0, Evidence::text("Expected plot", place));
    }
    (mismatch, vec![plots[nearest].figure])
}

/// How many of the problems are certain, and how many there are.
pub fn distance(problems: &[Mismatch]) -> (usize, usize) {
    (problems.iter().filter(|it| it.doubt.is_none()).count(), problems.len())
}

pub fn problems(rules: Rules, wanted: &Wanted, plot: &Plot) -> Vec<Mismatch> {
    let mut found = Vec::from_iter(wrong_data(rules, wanted, plot));
    let options = rules.tolerance.options;
    let normal = |text: &str| match options.ignore_case || options.ignore_ascii_case {
        true => spaced(text).to_lowercase(),
        false => spaced(text),
    };
    let is_written = |text: &str| plot.other_texts.iter().any(|it| normal(it) == normal(text));
    let names = ["title", "label of the x axis", "label of the y axis"];
    for ((name, want), own) in names.into_iter().zip(&wanted.texts).zip(&plot.texts) {
        let Some(want) = want else { continue };
        if own.iter().any(|it| normal(it) == normal(want)) || (own.is_empty() && want.is_empty()) {
            continue;
        }
        let mut failure = wrong_text(name, &[want], own);
        if own.iter().any(|it| words(it) == words(want)) {
            failure =
                failure.advise("The text must be exact, also in letter case and punctuation.");
        }
        let doubt = is_written(want).then_some("an expected text is elsewhere in the figure");
        found.push(Mismatch { failure, doubt });
    }
    if let Some(legend) = &wanted.legend {
        let want = Vec::from_iter(legend.iter().map(String::as_str));
        let has_all = |a: &[&str], b: &[&str]| {
            b.iter().all(|it| a.iter().any(|own| normal(own) == normal(it)))
        };
        let has_expected = has_all(&plot.legend, &want);
        if !has_expected || !has_all(&want, &plot.legend) {
            let is_doubtful =
                !want.is_empty() && (has_expected || want.iter().all(|it| is_written(it)));
            let doubt =
                is_doubtful.then_some("the expected names are there, but not as the whole legend");
            found.push(Mismatch { failure: wrong_text("legend", &want, &plot.legend), doubt });
        }
    }
    if plot.is_elsewhere {
        let doubt = Some("the plot is in an earlier cell than the one that the case names");
        found.push(Mismatch { failure: Failure::new("the plot is in another cell"), doubt });
    }
    found
}

fn wrong_text(name: &str, want: &[&str], own: &[&str]) -> Failure {
    let list = |all: &[&str]| match all {
        [] => "none".to_owned(),
        _ => Vec::from_iter(all.iter().map(|it| Value::from(*it).to_string())).join(", "),
    };
    let cause = format!("the {name} is {}", if own.is_empty() { "missing" } else { "wrong" });
    let text = format!("expected {}\ndrawn    {}", list(want), list(own));
    Failure::new(cause).show(Evidence::text(name[..1].to_uppercase() + &name[1..], text))
}

/// Series of kinds that the case does not name, such as a line through points, are ignored.
fn wrong_data(rules: Rules, wanted: &Wanted, plot: &Plot) -> Option<Mismatch> {
    let own = kinds(plot.series.iter().map(|it| it.kind));
    let of_kind = |kind: Kind, named: Option<Kind>| {
        let want = Vec::from_iter(wanted.series.iter().filter(|it| it.kind == named));
        let got = Vec::from_iter(plot.series.iter().filter(|it| it.kind == kind));
        series::compare(rules, kind, &want, &got)
    };
    let named = kinds(wanted.series.iter().filter_map(|it| it.kind).chain(wanted.kind));
    let mut found =
        Vec::from_iter(named.into_iter().filter_map(|kind| match own.contains(&kind) {
            true => of_kind(kind, Some(kind)),
            false => Some(wrong_kind(Some(kind), &own, plot)),
        }));
    if wanted.series.iter().any(|it| it.kind.is_none()) {
        let each = own.iter().map(|&kind| of_kind(kind, None)).collect::<Option<Vec<_>>>();
        let nearest = |all: Vec<Mismatch>| all.into_iter().min_by_key(|it| it.doubt.is_none());
        found.extend(each.map(|all| nearest(all).unwrap_or_else(|| wrong_kind(None, &own, plot))));
    }
    found.into_iter().min_by_key(|it| it.doubt.is_some())
}

fn wrong_kind(kind: Option<Kind>, own: &[Kind], plot: &Plot) -> Mismatch {
    let has_numbers = |it: &drawn::Series| {
        it.x.first().and_then(|x| x.first()).is_some_and(|it| it.real().is_some())
    };
    let has_bars = |kind| plot.series.iter().any(|it| it.kind == kind && has_numbers(it));
    let doubt = match kind {
        _ if plot.has_unknown => Some("the plot is drawn in a way that Markwell can't read"),
        Some(Kind::Histogram) if has_bars(Kind::Bar) => Some("the bars may be a histogram"),
        Some(Kind::Bar) if has_bars(Kind::Histogram) => Some("the histogram may be a bar chart"),
        _ => None,
    };
    if own.is_empty() && !plot.has_unknown {
        return Failure::new("the plot is empty").into();
    }
    let names = Vec::from_iter(own.iter().map(|it| it.name())).join(", ");
    let names = if own.is_empty() { "another kind" } else { &names };
    let text = format!("expected {}, drawn {names}", kind.map_or("data".into(), Kind::name));
    let failure = Failure::new("the plot is of the wrong kind").show(Evidence::text("Kind", text));
    Mismatch { failure, doubt }
}

/// Each kind once, in order.
pub fn kinds(all: impl Iterator<Item = Kind>) -> Vec<Kind> {
    let mut kinds = Vec::new();
    for kind in all {
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    kinds
}
