//! How late work is, and what that costs.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};

use crate::model::{Deadline, Points, Rubric, When};

/// The rubric's time zone. The machine's time zone is never used.
pub fn zone(rubric: &Rubric) -> TimeZone {
    rubric.zone.as_deref().and_then(|name| TimeZone::get(name).ok()).unwrap_or(TimeZone::UTC)
}

/// The number of days started after the due time, which is `own_due` for a student with an
/// extension. `None` if the work is late but its time is unknown.
pub fn days(rubric: &Rubric, own_due: Option<Timestamp>, when: When) -> Option<u32> {
    let Some(deadline) = &rubric.deadline else { return Some(0) };
    let at = match when {
        When::Unknown => return Some(0),
        When::Late => {
            return (deadline.per_day.is_zero() && deadline.cutoff.is_none()).then_some(0);
        }
        When::At(at) => at,
    };
    let due = own_due.unwrap_or(deadline.due);
    let Some(first_late) = first_late(deadline, due).filter(|first| at >= *first) else {
        return Some(0);
    };

    // A calendar day may have 23 or 25 hours, so estimate and then count up.
    let start = first_late.to_zoned_datetime(zone(rubric));
    let started = |days: i64| {
        let end = Span::new().try_days(days).and_then(|span| start.checked_add(span));
        end.is_ok_and(|end| end.timestamp() <= at)
    };
    let estimate = (at.duration_since(first_late).as_hours() / 24).max(1);
    let days = (estimate..).find(|days| !started(*days))?;
    Some(u32::try_from(days).unwrap_or(u32::MAX))
}

/// The first instant that is after `limit`, its whole minute and the grace period.
fn first_late(deadline: &Deadline, limit: Timestamp) -> Option<Timestamp> {
    let minutes = limit.as_second().div_euclid(60) + 1 + i64::from(deadline.grace_minutes);
    Timestamp::UNIX_EPOCH.checked_add(SignedDuration::from_mins(minutes)).ok()
}

/// How late one piece of work is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lateness {
    pub after_cutoff: bool,
    pub days: u32,
}

impl Lateness {
    /// From the submission time; `None` as for [`days`]. An extension can move the cutoff too.
    pub fn by_time(rubric: &Rubric, own_due: Option<Timestamp>, when: When) -> Option<Self> {
        let after_cutoff = match (&rubric.deadline, when) {
            (Some(deadline @ Deadline { cutoff: Some(cutoff), .. }), When::At(at)) => {
                let cutoff = own_due.map_or(*cutoff, |due| due.max(*cutoff));
                first_late(deadline, cutoff).is_some_and(|first| at >= first)
            }
            _ => false,
        };
        Some(Self { days: days(rubric, own_due, when)?, after_cutoff })
    }

    /// From a marker's number of days. A day that begins after the cutoff counts as after it.
    pub fn by_days(rubric: &Rubric, own_due: Option<Timestamp>, given: u32) -> Self {
        let last_day = rubric.deadline.as_ref().and_then(|deadline| {
            let last =
                first_late(deadline, deadline.cutoff?)?.checked_sub(SignedDuration::from_secs(1));
            days(rubric, own_due, When::At(last.ok()?))
        });
        Self { days: given, after_cutoff: last_day.is_some_and(|last| given > last) }
    }

    /// The fraction of the earned mark that this costs.
    pub fn loss(self, rubric: &Rubric) -> Points {
        if self.after_cutoff {
            return 1.into();
        }
        let rate = rubric.deadline.as_ref().map(|deadline| &deadline.per_day / &100.into());
        (rate.unwrap_or_default() * &i64::from(self.days).into()).min(1.into())
    }
}
