//! The marks that an item accepts, and how a typed mark is parsed.

use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{Effect, InvalidNumber, Item, MarkTarget, Points, Rubric};

const MAX_LATE_DAYS: i64 = 3650;

#[derive(Default)]
pub struct Scale {
    pub min: Points,
    pub max: Points,
    whole_numbers: bool,
    /// Completes "`item` takes ...".
    pub description: String,
}

impl Scale {
    /// `None` if the rubric does not allow a mark on `target`.
    pub fn of(target: &MarkTarget, rubric: &Rubric) -> Option<Self> {
        let whole = |max: i64, text: &str| Self {
            min: 0.into(),
            max: max.into(),
            whole_numbers: true,
            description: text.into(),
        };
        if target.is_copied() {
            return Some(whole(1, "1 to confirm copying, or 0 to dismiss it"));
        }
        if *target == MarkTarget::LateDays {
            let days = whole(MAX_LATE_DAYS, &format!("whole days, 0 to {MAX_LATE_DAYS}"));
            return rubric.deadline.is_some().then_some(days);
        }
        let item = target.item(rubric)?;
        let (min, max) = item.range();
        let description = match item.effect {
            Effect::Adds(_) => format!("{min} to {max}"),
            Effect::Deducts(_) => format!("{min} to {max}, as it is a deduction"),
            Effect::Caps(_) => return Some(whole(1, "1 for met, or 0 to apply its cap")),
        };
        Some(Self { min, max, whole_numbers: false, description })
    }

    /// The costs that a reusable deduction on `item` may have.
    pub fn of_costs(item: &Item) -> Self {
        let (min, max) = item.range();
        let max = max - &min;
        Self { description: format!("deductions of 0 to {max}"), max, ..Self::default() }
    }

    pub fn parse(&self, item: &str, text: &str) -> Result<Points, Diagnostic> {
        let help = format!("`{item}` takes {}", self.description);
        let marks = parse_mark(text, &self.max)
            .map_err(|it| Diagnostic::new(one_line(it.to_string()), &help))?;
        if marks < self.min || marks > self.max || (self.whole_numbers && !marks.is_whole()) {
            return Err(Diagnostic::new(format!("{} is out of range", text.trim()), help));
        }
        Ok(marks)
    }
}

/// A cap is either met or not, so nothing can be deducted from it.
pub fn takes_deductions(item: &Item) -> bool {
    !matches!(item.effect, Effect::Caps(_))
}

/// If `max` is 5, `4/5` is 4 out of 5. Any other slash makes a fraction.
fn parse_mark(text: &str, max: &Points) -> Result<Points, InvalidNumber> {
    let is_max = |text: &str| max.is_positive() && text.parse().as_ref() == Ok(max);
    let out_of = text.split_once('/').filter(|(_, bottom)| is_max(bottom));
    out_of.and_then(|(marks, _)| marks.parse().ok()).map_or_else(|| text.parse(), Ok)
}

/// Text that parses back to exactly `marks` on an item whose maximum is `max`.
pub fn format_mark(marks: &Points, max: &Points) -> String {
    let decimal = marks.to_string();
    if decimal.parse().as_ref() == Ok(marks) {
        return decimal;
    }
    let fraction = serde_json::json!(marks).as_str().unwrap_or_default().to_owned();
    match fraction.split_once('/') {
        // `2/3` would be parsed as 2 out of 3, but `4/6` is not.
        Some((_, denominator)) if denominator.parse().as_ref() == Ok(max) => {
            let denominator = max * &2.into();
            format!("{}/{denominator}", marks * &denominator)
        }
        _ => fraction,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_slash_before_the_full_marks_means_out_of() {
        let scale = Scale { max: 5.into(), ..Scale::default() };
        let read = |text| scale.parse("a", text).ok().map(|it| it.to_string());
        for (text, marks) in [("4/5", "4"), (" 2.5 / 5.0", "2.5"), ("5/5", "5"), ("7/2", "3.5")] {
            assert_eq!(read(text).as_deref(), Some(marks), "{text}");
        }
        for text in ["6/5", "/5", "half/5", "2 output", "half", "4/5/5", "-1/5"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn a_formatted_mark_parses_to_itself(top in 0..40_i64, bottom in 1..10_i64, max in 1..10_i64) {
            let (marks, max) = (Points::from(top) / &bottom.into(), max.into());
            prop_assert_eq!(parse_mark(&format_mark(&marks, &max), &max), Ok(marks));
        }
    }
}
