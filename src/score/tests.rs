//! Properties of every grade, tested on generated rubrics and outcomes.

use proptest::collection::vec;
use proptest::prelude::*;

use super::{grade, late};
use crate::model::{
    CaseResult, Deadline, Effect, Failure, FileEntry, Found, GradeStatus, Group, Item, Outcome,
    Part, Points, Rubric, Sharing, Source, Status, SubmissionResult, SuiteResult, Verdict, When,
};

/// An item with a suite of its own: for each case, a weight and whether it passes.
#[derive(Clone, Debug)]
struct TestItem {
    effect: Effect,
    sharing: Sharing,
    grouped: bool,
    cases: Vec<(i64, bool)>,
}

fn items() -> impl Strategy<Value = Vec<TestItem>> {
    let thirds = || (1..60i64).prop_map(|n| Points::from(n) / &3.into());
    let effect = prop_oneof![
        4 => thirds().prop_map(Effect::Adds),
        1 => thirds().prop_map(Effect::Deducts),
        1 => thirds().prop_map(Effect::Caps),
    ];
    let sharing =
        prop_oneof![Just(Sharing::ByWeight), Just(Sharing::AllOrNothing), Just(Sharing::Subtract)];
    let cases = vec((1..100_000i64, prop::bool::weighted(0.8)), 1..5);
    let item = (effect, sharing, any::<bool>(), cases)
        .prop_map(|(effect, sharing, grouped, cases)| TestItem { effect, sharing, grouped, cases });
    vec(item, 1..6)
}

fn rubric(specs: &[TestItem], decimals: u8) -> Rubric {
    let item = |(index, specs): (usize, &TestItem)| Item {
        id: index.to_string().into(),
        title: String::new(),
        group: specs.grouped.then(|| "group".to_owned()),
        effect: specs.effect.clone(),
        bonus: false,
        source: Source::Cases {
            suite: index.to_string().into(),
            tag: None,
            sharing: specs.sharing.clone(),
        },
        memory: false,
        needs: Vec::new(),
        file: Some("work".into()),
        marking_points: Vec::new(),
        answer: None,
        show: Vec::new(),
    };
    let items: Vec<Item> = specs.iter().enumerate().map(item).collect();
    let due = "2026-10-31T23:59-04:00".parse().unwrap();
    let group = Group { id: "group".into(), title: String::new(), floor: Some(Points::zero()) };
    Rubric {
        max: items.iter().map(Item::max).sum(),
        decimals,
        items,
        groups: vec![group],
        required_files: vec!["work".into()],
        zone: Some("America/New_York".to_owned()),
        deadline: Some(Deadline { due, grace_minutes: 0, per_day: 10.into(), cutoff: None }),
        copying_penalty: 100.into(),
        ..Rubric::default()
    }
}

fn record(specs: &[TestItem]) -> SubmissionResult {
    let case = |&(weight, passes): &(i64, bool)| CaseResult {
        name: String::new(),
        hidden: false,
        weight: weight.into(),
        tags: Vec::new(),
        hint: None,
        outcome: Outcome::of(if passes { Verdict::Pass } else { Verdict::WrongOutput }),
    };
    let suite = |(index, specs): (usize, &TestItem)| SuiteResult {
        name: index.to_string().into(),
        cases: specs.cases.iter().map(case).collect(),
        ..SuiteResult::default()
    };
    let part = Part { found: Found::File("work".into()), when: When::Unknown, guess: None };
    SubmissionResult {
        files: vec![FileEntry { path: "work".into(), digest: Default::default(), size: 0 }],
        parts: [("work".into(), part)].into(),
        suites: specs.iter().enumerate().map(suite).collect(),
        ..SubmissionResult::default()
    }
}

fn score(specs: &[TestItem], decimals: u8) -> Points {
    grade(&rubric(specs, decimals), &record(specs), &[], &[]).score
}

proptest! {
    #![proptest_config(crate::model::seeded())]

    #[test]
    fn a_score_lies_between_zero_and_the_total(specs in items(), decimals in 0..4u8) {
        let score = score(&specs, decimals);
        prop_assert!(!score.is_negative());
        prop_assert!(score <= rubric(&specs, decimals).max.round(decimals));
    }

    #[test]
    fn passing_one_more_case_never_lowers_the_score(mut specs in items(), pick in any::<prop::sample::Index>()) {
        let before = score(&specs, 2);
        let item = pick.get_mut(&mut specs);
        pick.get_mut(&mut item.cases).1 = true;
        prop_assert!(score(&specs, 2) >= before);
    }

    #[test]
    fn full_marks_mean_that_every_earning_case_passed(specs in items(), decimals in 1..4u8) {
        let max = rubric(&specs, decimals).max.round(decimals);
        let fails = |item: &&TestItem| item.cases.iter().any(|case| !case.1);
        if specs.iter().filter(fails).any(|item| matches!(item.effect, Effect::Adds(_))) {
            prop_assert!(score(&specs, decimals) < max);
        } else if !specs.iter().any(|item| fails(&item)) {
            prop_assert_eq!(score(&specs, decimals), max);
        }
    }

    #[test]
    fn partial_credit_lies_between_a_failure_and_a_pass(mut specs in items(), pick in any::<prop::sample::Index>(), sevenths in -1..9i64) {
        let index = pick.index(specs.len());
        let [low, high] = [false, true].map(|passes| {
            specs[index].cases[0].1 = passes;
            score(&specs, 6)
        });
        let mut record = record(&specs);
        let fraction = Points::from(sevenths) / &7.into();
        record.suites[index].cases[0].outcome = Outcome::scored(fraction, Failure::new("partly"));
        let partial = grade(&rubric(&specs, 6), &record, &[], &[]).score;
        prop_assert!(low <= partial && partial <= high);
        prop_assert!(sevenths > 0 || partial == low);
        prop_assert!(sevenths < 7 || partial == high);
    }

    #[test]
    fn an_item_keeps_its_score_only_if_its_needs_are_met(specs in items(), edges in vec(any::<bool>(), 25)) {
        let (mut rubric, record) = (rubric(&specs, 2), record(&specs));
        let plain = grade(&rubric, &record, &[], &[]);
        // Each item may need any later one, so the file's order is the wrong one for scoring.
        for (at, item) in rubric.items.iter_mut().enumerate().filter(|(_, it)| it.max().is_positive()) {
            let later = (at + 1..specs.len()).filter(|other| edges[at * 5 + other]);
            item.needs = later.map(|other| other.to_string().into()).collect();
        }
        let graded = grade(&rubric, &record, &[], &[]);
        prop_assert!(graded.score <= plain.score);
        for item in rubric.items.iter().filter(|item| item.max().is_positive()) {
            let met = item.needs.iter().all(|id| graded.item(id).unwrap().met == Some(true));
            let expected = if met { plain.item(&item.id).unwrap().score.clone() } else { Some(Points::zero()) };
            prop_assert_eq!(&graded.item(&item.id).unwrap().score, &expected);
        }
    }

    #[test]
    fn the_order_of_items_does_not_matter(mut specs in items()) {
        let before = score(&specs, 2);
        specs.reverse();
        prop_assert_eq!(score(&specs, 2), before);
    }

    #[test]
    fn a_grader_error_gives_no_score(specs in items(), pick in any::<prop::sample::Index>()) {
        let mut record = record(&specs);
        let index = pick.index(specs.len());
        record.suites[index].cases[0].outcome = Outcome::not_run(Status::GraderError("no disk".into()));
        let grade = grade(&rubric(&specs, 2), &record, &[], &[]);
        prop_assert_eq!(grade.status, GradeStatus::NotGraded);
        prop_assert_eq!((&grade.items[index].score, grade.items[index].met), (&None, None));
    }

    #[test]
    fn a_bonus_adds_to_the_score_and_never_to_the_total(specs in items(), pick in any::<prop::sample::Index>()) {
        let plain = rubric(&specs, 2);
        let mut with_bonus = plain.clone();
        let item = pick.get_mut(&mut with_bonus.items);
        item.bonus = true;
        let bonus = item.max();
        with_bonus.max = with_bonus.items.iter().map(Item::share_of_total).sum();
        prop_assert_eq!(&with_bonus.max + &bonus, plain.max.clone());
        let [before, after] = [&plain, &with_bonus].map(|rubric| grade(rubric, &record(&specs), &[], &[]).score);
        // Each of them is kept one step below a total that it would reach only by rounding.
        let step = Points::from(1) / &100.into();
        prop_assert!(&before - &after <= step && &after - &before <= step);
    }

    #[test]
    fn later_work_never_earns_more_and_none_after_the_cutoff(specs in items(), cutoff in 0..200i64, first in -50..250i64, gap in 0..50i64) {
        let mut rubric = rubric(&specs, 2);
        let deadline = rubric.deadline.as_mut().unwrap();
        let due = deadline.due;
        let after = |hours| due + jiff::SignedDuration::from_hours(hours);
        deadline.cutoff = Some(after(cutoff));
        let score = |hours| {
            let mut record = record(&specs);
            record.parts.get_mut("work").unwrap().when = When::At(after(hours));
            grade(&rubric, &record, &[], &[]).score
        };
        prop_assert!(score(first + gap) <= score(first));
        prop_assert!(first <= cutoff || score(first).is_zero());
    }

    #[test]
    fn each_started_day_counts_once_across_daylight_saving(day in 1..28i8, hour in 0..24i8, minute in 0..60i8) {
        let rubric = rubric(&[], 2);
        let time = jiff::civil::date(2026, 11, day).at(hour, minute, 59, 0);
        let at = late::zone(&rubric).to_timestamp(time).unwrap();
        prop_assert_eq!(late::days(&rubric, None, When::At(at)), Some(day as u32));
    }
}
