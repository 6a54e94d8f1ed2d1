//! The marks that an item takes, and how a typed mark is read.

use crate::diag::Diagnostic;
use crate::model::text::one_line;
use crate::model::{Effect, Item, Points};

const MAX_LATE_DAYS: i64 = 3650;

pub struct Scale {
    pub least: Points,
    pub most: Points,
    pub whole: bool,
    /// Completes "`item` takes ...".
    pub words: String,
}

impl Scale {
    pub fn of_item(item: &Item) -> Self {
        let (least, most) = item.range();
        let words = match item.effect {
            Effect::Adds(_) => format!("{least} to {most}"),
            Effect::Deducts(_) => format!("{least} to {most}, as it is a deduction"),
            Effect::Caps(_) => return Self::whole(1, "1 for met, or 0 to apply its cap"),
        };
        Self { least, most, whole: false, words }
    }

    /// What one reusable deduction may take off the item.
    pub fn of_costs(item: &Item) -> Self {
        let (least, most) = item.range();
        let most = most - &least;
        Self {
            least: Points::zero(),
            words: format!("deductions of 0 to {most}"),
            most,
            whole: false,
        }
    }

    pub fn of_late_days() -> Self {
        Self::whole(MAX_LATE_DAYS, &format!("whole days, 0 to {MAX_LATE_DAYS}"))
    }

    pub fn of_copying() -> Self {
        Self::whole(1, "1 to confirm copying, or 0 to dismiss it")
    }

    fn whole(most: i64, words: &str) -> Self {
        Self { least: Points::zero(), most: most.into(), whole: true, words: words.to_owned() }
    }

    pub fn read(&self, item: &str, text: &str) -> Result<Points, Diagnostic> {
        let help = format!("`{item}` takes {}", self.words);
        let marks = self.number(text).map_err(|why| Diagnostic::new(one_line(why), &help))?;
        if marks < self.least || marks > self.most || (self.whole && !marks.is_whole()) {
            return Err(Diagnostic::new(format!("{} is out of range", text.trim()), help));
        }
        Ok(marks)
    }

    /// On an item of 5 marks, `4/5` is 4 out of 5. Any other slash makes a fraction.
    fn number(&self, text: &str) -> Result<Points, String> {
        let out_of = text
            .split_once('/')
            .filter(|(_, most)| self.most.is_positive() && most.parse().as_ref() == Ok(&self.most));
        out_of.and_then(|(marks, _)| marks.parse().ok()).map_or_else(|| text.parse(), Ok)
    }
}

/// A spelling of `marks` that reads back exactly on an item whose best mark is `most`.
pub fn spell(marks: &Points, most: &Points) -> String {
    let decimal = marks.to_string();
    if decimal.parse().as_ref() == Ok(marks) {
        return decimal;
    }
    let fraction = serde_json::json!(marks).as_str().unwrap_or_default().to_owned();
    match fraction.split_once('/') {
        // `2/3` would be read as 2 out of 3, and `4/6` is not.
        Some((_, below)) if below.parse().as_ref() == Ok(most) => {
            let below = most * &2.into();
            format!("{}/{below}", marks * &below)
        }
        _ => fraction,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn up_to(most: Points) -> Scale {
        Scale { least: Points::zero(), most, whole: false, words: String::new() }
    }

    #[test]
    fn a_slash_before_the_full_marks_means_out_of() {
        let read = |text| up_to(5.into()).read("a", text).ok().map(|it| it.to_string());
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
        fn a_stored_mark_reads_back_as_itself(above in 0..40_i64, below in 1..10_i64, most in 1..10_i64) {
            let (marks, scale) = (Points::from(above) / &below.into(), up_to(most.into()));
            prop_assert_eq!(scale.number(&spell(&marks, &scale.most)), Ok(marks));
        }
    }
}
