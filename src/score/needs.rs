//! Scores each item after those that it needs, and applies their results to it.

use std::collections::HashMap;

use jiff::Timestamp;

use super::item::{Assessment, Share};
use super::line;
use super::resolve::ResolvedMarks;
use crate::model::text::one_line;
use crate::model::{Item, ItemGrade, ItemState, ManualMark, Points, Rubric};

/// An item that has been scored, as the items that need it see it.
struct Scored {
    line: ItemGrade,
    /// It is met only if the withheld cases pass.
    is_provisional: bool,
    /// The time of the manual mark because of which it is not met.
    unmet_since: Option<Timestamp>,
}

/// The line of each item, in the rubric's order. `own` gives an item's result without its `needs`.
pub fn lines(
    rubric: &Rubric,
    own: impl Fn(&Item) -> (Assessment, ResolvedMarks),
) -> Vec<ItemGrade> {
    let mut scored: HashMap<&str, Scored> = HashMap::new();
    for item in rubric.scoring_order().into_iter().map(|index| &rubric.items[index]) {
        let needed: Vec<&Scored> =
            item.needs.iter().filter_map(|id| scored.get(id.as_str())).collect();
        let result = score(item, own(item), &needed);
        scored.insert(&item.id, result);
    }
    let line = |item: &Item| {
        scored.remove(item.id.as_str()).map(|it| it.line).unwrap_or_else(|| {
            // Only a stored run that was edited has such a rubric.
            line::line(item, Assessment::not_graded("its `needs` are not valid"), own(item).1)
        })
    };
    rubric.items.iter().map(line).collect()
}

fn score(item: &Item, own: (Assessment, ResolvedMarks), needed: &[&Scored]) -> Scored {
    let (assessment, mut resolved) = own;
    let unmet: Vec<&Scored> =
        needed.iter().copied().filter(|it| it.line.met == Some(false)).collect();
    // `None` sorts first: a need that failed automatically was unmet before any mark was given.
    let blocked_since = unmet.iter().map(|it| it.unmet_since).min().flatten();
    // A marker who could not yet see that a need is unmet did not decide to override it.
    let outdated = |(value, mark): &mut (Points, ManualMark)| {
        value.is_positive() && blocked_since.is_some_and(|since| mark.at < since)
    };
    if let Some((_, mark)) = resolved.applied.take_if(outdated) {
        resolved
            .reject(&mark, "was given before an item that this one needs was marked as not met");
    }
    let assessment = apply(assessment, &unmet, needed);
    let is_open =
        matches!(&assessment.share, Share::Known { earned, possible } if earned != possible);
    let mut line = line::line(item, assessment, resolved);
    if line.mark.is_some() && line.score.as_ref().is_some_and(Points::is_positive) {
        let note = |it: &&Scored| format!("The mark applies although {} is not met.", title(it));
        line.private.extend(unmet.iter().map(note));
    }
    let unmet_since = line.mark.as_ref().map(|mark| mark.at).or(blocked_since);
    Scored { is_provisional: is_open && line.mark.is_none(), unmet_since, line }
}

fn apply(own: Assessment, unmet: &[&Scored], needed: &[&Scored]) -> Assessment {
    let all =
        |test: fn(&Scored) -> bool| Vec::from_iter(needed.iter().copied().filter(|it| test(it)));
    let not_graded = all(|it| it.line.state == ItemState::NotGraded);
    let (waiting, provisional) = (all(|it| it.line.met.is_none()), all(|it| it.is_provisional));
    let (share, causes, start, end) = match &own.share {
        _ if !unmet.is_empty() => {
            (Share::whole(false), unmet, "earns no marks, because it needs", "is not met")
        }
        share if *share == Share::whole(false) || *share == Share::NotGraded => return own,
        _ if !not_graded.is_empty() => {
            (Share::NotGraded, &*not_graded, "was not graded, because it needs", "was not graded")
        }
        _ if !waiting.is_empty() => {
            (Share::NeedsReview, &*waiting, "waits for", "needs manual review")
        }
        Share::Known { possible, .. } if !provisional.is_empty() => {
            let share = Share::Known { earned: Points::zero(), possible: possible.clone() };
            (share, &*provisional, "needs", "depends on hidden cases")
        }
        _ => return own,
    };
    let reasons = causes.iter().map(|it| format!("This item {start} {}, which {end}.", title(it)));
    own.overridden(share, Vec::from_iter(reasons).join("\n"))
}

/// The title for students, and the id for markers if it differs.
fn title(Scored { line, .. }: &Scored) -> String {
    match (one_line(&line.title), line.target.to_string()) {
        (title, id) if title == id => format!("“{title}”"),
        (title, id) => format!("“{title}” (`{id}`)"),
    }
}
