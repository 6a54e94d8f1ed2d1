//! Sums a student's items in exact fractions, and rounds once.

use super::{item, needs, orphans, penalty, resolve};
use crate::model::{
    Adjustment, Effect, Grade, GradeStatus, Item, ItemGrade, ItemState, LineComment, ManualMark,
    MarkTarget, Points, Rubric, Show, SubmissionResult,
};

/// Scores one student. `marks` are all of that student's manual marks.
/// `absent_marks` are the unreplaced marks of students who left the class.
pub fn grade(
    rubric: &Rubric,
    record: &SubmissionResult,
    marks: &[&ManualMark],
    absent_marks: &[&ManualMark],
) -> Grade {
    let own = |item: &Item| {
        let target = MarkTarget::parse(&item.id);
        let mut resolved = resolve::resolve(rubric, record, marks, &target);
        orphans::set_aside_same_work(rubric, record, &target, absent_marks, &mut resolved);
        (item::assess(rubric, item, record), resolved)
    };
    let mut lines = needs::lines(rubric, own);
    describe_behaviour(rubric, &mut lines);

    let mut adjustments = Vec::new();
    let mut total = sum(rubric, &mut lines, &mut adjustments);
    let (late, late_days) = penalty::lateness(rubric, record, marks, &lines, &total);
    let mut apply = |penalty: penalty::Penalty, total: &mut Points| {
        *total = &*total + &penalty.adjustment.iter().map(|step| &step.marks).sum();
        adjustments.extend(penalty.adjustment);
        lines.extend(penalty.lines);
    };
    apply(late, &mut total);
    apply(penalty::copying(rubric, record, marks, &total), &mut total);
    lines.extend(orphans::removed_items(rubric, marks));
    rounded(rubric, &total, lines, adjustments, late_days, resolve::line_comments(record, marks))
}

/// The items' sum after caps and floors.
fn sum(rubric: &Rubric, lines: &mut [ItemGrade], adjustments: &mut Vec<Adjustment>) -> Points {
    let mut apply_floor = |sum: Points, floor: Option<&Points>, what: &str| match floor {
        Some(floor) if sum < *floor => {
            let reason = format!("{what} does not go below {floor}");
            adjustments.push(Adjustment { reason, marks: floor - &sum });
            floor.clone()
        }
        _ => sum,
    };
    let mut grouped = Points::zero();
    for group in &rubric.groups {
        let sum = capped(rubric, lines, Some(&group.id), Points::zero());
        grouped = grouped + &apply_floor(sum, group.floor.as_ref(), &group.title);
    }
    apply_floor(capped(rubric, lines, None, grouped), Some(&Points::zero()), "the total")
}

/// Adds the lines of `group` to `start`. The line of each unmet cap subtracts the excess.
fn capped(
    rubric: &Rubric,
    lines: &mut [ItemGrade],
    group: Option<&String>,
    start: Points,
) -> Points {
    let members = rubric.items.iter().zip(lines).filter(|(item, _)| item.group.as_ref() == group);
    let members: Vec<(&Item, &mut ItemGrade)> = members.collect();
    let mut sum = start + &members.iter().filter_map(|(_, line)| line.score.as_ref()).sum();
    for (item, line) in members {
        if let (Effect::Caps(cap), Some(false)) = (&item.effect, line.met) {
            let over = (&sum - cap).max(Points::zero());
            sum = sum - &over;
            line.score = Some(-over);
            line.evidence +=
                &format!("\nThis caps {} at {cap}.", group.map_or("the total", |_| "its group"));
        }
    }
    sum
}

/// For items that show behaviour, lists for the marker which automatic items were met.
fn describe_behaviour(rubric: &Rubric, lines: &mut [ItemGrade]) {
    let asks = |item: &Item| item.show.contains(&Show::Behaviour);
    if !rubric.items.iter().any(asks) {
        return;
    }
    let list = |label: &str, met| {
        let others = rubric.items.iter().zip(&*lines).filter(|(item, _)| !asks(item));
        let others = others.map(|(_, line)| line);
        let earning = others.filter(|line| line.max.is_positive() && line.met == Some(met));
        let automatic = earning.filter(|line| line.state == ItemState::Automatic);
        let titles: Vec<&str> = automatic.map(|line| line.title.as_str()).collect();
        (!titles.is_empty()).then(|| format!("{label}: {}.", titles.join("; ")))
    };
    let notes = [list("These items are not met", false), list("These items are met", true)];
    for (_, line) in rubric.items.iter().zip(lines).filter(|(item, _)| asks(item)) {
        line.private.extend(notes.iter().flatten().cloned());
    }
}

fn rounded(
    rubric: &Rubric,
    total: &Points,
    mut items: Vec<ItemGrade>,
    mut adjustments: Vec<Adjustment>,
    late_days: u32,
    line_comments: Vec<LineComment>,
) -> Grade {
    let places = rubric.decimals;
    let counted = rubric.items.iter().zip(&items).filter(|(item, _)| !item.bonus);
    let withheld: Points = counted.map(|(_, line)| &line.withheld).sum();
    let score = total.round_below(&(&rubric.max - &withheld), places);
    let withheld = rubric.max.round(places) - &(&rubric.max - &withheld).round(places);
    for line in &mut items {
        // Items keep two places even if totals are whole, so that a reader can check the sum.
        let (places, visible) = (places.max(2), &line.max - &line.withheld);
        line.score = line.score.take().map(|score| score.round_below(&visible, places));
        line.automatic = line.automatic.take().map(|score| score.round_below(&visible, places));
        line.max = line.max.round(places);
        line.withheld = &line.max - &visible.round(places);
    }
    for step in &mut adjustments {
        step.marks = step.marks.round(places.max(2));
    }
    let any = |state| items.iter().any(|line| line.state == state);
    let status = match (any(ItemState::NotGraded), any(ItemState::NeedsReview)) {
        (true, _) => GradeStatus::NotGraded,
        (false, true) => GradeStatus::NeedsReview,
        (false, false) => GradeStatus::Graded,
    };
    let complete = status == GradeStatus::Graded && withheld.is_zero();
    let max = rubric.max.round(places);
    let earned = rubric.letters.iter().find(|letter| &score * &100.into() >= &letter.from * &max);
    let letter = earned.filter(|_| complete).map(|letter| letter.letter.clone());
    Grade { status, score, letter, withheld, items, adjustments, late_days, line_comments }
}
