//! How late work is, and what that costs.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};

use crate::model::{Points, Rubric, When};

/// The rubric's zone. The machine's own plays no part.
pub fn zone(rubric: &Rubric) -> TimeZone {
    rubric.zone.as_deref().and_then(|name| TimeZone::get(name).ok()).unwrap_or(TimeZone::UTC)
}

/// The days started after the due time, which is `own_due` for a student with an
/// extension. `None` where the work is late and nothing says by how much.
pub fn days(rubric: &Rubric, own_due: Option<Timestamp>, when: When) -> Option<u32> {
    let Some(deadline) = &rubric.deadline else { return Some(0) };
    let at = match when {
        When::Unknown => return Some(0),
        When::Late => return deadline.per_day.is_zero().then_some(0),
        When::At(at) => at,
    };
    let due = own_due.unwrap_or(deadline.due);
    let minutes = due.as_second().div_euclid(60) + 1 + i64::from(deadline.grace_minutes);
    let first_late = Timestamp::UNIX_EPOCH.checked_add(SignedDuration::from_mins(minutes)).ok();
    let Some(first_late) = first_late.filter(|first| at >= *first) else { return Some(0) };

    // A calendar day may have 23 or 25 hours, so estimate and then step on.
    let start = first_late.to_zoned_datetime(zone(rubric));
    let started = |days: i64| {
        let end = Span::new().try_days(days).and_then(|span| start.checked_add(span));
        end.is_ok_and(|end| end.timestamp() <= at)
    };
    let estimate = (at.duration_since(first_late).as_hours() / 24).max(1);
    let days = (estimate..).find(|days| !started(*days))?;
    Some(u32::try_from(days).unwrap_or(u32::MAX))
}

/// The part of the earned mark, from 0 to 1, that so many days cost.
pub fn loss(rubric: &Rubric, days: u32) -> Points {
    let rate = rubric.deadline.as_ref().map(|deadline| &deadline.per_day / &100.into());
    (rate.unwrap_or_default() * &i64::from(days).into()).min(1.into())
}
