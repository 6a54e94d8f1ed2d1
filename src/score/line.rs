//! One line of a grade: the machine's assessment, with a person's mark laid over it.

use super::item::{Assessment, Share};
use super::rulings::ResolvedMarks;
use crate::model::{Effect, Item, ItemGrade, ItemState, Points, Source};

/// An item's grade before rounding. A cap's line adds nothing until the cap is applied.
pub fn line(item: &Item, assessment: Assessment, rulings: ResolvedMarks) -> ItemGrade {
    let Assessment { share, evidence, mut private } = assessment;
    private.extend(rulings.reasons);
    let mut line = ItemGrade {
        id: item.id.clone(),
        title: item.title.clone(),
        max: item.max(),
        state: if share == Share::NotGraded { ItemState::NotGraded } else { ItemState::Waiting },
        score: None,
        met: None,
        withheld: Points::zero(),
        evidence,
        private,
        automatic: None,
        mark: None,
        set_aside: rulings.set_aside,
    };
    if rulings.conflict {
        line.state = ItemState::Waiting;
        line.evidence.insert_str(0, "Two markers disagree, so this needs manual review.\n");
        return line;
    }
    if rulings.in_force.is_none() && !line.set_aside.is_empty() {
        line.evidence.insert_str(
            0,
            "An earlier manual mark may no longer apply, so this needs manual review.\n",
        );
        return line;
    }
    if let Share::Known { sure, most } = share {
        line.state = ItemState::Automatic;
        line.met = Some(most == 1.into());
        line.score = Some(match &item.effect {
            Effect::Adds(marks) => marks * &sure,
            Effect::Deducts(marks) => marks * &most - marks,
            Effect::Caps(_) => Points::zero(),
        });
        line.withheld = (most - &sure) * &line.max;
    }
    if let Some((value, mark)) = rulings.in_force {
        // Each deduction is a line of its own.
        let has_deductions = mark.tally.as_ref().is_some_and(|it| !it.deductions.is_empty());
        let separator = if has_deductions { ".\n" } else { ": " };
        let comment = mark.comment.as_deref().map(|text| format!("{separator}{}", text.trim()));
        let machine = std::mem::replace(
            &mut line.evidence,
            format!("Marked by a person{}", comment.as_deref().unwrap_or(".")),
        );
        line.private
            .insert(0, format!("By {}, {}.", mark.by, mark.at.strftime("%Y-%m-%d %H:%M UTC")));
        if !matches!(item.source, Source::Person { .. }) {
            line.private.insert(1, format!("The machine found: {machine}"));
            line.automatic = line.score.take();
        }
        line.state = ItemState::ByPerson;
        line.met = Some(value == item.range().1);
        line.score =
            Some(if matches!(item.effect, Effect::Caps(_)) { Points::zero() } else { value });
        line.withheld = Points::zero();
        line.mark = Some(mark);
    }
    line
}
