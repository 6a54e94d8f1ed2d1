//! Combines an item's automatic assessment with its manual marks.

use super::item::{Assessment, Share};
use super::resolve::ResolvedMarks;
use crate::model::{Effect, Item, ItemGrade, ItemState, MarkTarget, Points, Source};

/// An item's grade before rounding. A cap's line adds nothing until the cap is applied.
pub fn line(item: &Item, assessment: Assessment, resolved: ResolvedMarks) -> ItemGrade {
    let Assessment { share, evidence, details, mut private } = assessment;
    private.extend(resolved.reasons);
    let not_graded = share == Share::NotGraded;
    let mut line = ItemGrade {
        target: MarkTarget::parse(&item.id),
        title: item.title.clone(),
        max: item.max(),
        state: if not_graded { ItemState::NotGraded } else { ItemState::NeedsReview },
        evidence,
        details,
        private,
        set_aside: resolved.set_aside,
        ..ItemGrade::default()
    };
    if resolved.conflict {
        line.state = ItemState::NeedsReview;
        line.evidence.insert_str(0, "Two markers disagree, so this needs manual review.\n");
        return line;
    }
    if resolved.applied.is_none() && !line.set_aside.is_empty() {
        let note = "An earlier manual mark may no longer apply, so this needs manual review.\n";
        line.evidence.insert_str(0, note);
        return line;
    }
    if let Share::Known { earned, possible } = share {
        line.state = ItemState::Automatic;
        line.met = Some(possible == 1.into());
        line.score = Some(match &item.effect {
            Effect::Adds(marks) => marks * &earned,
            Effect::Deducts(marks) => marks * &possible - marks,
            Effect::Caps(_) => Points::zero(),
        });
        line.withheld = (possible - &earned) * &line.max;
    }
    if let Some((value, mark)) = resolved.applied {
        // Each deduction is a line of its own.
        let has_deductions = mark.deductions().next().is_some();
        let separator = if has_deductions { ".\n" } else { ": " };
        let comment = mark.comment.as_deref().map(|text| format!("{separator}{}", text.trim()));
        let evidence = format!("Marked manually{}", comment.as_deref().unwrap_or("."));
        let automatic = std::mem::replace(&mut line.evidence, evidence);
        let time = mark.at.strftime("%Y-%m-%d %H:%M UTC");
        line.private.insert(0, format!("By {}, {time}.", mark.by));
        if !matches!(item.source, Source::Manual { .. }) {
            line.private.insert(1, format!("Automatic result: {automatic}"));
            line.automatic = line.score.take();
        }
        line.state = ItemState::Manual;
        line.met = Some(value == item.range().1);
        line.score =
            Some(if matches!(item.effect, Effect::Caps(_)) { Points::zero() } else { value });
        line.withheld = Points::zero();
        line.mark = Some(mark);
    }
    line
}
